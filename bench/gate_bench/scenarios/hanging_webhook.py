"""A gate's latency while three other namespaces have 24 gates each behind a webhook that hangs."""

import itertools
import statistics
import time

from gate_bench.bench import CLOSED, OPENED, Bench, gate_on
from gate_bench.scenario import Scenario, Stage
from support import objects
from support.gates import state_of
from support.webhook import HangingWebhook


def run(bench: Bench) -> None:
    assert bench.site.cluster
    slow = [f"{bench.namespace}-{index}" for index in range(3)]
    bench.api.apply_all(map(objects.namespace, slow))
    bench.use()
    (name,) = bench.names("quiet", 1)
    bench.closed_gates([name])

    with HangingWebhook(bench.site.cluster) as webhook:
        webhook.install(bench.api, slow, min(bench.scaled(10), 10))
        began = time.monotonic()
        for namespace, held in itertools.product(slow, bench.names("held", bench.scaled(24))):
            manifest = gate_on(held, held)
            manifest["metadata"]["namespace"] = namespace
            bench.api.create(manifest)

        waits = []
        for ready in itertools.cycle((True, False)):
            sent = bench.set_flag(name, ready)
            waits.append(bench.wait([name], OPENED if ready else CLOSED)[0] - sent)
            if all(state_of(gate) for ns in slow for gate in bench.api.items("Gate", ns)):
                break
            if time.monotonic() - began > bench.options.cap:
                raise TimeoutError("the gates behind the webhook were not all written")
            # Longer than the debounce.
            time.sleep(0.15)
    bench.record("until those behind it are written", time.monotonic() - began, "s")
    bench.record("another namespace's median wait", statistics.median(waits), "s")
    bench.record("its longest wait", max(waits), "s", at_most=1)


SCENARIO = Scenario(run, Stage.ALONE, ours=True)

"""Peak memory with 100 Mirrors, each of a source of its own of 1 MB."""

import base64
import os
import time

from gate_bench.bench import Bench
from gate_bench.scenario import Scenario, Stage
from gate_bench.subject import OPERATOR
from support import objects
from support.gates import condition_of
from support.waiting import wait_until


def run(bench: Bench) -> None:
    names = bench.names("large", bench.scaled(100))
    away = bench.api.create(objects.namespace(f"{bench.namespace}-copies"))["metadata"]["name"]
    content = {"key": base64.b64encode(os.urandom(750_000)).decode()}
    for name in names:
        bench.api.create(objects.secret(name, content, annotations={"gate.sh/mirror-to": away}))
        source = {"kind": "Secret", "namespace": bench.namespace, "name": name}
        body = {"spec": {"source": source}}
        bench.api.create(objects.manifest(objects.GATE_API, "Mirror", name, body, namespace=away))

    def all_are_copied() -> bool:
        mirrors = bench.api.items("Mirror", away)
        return all(condition_of(mirror).get("reason") == "Copied" for mirror in mirrors)

    operator = bench.start(OPERATOR, "--enable=mirror")
    wait_until(all_are_copied, "the copies", bench.options.cap)
    bench.record(f"until {len(names):,} are copied", time.monotonic() - operator.started, "s")
    bench.record("peak memory", operator.peak_mib(), "MiB", at_most=40)

    audit = bench.audit()
    operator = bench.start(OPERATOR, "--enable=mirror")

    def all_are_compared() -> bool:
        read = {r.name for r in audit() or [] if (r.verb, r.namespace) == ("get", away)}
        return read >= set(names)

    wait_until(all_are_compared, "the copies to be compared", bench.options.cap)
    bench.settle()
    bench.record("peak memory of a restart", operator.peak_mib(), "MiB", at_most=40)


SCENARIO = Scenario(run, Stage.ALONE, ours=True)

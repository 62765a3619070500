"""A gate reads one missing Secret, beside 300 Secrets of 200 KiB that it does not select."""

import base64
import os
import time

from gate_bench.bench import CLOSED, Bench
from gate_bench.scenario import Scenario, Stage
from gate_bench.subject import OPERATOR
from gate_bench.turns import Turns
from support.objects import gate, json_pointer, secret, target


def run(bench: Bench) -> None:
    turns = Turns(bench)
    bench.create(
        secret(name, {"release": base64.b64encode(os.urandom(150 * 1024)).decode()})
        for name in bench.names("release", bench.scaled(300))
    )
    operator = bench.use(OPERATOR, turns.flag)
    before = operator.resident_mib()
    (name,) = bench.names("reader", 1)
    bench.create([gate(name, target("Secret", name, json_pointer("/data/release", "eA==")))])
    bench.wait([name], CLOSED)
    bench.record("more memory at the peak", operator.peak_mib() - before, "MiB", at_most=5)
    bench.api.delete("Gate", name)
    # A kind is watched for 15 s after its last gate.
    time.sleep(16 * min(1, bench.options.scale))
    bench.record("more after the gate is gone", operator.resident_mib() - before, "MiB", at_most=1)
    turns.record()


SCENARIO = Scenario(run, Stage.EMPTY, private=True, ours=True)

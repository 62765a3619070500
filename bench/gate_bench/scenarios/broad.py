"""500 gates whose selectors each match 3,000 objects that do not pass."""

import time

from gate_bench.bench import CLOSED, OPENED, Bench, flag
from gate_bench.scenario import Scenario, Stage
from gate_bench.subject import OPERATOR
from gate_bench.turns import Turns
from support.api import Object
from support.objects import gate, json_pointer, target

LABELS = {"set": "broad"}


def selected(name: str) -> Object:
    manifest = flag(name, False)
    manifest["metadata"]["labels"] = LABELS
    return manifest


def broad_gate(name: str) -> Object:
    # Each has a value of its own, so that no gate can use another's verdicts.
    ready = json_pointer("/data/ready", operator="In", values=["true", name])
    return gate(name, target("ConfigMap", None, ready, {"atLeast": {"count": 1}}, labels=LABELS))


def run(bench: Bench) -> None:
    turns = Turns(bench)
    flags, names = bench.names("flag", bench.scaled(3000)), bench.names("broad", bench.scaled(500))
    bench.seed(map(selected, flags))
    bench.seed(map(broad_gate, names))
    began = time.monotonic()
    operator = bench.start(OPERATOR, turns.flag)
    bench.record("until all are judged", max(bench.wait(names, CLOSED)) - began, "s")
    bench.set_flag(flags[0], True)
    bench.wait(names, OPENED)
    bench.record("peak memory", operator.peak_mib(), "MiB", at_most=40)
    turns.record()


SCENARIO = Scenario(run, Stage.ALONE, ours=True)

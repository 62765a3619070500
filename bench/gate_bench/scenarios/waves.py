"""One target opens 10 waves of 200 gates, each of which selects the wave before by label."""

from gate_bench.bench import CLOSED, OPENED, Bench, flag, gate_on
from gate_bench.scenario import Scenario, Stage
from gate_bench.subject import OPERATOR
from gate_bench.turns import Turns
from support.api import Object
from support.objects import gate, match_condition, target


def member(name: str, wave: int) -> Object:
    before = target("Gate", None, match_condition("Opened"), labels={"wave": str(wave - 1)})
    manifest = gate(name, before) if wave else gate_on(name, "start")
    manifest["metadata"]["labels"] = {"wave": str(wave)}
    return manifest


def run(bench: Bench) -> None:
    turns = Turns(bench)
    waves = [bench.names("wave", bench.scaled(200)) for _ in range(10)]
    names = [name for wave in waves for name in wave]
    bench.create([flag("start", False)])
    bench.seed(member(name, number) for number, wave in enumerate(waves) for name in wave)
    operator = bench.start(OPERATOR, turns.flag)
    bench.wait(names, CLOSED)
    sent = bench.set_flag("start", True)
    bench.record("until the last is open", max(bench.wait(names, OPENED)) - sent, "s")
    bench.settle()
    each = 1000 * operator.cpu_seconds() / len(names)
    bench.record("CPU for each gate, from the start", each, "ms", at_most=2)
    turns.record()


SCENARIO = Scenario(run, Stage.ALONE, ours=True)

"""20 gates with patterns that are slow to match, and 20 with patterns that are slow to compile."""

from gate_bench import costly
from gate_bench.bench import CLOSED, OPENED, Bench
from gate_bench.scenario import Scenario, Stage
from gate_bench.subject import OPERATOR
from gate_bench.turns import Turns
from support.objects import config_map


def run(bench: Bench) -> None:
    turns = Turns(bench)
    operator = bench.use(OPERATOR, turns.flag)
    large, slow = bench.names("large", bench.scaled(20)), bench.names("slow", bench.scaled(20))
    before = operator.resident_mib()
    bench.create(costly.large_gate(name, name) for name in large)
    bench.wait(large, CLOSED)
    each = (operator.peak_mib() - before) / len(large)
    bench.record("memory for a gate with 64 large patterns", each, "MiB", at_most=1)

    bench.create([config_map("letters", {"text": "a"})])
    bench.create(costly.slow_gate(name, "letters") for name in slow)
    bench.wait(slow, OPENED)
    bench.api.patch("ConfigMap", "letters", {"data": {"text": costly.letters(900_000)}})
    bench.wait(slow, CLOSED)
    turns.record()


SCENARIO = Scenario(run, Stage.EMPTY, ours=True)

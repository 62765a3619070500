"""From the start of the process until every gate has its first status, and peak memory."""

from gate_bench.bench import OPENED, Bench
from gate_bench.scenario import Scenario, Stage
from gate_bench.subject import OPERATOR

MEMORY_TARGETS = {10_000: 36, 100_000: 256}


def run(bench: Bench) -> None:
    for role in bench.roles():
        bench.renew()
        subject = bench.start(role)
        took = max(bench.wait(bench.population, OPENED)) - subject.started
        bench.record("until all are written", took, "s", times_floor=1.2)
        if role == OPERATOR:
            limit = MEMORY_TARGETS.get(len(bench.population))
            bench.record("peak memory", subject.peak_mib(), "MiB", at_most=limit)
            bench.record("CPU time", subject.cpu_seconds(), "s")


SCENARIO = Scenario(run, Stage.NEW)

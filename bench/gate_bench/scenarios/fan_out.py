"""One target opens 1,000 gates."""

from gate_bench.bench import CLOSED, OPENED, Bench, flag, gate_on, status_writes
from gate_bench.scenario import Scenario


def run(bench: Bench) -> None:
    for _ in bench.rounds():
        names = bench.names("fan", bench.scaled(1000))
        bench.create([flag(names[0], False), *(gate_on(name, names[0]) for name in names)])
        bench.wait(names, CLOSED)
        bench.settle()
        audit = bench.audit()
        sent = bench.set_flag(names[0], True)
        took = max(bench.wait(names, OPENED)) - sent
        bench.record(f"until {len(names):,} are open", took, "s", times_floor=1.15)
        bench.settle()
        if requests := audit():
            writes = [r for r in status_writes(requests) if r.name.startswith("fan-")]
            bench.record("writes for each gate", len(writes) / len(names), at_most=1)
            reads = sum(r.verb in ("list", "get") for r in requests)
            bench.record("reads in all", reads, at_most=10)


SCENARIO = Scenario(run)

"""From the change of one target until its gate is seen to open, and to close."""

import statistics
import time
from collections.abc import Sequence

from gate_bench.bench import CLOSED, OPENED, Bench
from gate_bench.results import percentile
from gate_bench.scenario import Scenario


def sample(bench: Bench, names: Sequence[str], state: str = OPENED) -> list[float]:
    """Takes gates to `state` at a fixed pace, however slow the answers, and returns milliseconds."""
    sent = []
    start = time.monotonic()
    for index, name in enumerate(names):
        time.sleep(max(0, start + index * bench.options.spacing - time.monotonic()))
        sent.append(bench.set_flag(name, state == OPENED))
    time.sleep(bench.options.spacing)
    return [round(1000 * (seen - at), 3) for seen, at in zip(bench.wait(names, state), sent)]


def run(bench: Bench) -> None:
    pooled = bench.results.latencies.setdefault(str(len(bench.population)), {})
    for subject in bench.rounds():
        opening, closing = [], []
        # Short batches end before their Events are due. One that polls takes minutes over each.
        for _ in range(1 if bench.options.operator else bench.scaled(2)):
            names = bench.names("latency", bench.scaled(100))
            bench.closed_gates(names)
            bench.settle()
            opening += sample(bench, names)
            bench.settle()
            closing += sample(bench, names, CLOSED)
        # An opening is confirmed with a read, which the floor does not make. A closing is not.
        bench.record("median to open", statistics.median(opening), "ms", times_floor=1.5)
        bench.record("median to close", statistics.median(closing), "ms", times_floor=1.1)
        pooled.setdefault(subject.role, []).extend(opening)
    for role, samples in pooled.items():
        bench.record("p99 to open", percentile(samples, 99), "ms", times_floor=2, role=role)


SCENARIO = Scenario(run)

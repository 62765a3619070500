"""The latency of a quiet namespace, while another keeps the operator as busy as it can."""

import itertools
import statistics
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from gate_bench import costly
from gate_bench.bench import Bench, flag, gate_on
from gate_bench.scenario import Scenario, Stage
from gate_bench.scenarios.latency import sample
from gate_bench.turns import Turns
from support.api import Api
from support.objects import config_map, namespace

# Makes a namespace's gates, and returns what to do to it ten times a second.
Noise = Callable[[Bench, Api], Callable[[int], object]]


def slow_matches(bench: Bench, api: Api) -> Callable[[int], object]:
    api.create(config_map("letters", {"text": "a"}))
    for name in bench.names("slow", bench.scaled(200)):
        api.create(costly.slow_gate(name, "letters"))
    text = costly.letters(20_000)
    return lambda tick: api.patch("ConfigMap", "letters", {"data": {"text": f"{text}{tick}"}})


def edits(_: Bench, api: Api) -> Callable[[int], object]:
    api.create(costly.large_gate("edited", ""))
    return lambda tick: api.patch("Gate", "edited", costly.large_gate("edited", f"{tick}-"))


def flapping(bench: Bench, api: Api) -> Callable[[int], object]:
    api.create(flag("flapping", False))
    for name in bench.names("flapping", bench.scaled(200)):
        api.create(gate_on(name, "flapping"))
    return lambda tick: api.patch("ConfigMap", "flapping", flag("flapping", tick % 2 == 0))


@contextmanager
def repeating(action: Callable[[int], object]) -> Iterator[None]:
    stop = threading.Event()

    def repeat() -> None:
        for tick in itertools.count():
            action(tick)
            if stop.wait(0.1):
                return

    with ThreadPoolExecutor(1) as pool:
        future = pool.submit(repeat)
        try:
            yield
        finally:
            stop.set()
        future.result()


def run(bench: Bench) -> None:
    turns = Turns(bench)
    noisy = bench.site.connect(f"{bench.namespace}-noisy")
    noisy.create(namespace(noisy.namespace))
    noises: dict[str, Noise] = {"slow matches": slow_matches, "edits": edits, "flapping": flapping}
    for title, noise in noises.items():
        action = noise(bench, noisy)
        for role in bench.roles():
            bench.use(role, turns.flag)
            names = bench.names("quiet", bench.scaled(100))
            bench.closed_gates(names)
            bench.settle()
            with repeating(action):
                time.sleep(min(1, bench.options.scale))
                median = statistics.median(sample(bench, names))
            bench.record(f"median to open, beside {title}", median, "ms", times_floor=2)
            turns.record(f"longest turn, beside {title}")
            bench.sweep()
        for kind in ("Gate", "ConfigMap"):
            noisy.delete(kind)


SCENARIO = Scenario(run, Stage.EMPTY, private=True, ours=True)

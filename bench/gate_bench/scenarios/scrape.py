"""The longest turn while 100,000 gates start and each is scraped. Runs only when named."""

import time

from gate_bench.bench import Bench, gate_on
from gate_bench.scenario import Scenario, Stage
from gate_bench.subject import OPERATOR
from gate_bench.turns import Turns


def run(bench: Bench) -> None:
    turns = Turns(bench)
    names = bench.names("scraped", bench.scaled(100_000))
    bench.seed(gate_on(name, name) for name in names)
    bench.start(OPERATOR, turns.flag, "--metrics-per-gate")
    # None is written before all are listed.
    deadline = time.monotonic() + bench.options.cap
    while turns.scrape().get('gate_operator_gates{kind="Gate",state="Closed"}', "0") == "0":
        if time.monotonic() > deadline:
            raise TimeoutError(f"after the cap of {bench.options.cap:g} s, no gate was written")
        time.sleep(2)
    turns.record()
    bench.stop()


SCENARIO = Scenario(run, Stage.ALONE, ours=True, on_request=True)

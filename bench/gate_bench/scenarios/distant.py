"""One target opens 1,000 gates on a server that is 50 ms away."""

import sys
from contextlib import ExitStack

from gate_bench import delay_line
from gate_bench.bench import CLOSED, OPENED, Bench, flag, gate_on
from gate_bench.scenario import Scenario, Stage
from gate_bench.subject import FLOOR, OPERATOR, Subject
from support.process import free_port

ROUND_TRIP = 0.05


def run(bench: Bench) -> None:
    cluster, port = bench.site.cluster, free_port()
    assert cluster
    command = [sys.executable, "-I", delay_line.__file__, str(port), str(cluster.port)]
    log = bench.site.folder / "delay-line.log"
    line = Subject("proxy", [*command, str(ROUND_TRIP / 2)], bench.kubeconfig, log)
    with ExitStack() as stack:
        stack.callback(line.kill)
        stack.callback(bench.stop)
        line.wait_until(lambda: "listening" in line.log(), "it listened")
        server = f"https://127.0.0.1:{port}"
        bench.kubeconfig = cluster.write_kubeconfig(bench.site.user.token, server=server)
        measure(bench, line)


def measure(bench: Bench, line: Subject) -> None:
    bench.use(FLOOR if bench.options.floor else OPERATOR)
    names = bench.names("fan", bench.scaled(1000))
    bench.create([flag(names[0], False), *(gate_on(name, names[0]) for name in names)])
    bench.wait(names, CLOSED)
    ready = False

    def flip(role: str) -> float:
        """Opens the gates, or closes them again, with a subject that has only just started."""
        nonlocal ready
        ready = not ready
        bench.stop()
        bench.use(role)
        bench.settle()
        sent = bench.set_flag(names[0], ready)
        return max(bench.wait(names, OPENED if ready else CLOSED)) - sent

    def floor_at(concurrency: int) -> float:
        bench.floor_concurrency = concurrency
        return flip(FLOOR)

    if bench.options.floor:
        bench.floor_concurrency = min((16, 32, 64, 128), key=floor_at)
        bench.record("the floor's best concurrency", bench.floor_concurrency)
    for role in bench.roles():
        # Both are timed as they open the gates, which the operator must first confirm.
        # Each closes them itself, so that it finds no status to correct when it starts.
        if ready:
            flip(role)
        before = line.cpu_seconds()
        bench.record(f"until {len(names):,} are open", flip(role), "s", times_floor=1.25)
        bench.record("CPU time of the proxy", line.cpu_seconds() - before, "s")


SCENARIO = Scenario(run, Stage.ALONE)

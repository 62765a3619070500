"""What gzip on lists costs a restart, where the network is free."""

from gate_bench.bench import OPENED, Bench
from gate_bench.scenario import Scenario


def run(bench: Bench) -> None:
    cluster, usual = bench.site.cluster, bench.kubeconfig
    assert cluster
    plain = cluster.write_kubeconfig(
        bench.site.user.token, "default", **{"disable-compression": True}
    )
    bench.use()
    names = bench.names("gzip", 2 * bench.options.repeats)
    bench.closed_gates(names)
    try:
        for index, name in enumerate(names):
            how, bench.kubeconfig = (("without", plain), ("with", usual))[index % 2]
            bench.stop()
            bench.set_flag(name, True)
            operator = bench.start()
            took = bench.wait([name], OPENED)[0] - operator.started
            bench.record(f"restart {how} gzip", took, "s")
            bench.record(f"its CPU time {how} gzip", operator.cpu_seconds(), "s")
    finally:
        bench.kubeconfig = usual


SCENARIO = Scenario(run, private=True, ours=True)

"""A start with a gate on each of 300 kinds that exist."""

from gate_bench.bench import OPENED, Bench
from gate_bench.scenario import Scenario, Stage
from support.api import Api
from support.objects import crd, gate, manifest, target


def run(bench: Bench) -> None:
    count = bench.scaled(300)
    kinds = [(f"group{index // 10}.bench.gate.sh", f"Thing{index}") for index in range(count)]
    definitions = bench.api.path("CustomResourceDefinition")
    bench.each(kinds, lambda api, kind: api.request("POST", definitions, crd(*kind)))
    bench.api.create(crd("last.bench.gate.sh", "Thing"))

    def add_object(api: Api, kind: tuple[str, str]) -> None:
        group, name = kind
        path = f"/apis/{group}/v1/namespaces/{bench.namespace}/{name.lower()}s"
        api.request("POST", path, manifest(f"{group}/v1", name, "one", {}))

    bench.each(kinds, add_object)
    for _ in range(bench.options.repeats):
        bench.stop()
        names = bench.names("kind", count)
        bench.create(
            gate(name, target(f"{group}/v1/{kind}", "one"))
            for name, (group, kind) in zip(names, kinds)
        )
        audit = bench.audit()
        operator = bench.start()
        took = max(bench.wait(names, OPENED)) - operator.started
        bench.record(f"until {count:,} are open", took, "s")
        bench.record("peak memory", operator.peak_mib(), "MiB")
        bench.record("descriptors", operator.descriptors())
        asked = [r.uri for r in audit() or [] if r.uri.endswith(".bench.gate.sh/v1")]
        bench.record("discoveries for each group", len(asked) / len(set(asked)))
        bench.sweep()


SCENARIO = Scenario(run, Stage.ALONE, ours=True)

"""3,000 Applications of 50 KiB whose status churns, with a facade gate each and 1,000 front gates."""

import time

from gate_bench.bench import CLOSED, OPENED, Bench
from gate_bench.scenario import Scenario, Stage
from gate_bench.subject import OPERATOR
from gate_bench.turns import Turns
from support.api import Api, Object
from support.objects import crd, gate, manifest, match_condition, ready, target

API_VERSION = "argoproj.io/v1alpha1"
KIND = f"{API_VERSION}/Application"
# As many as fit in one of etcd's transactions.
BATCH = 20


def application(name: str) -> Object:
    spec = {
        "source": {"repoURL": "https://git.example/fleet", "path": name, "targetRevision": "main"},
        "destination": {"name": "prod", "namespace": name},
    }
    resource = {"group": "apps", "version": "v1", "kind": "Deployment", "namespace": name}
    resources = [
        {**resource, "name": f"{name}-{index}", "status": "Synced", "health": {"status": "Healthy"}}
        for index in range(330)
    ]
    status = {
        "health": {"status": "Healthy"},
        "sync": {"status": "Synced", "comparedTo": spec},
        "operationState": {"phase": "Succeeded"},
        "resources": resources,
    }
    return manifest(API_VERSION, "Application", name, {"spec": spec, "status": status})


def reconcile(api: Api, name: str) -> None:
    api.patch(KIND, name, {"status": {"reconciledAt": str(time.time())}})


def run(bench: Bench) -> None:
    turns = Turns(bench)
    bench.api.create(crd("argoproj.io", "Application", version="v1alpha1", status=False))
    fronts = bench.names("front", bench.scaled(1000))
    apps = bench.names("app", 3 * len(fronts))
    for first in range(0, len(apps), BATCH):
        bench.seed(map(application, apps[first : first + BATCH]))
    bench.seed(gate(name, target(KIND, name, ready())) for name in apps)
    facades = [target("Gate", name, match_condition("Opened")) for name in apps]
    bench.seed(gate(name, *facades[3 * index : 3 * index + 3]) for index, name in enumerate(fronts))
    operator = bench.start(OPERATOR, turns.flag)
    bench.wait(apps + fronts, OPENED)
    bench.settle()

    churned, before = apps[: bench.scaled(500)], operator.cpu_seconds()
    bench.each(churned, reconcile)
    bench.api.patch(KIND, apps[0], {"status": {"health": {"status": "Progressing"}}})
    bench.wait([apps[0], fronts[0]], CLOSED)
    each = 1000 * (operator.cpu_seconds() - before) / len(churned)
    bench.record("CPU for a change of status", each, "ms")
    bench.record("peak memory", operator.peak_mib(), "MiB")
    turns.record()


SCENARIO = Scenario(run, Stage.ALONE, ours=True)

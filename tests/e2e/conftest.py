"""Fixtures for tests against a real API server. A typical test:

    def test_opens_when_the_deployment_is_available(api, operator):
        api.apply(gate("db", target("Deployment", "postgres", match_condition("Available"))))
        wait_for_state(api, "db", "Closed")
        api.apply(deployment("postgres"))
        wait_for_state(api, "db", "Opened")

The builders are in support.objects, and the waits in support.gates and support.waiting.
"""

import secrets
from contextlib import ExitStack

import pytest

from support import objects, product
from support.api import ALL, ApiError
from support.cluster import Cluster
from support.lag import LagProxy
from support.product import Operator
from support.waiting import wait_until

OPERATORS = pytest.StashKey[list]()
CRD = "apiextensions.k8s.io/v1/CustomResourceDefinition"


@pytest.fixture(scope="session")
def shared_cluster():
    with Cluster() as started:
        started.api().apply(objects.crd("test.gate.sh", "Widget"))
        yield started


@pytest.fixture
def cluster(request):
    """The shared cluster or, under @pytest.mark.private_cluster, one that the test may break."""
    marker = request.node.get_closest_marker("private_cluster")
    if marker is None:
        yield request.getfixturevalue("shared_cluster")
        return
    with Cluster(**marker.kwargs) as started:
        started.api().apply(objects.crd("test.gate.sh", "Widget"))
        yield started


@pytest.fixture
def api(request, cluster):
    """The administrator's client, in a new namespace. What it makes is deleted afterwards."""
    client = cluster.api(namespace=f"test-{secrets.token_hex(4)}")
    client.create(objects.namespace(client.namespace))
    yield client
    if request.node.get_closest_marker("private_cluster") is None:
        clean_up(client)
    client.close()


@pytest.fixture
def new_namespace(api):
    """Makes another namespace, and returns its name."""
    return lambda: api.create(objects.namespace(f"test-{secrets.token_hex(4)}"))["metadata"]["name"]


@pytest.fixture
def start_operator(request, cluster, api):
    """start_operator(*flags, wait=True, **options of Operator). It must end cleanly."""
    started = request.node.stash.setdefault(OPERATORS, [])
    with ExitStack() as stack:

        def start(*flags, wait=True, **options):
            instance = Operator(cluster, *flags, **options)
            started.append(instance)
            stack.callback(instance.stop)
            return instance.start(wait)

        yield start


@pytest.fixture
def operator(start_operator):
    """A ready operator with default flags."""
    return start_operator()


@pytest.fixture
def start_lagging(cluster, start_operator):
    """start_lagging(*flags, user=None) gives a LagProxy, and an operator behind it."""
    with ExitStack() as stack:

        def start(*flags, user=None):
            lag = stack.enter_context(LagProxy(cluster, user))
            instance = start_operator(*flags, user=user, kubeconfig=lag.kubeconfig)
            stack.callback(instance.stop)
            return lag, instance

        yield start


@pytest.fixture
def kubectl_gate(cluster, api):
    """Runs kubectl-gate in the test's namespace, and returns the CompletedProcess."""
    env = {"KUBECONFIG": str(cluster.write_kubeconfig(cluster.admin.token, api.namespace))}
    return lambda *arguments, **options: product.run("kubectl-gate", *arguments, env=env, **options)


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(item):
    report = (yield).get_result()
    if report.failed and report.when != "teardown":
        for number, instance in enumerate(item.stash.get(OPERATORS, []), 1):
            report.sections.append((f"log of operator {number}", instance.log()[-12000:]))


def clean_up(api):
    """Namespaces stay, as no controller would finish deleting them."""
    api.delete("ClusterGate")
    for namespace in {found["metadata"]["namespace"] for found in api.items("Gate", ALL)}:
        api.delete("Gate", namespace=namespace)
    for kind, namespace, name in reversed(dict.fromkeys(api.created)):
        if kind in ("v1/Namespace", f"{objects.GATE_API}/Gate"):
            continue
        try:
            api.delete(kind, name, namespace)
        except ApiError as error:
            if error.code != 405:  # Reviews are not stored, and a CRD may be on its way out.
                raise
        if kind == CRD:
            wait_until(lambda: not api.find(CRD, name), f"the CRD {name} to go")

"""Targets that name no one object are read at one revision, wherever their kinds are stored."""

import itertools
import threading
from contextlib import contextmanager

from support.cluster import Cluster
from support.gates import wait_for_state
from support.objects import config_map, gate, namespace, target
from support.product import Operator
from support.waiting import wait_until

NEITHER = {"expression": "!Target1 && !Target2"}
ABSENT = (target("ConfigMap", "absent"), target("Secret", "absent"))


@contextmanager
def busy(cluster, where):
    """Keeps the cluster's revision moving, in a kind that no gate reads."""
    done = threading.Event()

    def write():
        api = cluster.api()
        for count in itertools.takewhile(lambda _: not done.is_set(), itertools.count()):
            api.patch("Namespace", where, {"metadata": {"labels": {"count": str(count)}}})
        api.close()

    writers = [threading.Thread(target=write) for _ in range(3)]
    for writer in writers:
        writer.start()
    try:
        yield
    finally:
        done.set()
        for writer in writers:
            writer.join()


def exact_reads(operator):
    return [r for r in operator.requests() if "resourceVersionMatch=Exact" in r.uri]


def test_reads_of_two_kinds_that_fall_on_two_revisions_are_brought_to_one(cluster, api, operator):
    names = (f"g{number}" for number in itertools.count())

    def open_one_more():
        name = next(names)
        api.create(gate(name, *ABSENT, **NEITHER))
        wait_for_state(api, name, "Opened")
        return exact_reads(operator)

    with busy(cluster, api.namespace):
        reads = wait_until(open_one_more, "two reads to fall on two revisions")
    assert {read.code for read in reads} == {200}


def test_a_gate_opens_over_kinds_that_are_kept_in_two_etcds():
    with Cluster(crds=False) as other:
        other.apiserver.kill()
        flags = [f"--etcd-servers-overrides=/configmaps#{other.etcd_url}", "--etcd-prefix=/split"]
        with Cluster(apiserver_flags=flags) as cluster:
            operator = Operator(cluster).start()
            api = cluster.api(namespace="shop")
            api.create(namespace("shop"))
            api.create(gate("g", *ABSENT, **NEITHER))
            wait_for_state(api, "g", "Opened")
            assert exact_reads(operator), "the two kinds should have had different revisions"
            api.create(config_map("absent"))
            wait_for_state(api, "g", "Closed")
            operator.stop()

"""Pods held by scheduling gates."""

import pytest

from support.gates import holds, settle, wait_for_state
from support.objects import cluster_gate, config_map, gate, node, pod, target
from support.waiting import wait_until


@pytest.mark.private_cluster
def test_the_scheduler_binds_a_held_pod_only_after_its_gate_opens(api, cluster, start_operator):
    start_operator("--enable=pods")
    cluster.start_scheduler()
    api.apply(node("only"))
    api.patch("Node", "only", {"spec": {"taints": None}})
    api.apply(gate("credentials", target("ConfigMap", "a")))
    api.apply_all([pod("held", held_by=("gate.sh/credentials",)), pod("free")])
    wait_for_state(api, "credentials", "Closed")
    wait_until(lambda: api.get("Pod", "free")["spec"].get("nodeName"), timeout=60)
    assert "nodeName" not in api.get("Pod", "held")["spec"]
    api.apply(config_map("a"))
    wait_until(lambda: api.get("Pod", "held")["spec"].get("nodeName") == "only")


def test_each_hold_goes_with_its_own_gate_and_others_stay(api, start_operator):
    operator = start_operator("--enable=pods")
    entries = ("gate.sh/a", "other.example/a", f"cluster.gate.sh/{api.namespace}")
    api.apply(gate("a", target("ConfigMap", "a")))
    api.apply(cluster_gate(api.namespace, target("Pod", "flag", namespace=api.namespace)))
    api.apply(pod("p", held_by=entries))
    wait_until(lambda: operator.metrics()["gate_operator_held_pods"] == 1)
    api.apply(config_map("a"))
    wait_until(lambda: holds(api, "p") == list(entries[1:]))
    api.apply(pod("flag"))
    wait_until(lambda: holds(api, "p") == ["other.example/a"])
    wait_until(lambda: operator.metrics()["gate_operator_held_pods"] == 0)
    lists = [r for r in operator.requests() if r.resource == "pods" and r.verb == "list"]
    assert [r.name for r in lists if not r.namespace] == [""], "the target shares the pods' list"


def test_a_missing_gate_holds_the_pod_and_an_event_says_so(api, start_operator):
    start_operator("--enable=pods")
    api.apply(pod("p", held_by=("gate.sh/absent",)))
    (event,) = wait_until(lambda: api.items("events.k8s.io/v1/Event"))
    assert (event["reason"], event["regarding"]["name"]) == ("GateNotFound", "p")
    assert "Gate absent" in event["note"]
    assert holds(api, "p") == ["gate.sh/absent"]
    api.apply_all([config_map("a"), gate("absent", target("ConfigMap", "a"))])
    wait_until(lambda: not holds(api, "p"))


@pytest.mark.parametrize("change", ["spec", "target"])
def test_a_status_that_is_out_of_date_releases_nothing(api, start_operator, change):
    operator = start_operator("--enable=pods")
    api.apply_all([config_map("a"), gate("g", target("ConfigMap", "a"))])
    wait_for_state(api, "g", "Opened")
    operator.stop()
    if change == "spec":
        api.apply(gate("g", target("ConfigMap", "b")))
    else:
        api.delete("ConfigMap", "a")
    api.apply(pod("p", held_by=("gate.sh/g",)))
    operator.start()
    wait_for_state(api, "g", "Closed")
    settle(api)
    assert holds(api, "p") == ["gate.sh/g"]


def test_pods_are_left_alone_unless_enabled(api, operator):
    api.apply_all([pod("p", held_by=("gate.sh/g",)), gate("g", target("Pod", "p"))])
    wait_for_state(api, "g", "Opened")
    settle(api)
    assert holds(api, "p") == ["gate.sh/g"]

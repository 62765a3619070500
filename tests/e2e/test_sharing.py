"""Namespaces share the operator's writes, reads, discovery and watches, and none can take all."""

import os
from collections import Counter

import pytest

from support.gates import get_gate, state_of, states_since, wait_for_condition, wait_for_state
from support.middleboxes import Gateway
from support.objects import config_map, gate, json_pointer, secret, target
from support.waiting import wait_until
from support.webhook import HangingWebhook

INVERT = {"operator": "And", "invert": True}


def test_writes_behind_a_hanging_webhook_land_and_hold_up_no_other_namespace(
    api, cluster, new_namespace, operator
):
    slow = [new_namespace(), new_namespace()]

    def states():
        return [state_of(found) for ns in slow for found in api.items("Gate", ns)]

    with HangingWebhook(cluster) as webhook:
        webhook.install(api, slow)
        for ns in slow:
            for number in range(8):
                api.create(gate(f"g{number}", target("ConfigMap", "a"), metadata={"namespace": ns}))
        wait_until(lambda: len(webhook.seen) == 16, "the writes to hang")
        api.apply_all([config_map("a"), gate("g", target("ConfigMap", "a"))])
        wait_for_state(api, "g", "Opened")
        assert not any(states())
        wait_until(lambda: all(states()), "the writes to land", 30)
    assert not [r for r in operator.records() if "cannot write" in r["msg"]]


def test_reads_that_hang_in_one_namespace_hold_up_no_confirmation_in_another(
    api, new_namespace, start_lagging
):
    lag, _ = start_lagging()
    slow = new_namespace()
    api.apply_all([secret("s"), secret("s", namespace=slow)])

    def add_gate(name, ns):
        api.create(config_map(name, labels={"for": name}, namespace=ns))
        targets = target("ConfigMap", labels={"for": name}), target("Secret", "s")
        api.create(gate(name, *targets, metadata={"namespace": ns}))

    add_gate("first", api.namespace)
    wait_for_state(api, "first", "Opened")
    with lag.pause("list", "configmaps", slow):
        for number in range(1, 5):
            add_gate(f"g{number}", slow)
            wait_until(lambda: len(lag.calls("list", "configmaps", slow)) >= number, "its read")
        add_gate("g", api.namespace)
        wait_for_state(api, "g", "Opened")
        # None has been given up and sent again, and the kind has not been listed anew.
        assert len(lag.calls("list", "configmaps", slow)) == 4
        assert sum(not call.namespace for call in lag.calls("list", "configmaps")) == 1
    wait_for_state(api, "g4", "Opened", namespace=slow)


def test_the_write_limit_grows_for_a_distant_server_unless_it_is_fixed(api, start_lagging):
    for number in range(80):
        api.create(gate(f"g{number}", target("ConfigMap", "a")))

    def limit_after_flipping(flip, state, *flags):
        lag, operator = start_lagging(*flags)
        lag.delay("write", "gates/status", 0.3)
        flip()
        wait_until(lambda: {state_of(found) for found in api.items("Gate")} == {state})
        limit = operator.metrics()["gate_operator_write_limit"]
        operator.stop()
        return limit

    fixed = "--max-concurrent-writes=12"
    assert limit_after_flipping(lambda: None, "Closed", fixed) == 12
    assert limit_after_flipping(lambda: api.create(config_map("a")), "Opened") > 12


def test_missing_kinds_share_discovery_and_take_few_descriptors(api, start_operator):
    groups = [f"g{number}.{api.namespace}.example" for number in range(20)]
    for number, group in enumerate(groups):
        targets = [target(f"{group}/v1/Thing{index}", "a") for index in range(64)]
        api.create(gate(f"g{number}", *targets, operation=INVERT))
    operator = start_operator()
    descriptors = []

    def all_are_open():
        descriptors.append(len(os.listdir(f"/proc/{operator.process.pid}/fd")))
        return all(state_of(found) == "Opened" for found in api.items("Gate"))

    wait_until(all_are_open, "the gates to open", 60)
    assert max(descriptors) < 100
    asked = Counter(request.uri for request in operator.requests())
    # Two to believe it, two to confirm it, and more as the watches on CRDs start. Not 64 of each.
    assert all(2 <= asked[f"/apis/{group}/v1"] < 16 for group in groups), asked


def test_a_gate_over_its_namespaces_share_of_kinds_is_unknown_until_there_is_room(
    api, new_namespace, start_operator
):
    start_operator("--max-watched-kinds=4")
    other = new_namespace()
    api.create(gate("two", target("ConfigMap", "a"), target("Secret", "a"), operation=INVERT))
    wait_for_state(api, "two", "Opened")
    created = api.create(gate("third", target("Service", "a"), operation=INVERT))
    api.create(gate("fourth", target("Pod", "a"), operation=INVERT))
    for name in ("third", "fourth"):
        wait_for_condition(
            api, name, "Target1", "Unknown", "ErrorWhileFetching", message="--max-watched-kinds"
        )
    assert states_since(api, created) == ["Closed"]

    # Another namespace still gets a watch, even of a kind that was refused, and all may share it.
    api.create(gate("g", target("Service", "a"), operation=INVERT, metadata={"namespace": other}))
    wait_for_state(api, "g", "Opened", namespace=other)
    wait_for_state(api, "third", "Opened")
    assert state_of(get_gate(api, "fourth")) == "Closed"
    api.delete("Gate", "two")
    wait_for_state(api, "fourth", "Opened", timeout=40)


def test_the_limit_on_kinds_keeps_within_the_descriptors(start_operator):
    operator = start_operator(wrapper=["prlimit", "--nofile=256:600"])
    [warning] = [r for r in operator.records() if "file descriptors" in r["msg"]]
    assert (warning["descriptors"], warning["kinds"]) == ("600", "120")


@pytest.mark.parametrize("compressed", [True, False])
def test_lists_are_compressed_unless_the_kubeconfig_says_not_to(
    api, cluster, start_operator, compressed
):
    # The API server compresses only what is over 128 KiB.
    api.create(config_map("big", {"filler": "x" * 300_000, "ready": "true"}))
    api.create(gate("g", target("ConfigMap", "big", json_pointer("/data/ready", "true"))))
    with Gateway(cluster, token=cluster.operator.token) as gateway:
        entry = {"server": gateway.url, "disable-compression": not compressed}
        operator = start_operator(kubeconfig=cluster.write_kubeconfig("", **entry))
        wait_for_state(api, "g", "Opened")
        operator.stop()
    lists = [r for r in gateway.seen if r.path.startswith("/api/v1/configmaps?limit")]
    assert {r.encoding for r in lists} == {"gzip" if compressed else None}

"""Changes race with a watch that is always a little late, and no gate opens wrongly."""

import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from support.gates import (
    condition_of,
    get_gate,
    holds,
    settle,
    state_of,
    states_since,
    wait_for_condition,
    wait_for_state,
)
from support.objects import config_map, deployment, gate, json_pointer, pod, ready, target, widget
from support.waiting import wait_until

FLAGS = ("--enable=pods", "--debounce=0s")


def wrongly_opened(api, **query):
    """Waits until each gate has opened or has seen its target False, and names those that opened."""

    def decided():
        found = api.items("Gate", **query)
        undecided = (
            state_of(one) != "Opened" and condition_of(one, "Target1").get("status") != "False"
            for one in found
        )
        return None if any(undecided) else found

    found = wait_until(decided, "every gate to be decided")
    return [one["metadata"]["name"] for one in found if state_of(one) == "Opened"]


def test_a_gate_made_after_a_new_image_waits_for_the_new_rollout(api, start_lagging):
    lag, _ = start_lagging(*FLAGS)
    lag.delay("watch", "deployments", 0.05)
    names = [f"app-{number}" for number in range(20)]
    api.apply_all(deployment(name, labels={"wave": "1"}) for name in names)
    api.apply_all(pod(name, held_by=(f"gate.sh/{name}",)) for name in names)
    api.create(gate("earlier", *(target("Deployment", name, ready()) for name in names)))
    wait_for_state(api, "earlier", "Opened")

    image = {"spec": {"containers": [{"name": "main", "image": "registry.example/app:2"}]}}
    for name in names:
        api.patch("Deployment", name, {"spec": {"template": image}})
        wave = {"labels": {"wave": "2"}}
        api.create(gate(name, target("Deployment", name, ready()), latch=True, metadata=wave))
    assert wrongly_opened(api, labelSelector="wave=2") == []
    assert all(holds(api, name) for name in names)

    for name in names:
        api.set_status("Deployment", name, {"observedGeneration": 2})
    wait_until(lambda: not any(holds(api, name) for name in names), "every pod's release")


# A cluster of its own is quicker than deleting the gates.
@pytest.mark.private_cluster
def test_2000_gates_made_just_after_an_update_never_open_on_the_old_value(
    api, cluster, start_lagging
):
    clients, counters, rounds = 8, 200, 10
    lag, _ = start_lagging(*FLAGS)
    lag.delay("watch", "configmaps", 0.2)
    for number in range(counters):
        api.create(config_map(f"c{number}", {"round": "0"}, labels={"counter": "yes"}))

    def at(round_):
        return json_pointer("/data/round", str(round_))

    def race(share, round_):
        """Each gate asks for the value that was just replaced, and that never comes back."""
        metadata = {"labels": {"round": str(round_)}}
        with closing(cluster.api(namespace=api.namespace)) as client:
            for number in range(share, counters, clients):
                stale = target("ConfigMap", f"c{number}", at(round_))
                client.patch("ConfigMap", f"c{number}", {"data": {"round": str(round_ + 1)}})
                client.create(gate(f"r{round_}-c{number}", stale, latch=True, metadata=metadata))

    opened = []
    with ThreadPoolExecutor(clients) as pool:
        for round_ in range(rounds):
            # Once this opens, the operator's cache has the value that the next gates ask for.
            every = target("ConfigMap", None, at(round_), labels={"counter": "yes"})
            api.create(gate(f"r{round_}", every, latch=True))
            wait_for_state(api, f"r{round_}", "Opened")
            api.delete("Gate", f"r{round_}")
            list(pool.map(race, range(clients), [round_] * clients))
            # Polling one gate is much cheaper than polling them all.
            wait_until(lambda: state_of(get_gate(api, f"r{round_}-c{counters - 1}")))
            opened += wrongly_opened(api, labelSelector=f"round={round_}")
    assert not opened, f"{len(opened)} of {counters * rounds} opened"


class Pair:
    """A gate on a Widget and a ConfigMap, which both start off."""

    def __init__(self, api):
        self.api = api
        api.apply_all([widget("it", spec={"on": "no"}), config_map("it", {"on": "no"})])
        self.gate = api.create(
            gate(
                "both",
                target("Widget", "it", json_pointer("/spec/on", "yes"), called="Widget"),
                target("ConfigMap", "it", json_pointer("/data/on", "yes"), called="ConfigMap"),
            )
        )
        wait_for_state(api, "both", "Closed")

    def switch(self, kind, on):
        part = "spec" if kind == "Widget" else "data"
        self.api.patch(kind, "it", {part: {"on": "yes" if on else "no"}})

    def assert_opens_only_when_both_are_on(self):
        for kind in ("Widget", "ConfigMap"):
            self.switch(kind, False)
        # A gate made now opens only after the operator has seen every change before it.
        self.api.apply_all([widget("last"), config_map("last")])
        self.api.create(gate("last", target("Widget", "last"), target("ConfigMap", "last")))
        wait_for_state(self.api, "last", "Opened")
        settle(self.api)
        assert states_since(self.api, self.gate) == ["Closed"]
        for kind in ("Widget", "ConfigMap"):
            self.switch(kind, True)
        wait_for_state(self.api, "both", "Opened")


@pytest.mark.parametrize("first, second", [("Widget", "ConfigMap"), ("ConfigMap", "Widget")])
def test_a_target_that_came_true_does_not_join_one_that_was_true(api, start_lagging, first, second):
    lag, _ = start_lagging(*FLAGS)
    pair = Pair(api)
    pair.switch(first, True)
    wait_for_condition(api, "both", first, "True")
    before = get_gate(api, "both")
    with lag.pause("watch", f"{first.lower()}s"):
        pair.switch(first, False)
        pair.switch(second, True)
        wait_until(lambda: get_gate(api, "both") != before, "the operator to write the gate")
    pair.assert_opens_only_when_both_are_on()


@pytest.mark.parametrize("late, slow", [("widgets", "configmaps"), ("configmaps", "widgets")])
def test_two_targets_that_take_turns_never_open_their_gate(api, start_lagging, late, slow):
    lag, _ = start_lagging(*FLAGS)
    pair = Pair(api)
    # The two reads that confirm are then about different instants, each of which may look true.
    lag.delay("watch", late, 0.03)
    lag.delay("list", slow, 0.01)
    choose = random.Random(1)
    for _ in range(200):
        kind = choose.choice(["Widget", "ConfigMap"])
        pair.switch(kind, True)
        for _ in range(choose.randrange(4)):
            api.get(kind, "it")  # Varies how long it stays on.
        pair.switch(kind, False)
    pair.assert_opens_only_when_both_are_on()

"""What costs more than its budget is that gate's problem, and never opens it."""

import random

from support.gates import wait_for_state
from support.objects import config_map, gate, json_pointer, target
from support.waiting import wait_until


def matches(pattern):
    return json_pointer("/data/text", pattern, operator="Matches")


def test_a_slow_match_is_unknown_and_opens_nothing_under_a_negation(api, operator):
    text = "".join(random.Random(1).choices("ab", k=900_000))
    api.create(config_map("large", {"text": text + "\nversion: 1.2"}))
    slow = target("ConfigMap", "large", matches("a[ab]{900}c"))
    api.create(gate("slow", slow, expression="!Target1"))
    api.create(gate("ordinary", target("ConfigMap", "large", matches(r"version: 1\.\d+$"))))
    found = wait_for_state(api, "slow", "Closed", message="past the limit of 2000000 steps")
    assert found["status"]["targetConditions"][0]["status"] == "Unknown"
    wait_for_state(api, "ordinary", "Opened")
    assert operator.metrics()["gate_operator_longest_turn_seconds"] > 0

    api.patch("ConfigMap", "large", {"data": {"text": "abc"}})
    wait_for_state(api, "slow", "Opened")
    wait_for_state(api, "ordinary", "Closed")


def test_patterns_that_are_too_large_together_make_the_spec_invalid(api, operator):
    def with_patterns(count):
        patterns = [matches(rf"\pL{{12}}{number}") for number in range(count)]
        return gate("g", target("ConfigMap", "absent", *patterns), expression="!Target1")

    api.apply(with_patterns(32))
    found = wait_for_state(api, "g", "Closed", message="past the limit of 50000 instructions")
    assert "InvalidSpec" in {one["reason"] for one in found["status"]["conditions"]}
    api.apply(with_patterns(1))
    wait_for_state(api, "g", "Opened")


def test_gates_that_must_wait_for_their_turn_end_right(api, operator):
    text = "".join(random.Random(1).choices("ab", k=200_000))
    api.create(config_map("large", {"text": text}))
    for number in range(60):
        api.create(gate(f"g{number}", target("ConfigMap", "large", *[matches("abc")] * 8)))

    def states():
        return {one.get("status", {}).get("state") for one in api.items("Gate")}

    wait_until(lambda: states() == {"Closed"})
    for endings, state in ((("abc", "x", "abc"), "Opened"), (("y", "abc", "z"), "Closed")):
        for ending in endings:
            api.patch("ConfigMap", "large", {"data": {"text": text + ending}})
        wait_until(lambda: states() == {state})

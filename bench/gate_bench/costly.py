"""Gates and targets that are as costly to judge or to compile as the limits allow."""

import random

from support.api import Object
from support.objects import gate, json_pointer, target


def letters(size: int) -> str:
    """The text on which `slow_gate` is slowest."""
    return "".join(random.Random(size).choices("ab", k=size))


def slow_gate(name: str, config_map: str) -> Object:
    """Is open if the ConfigMap's `text` is known not to match five slow patterns."""
    patterns = [_matches(f"a[ab]{{{900 - index}}}c") for index in range(5)]
    return gate(name, target("ConfigMap", config_map, *patterns), expression="!Target1")


def large_gate(name: str, salt: str) -> Object:
    """Has 64 patterns of 120 KiB each, which no gate with another `salt` shares."""
    patterns = [_matches(rf"\pL{{12}}{salt}{index}") for index in range(64)]
    halves = (patterns[:32], patterns[32:])
    return gate(name, *(target("ConfigMap", "absent", *half) for half in halves))


def _matches(pattern: str) -> Object:
    return json_pointer("/data/text", pattern, operator="Matches")

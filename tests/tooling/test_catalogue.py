"""The catalogue of readiness rules is complete in itself. Its cases run in the unit tests."""

import subprocess
from collections import Counter

from support import ROOT
from support.api import load

FILES = sorted((ROOT / "src/targets/catalogue").glob("*.yaml"))


def test_the_page_of_kinds_is_up_to_date():
    subprocess.run([ROOT / "scripts/kinds.py", "--check"], check=True)


def test_no_two_rules_claim_a_kind():
    rules = [rule for path in FILES for rule in load(path)[0]["rules"]]
    claims = Counter((rule["group"], kind) for rule in rules for kind in rule.get("kinds", [""]))
    assert claims and [claim for claim, count in claims.items() if count > 1] == []


def test_each_rule_has_a_case_for_each_verdict_that_it_can_give():
    for path in FILES:
        rules = load(path)[0]["rules"]
        cases = load(ROOT / "tests/targets/judge/cases/catalogue" / path.name)
        for rule in rules:
            # A rule that is repeated for another group shares the cases of the first.
            groups = [one["group"] for one in rules if {**one, "group": rule["group"]} == rule]
            verdicts = set()
            for case in cases:
                group, _, kind = case["kind"].split("/")
                if group in groups and kind in rule.get("kinds", [kind]):
                    verdicts |= case.keys()
            wanted = {"passes", "fails"} if "failed" in rule else {"passes"}
            if rule["ready"] != "true" or "inProgress" in rule:
                wanted.add("waits")
            assert wanted <= verdicts, (path.name, rule)

"""Readiness and the validators, on objects as a real API server stores them."""

import time

import pytest

from support import ROOT, objects
from support.api import CURRENT, load
from support.gates import condition_of, get_gate, state_of, wait_for_condition, wait_for_state
from support.objects import condition, gate, json_pointer, manifest, ready, target
from support.waiting import wait_until

CASES = ROOT / "tests/targets/judge/cases"
REASONS = {"passes": "ConditionMet", "waits": "ConditionNotMet", "fails": "Failed"}
REASONS |= {"errs": "ExpressionError"}


def merged(base, patch):
    if not isinstance(patch, dict):
        return patch
    base = base if isinstance(base, dict) else {}
    patched = {**base, **{key: merged(base.get(key), value) for key, value in patch.items()}}
    return {key: value for key, value in patched.items() if value is not None}


def create_at_second_generation(api, kind, name, body):
    api_version, _, short_kind = kind.rpartition("/")
    obj = merged(manifest(api_version, short_kind, name, {}), body)
    status = obj.pop("status", None)
    api.create(obj)
    stored = api.patch(kind, name, {"spec": {"edited": True}})
    if status is not None:
        api.request("PUT", f"{api.path(kind, name)}/status", {**stored, "status": status})


def judged(api, name):
    """The condition of the gate's one target, once the operator has written it."""
    wait_until(lambda: state_of(get_gate(api, name)), f"the gate {name} to be judged")
    return get_gate(api, name)["status"]["targetConditions"][0]


@pytest.mark.parametrize("file", ["custom", "projects", "validators", "cel", "catalogue/*"])
def test_the_operator_gives_each_case_its_verdict(api, start_operator, file):
    groups = [group for path in sorted(CASES.glob(f"{file}.yaml")) for group in load(path)]
    for kind in {group["kind"] for group in groups} - {f"{objects.WIDGET_API}/Widget"}:
        api_group, version, short_kind = kind.split("/")
        crd = objects.crd(api_group, short_kind, version=version)
        crd["metadata"]["annotations"] = {"api-approved.kubernetes.io": "unapproved, for tests"}
        api.apply(crd)
    cases = [
        (group, outcome, title, case)
        for group in groups
        for outcome in REASONS
        for title, case in group.get(outcome, {}).items()
    ]
    for number, (group, _, _, case) in enumerate(cases):
        name, kind = f"case-{number}", group["kind"]
        body = merged(group.get("object", {}), case.get("with", {}))
        create_at_second_generation(api, kind, name, body)
        validators = case.get("validators", group.get("validators", [ready()]))
        api.create(gate(name, target(kind, name, *validators)))

    start_operator()
    for number, (group, outcome, title, case) in enumerate(cases):
        found = judged(api, f"case-{number}")
        detail = found["message"].partition(": ")[2]
        context = f"{group['kind']}: {title}: {found['message']}"
        assert found["reason"] == REASONS[outcome], context
        assert case.get("says", "") in detail, context
        assert not any(case[key] in detail for key in ("hides", "never") if key in case), context


def watch(api, obj, *validators):
    """Creates the object, and a gate of the same name over it."""
    name = obj["metadata"]["name"]
    api.apply(obj)
    kind = f"{obj['apiVersion']}/{obj['kind']}"
    api.create(gate(name, target(kind, name, *(validators or [ready()]))))


def workload(kind, name, status, **spec):
    template = objects.deployment(name)["spec"]
    del template["replicas"]
    return manifest("apps/v1", kind, name, {"spec": {**template, **spec}, "status": status})


def test_a_deployment_is_not_ready_in_mid_rollout(api, operator):
    for name, replicas, counts, message in [
        ("updating", 3, {"updatedReplicas": 1}, "updatedReplicas is 1, fewer than its spec"),
        ("draining", 1, {"replicas": 2}, "old or surplus pods"),
    ]:
        obj = objects.deployment(name, replicas=replicas)
        watch(api, {**obj, "status": obj["status"] | counts})
        wait_for_state(api, name, "Closed", message=message)
        api.apply(obj)
        wait_for_state(api, name, "Opened")
        api.patch("Deployment", name, {"spec": {"minReadySeconds": 5}})
        wait_for_state(api, name, "Closed", message="stale")

    watch(api, objects.deployment("counted"), json_pointer("/status/readyReplicas", "1"))
    wait_for_state(api, "counted", "Opened")


def test_a_rollback_is_not_failed_by_the_timeout_before_it(api, operator):
    watch(api, objects.deployment("web"))
    wait_for_state(api, "web", "Opened")
    edited = max(
        entry["time"] for entry in api.get("Deployment", "web")["metadata"]["managedFields"]
    )

    def now():
        return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())

    wait_until(lambda: now() > edited, "the next second")
    late = condition("Progressing", False) | {"reason": "ProgressDeadlineExceeded"}
    api.set_status(
        "Deployment", "web", {"replicas": 2, "conditions": [late | {"lastUpdateTime": now()}]}
    )
    wait_for_condition(api, "web", "Stalled", "True", "TargetFailed", state="Closed")

    generation = api.patch("Deployment", "web", {"spec": {"minReadySeconds": 1}})["metadata"][
        "generation"
    ]
    api.set_status("Deployment", "web", {"observedGeneration": generation})
    found = wait_for_state(api, "web", "Closed", message="edited since")
    assert condition_of(found, "Stalled").get("status") != "True"


def test_stateful_sets_and_daemon_sets(api, operator):
    status = {"observedGeneration": CURRENT, "replicas": 3, "readyReplicas": 0}
    status |= {"currentRevision": "a", "updateRevision": "b"}
    strategy = {"type": "OnDelete"}
    watch(api, workload("StatefulSet", "db", status, replicas=3, updateStrategy=strategy))
    wait_for_state(api, "db", "Closed", message="readyReplicas is 0")
    api.set_status("StatefulSet", "db", {"readyReplicas": 3})
    wait_for_state(api, "db", "Opened")

    watch(api, workload("DaemonSet", "agent", None))
    wait_for_state(api, "agent", "Closed", message="has not reported")
    api.set_status("DaemonSet", "agent", {"observedGeneration": 1})
    wait_for_state(api, "agent", "Opened")


def test_a_job_is_ready_when_complete_and_stalls_its_gate_when_failed(api, operator):
    for name in ("good", "bad"):
        watch(api, objects.job(name))
        running = wait_for_state(api, name, "Closed", message="1 active")
        assert condition_of(running, "Stalled").get("status") != "True"
    api.apply(objects.job("good", "Complete"))
    api.apply(objects.job("bad", "Failed"))
    wait_for_state(api, "good", "Opened")
    wait_for_condition(api, "bad", "Stalled", "True", "TargetFailed", state="Closed")


def test_selectors_follow_pods_that_come_and_go(api, operator):
    labels = {"app": "web"}
    api.create(gate("web", target("Pod", None, ready(), labels=labels)))
    wait_for_state(api, "web", "Closed", message="no Pod")
    api.create(objects.pod("a", ready=False, labels=labels))
    api.create(objects.pod("b", ready=True, labels=labels, finalizers=["test.gate.sh/hold"]))
    wait_for_state(api, "web", "Closed", message="1 of 2")
    api.delete("Pod", "a")
    wait_for_state(api, "web", "Opened")
    api.delete("Pod", "b")
    wait_for_state(api, "web", "Closed", message="being deleted")
    api.patch("Pod", "b", {"metadata": {"finalizers": None}})
    wait_for_state(api, "web", "Closed", message="no Pod")


def test_null_conditions_are_no_error(api, operator):
    create_at_second_generation(api, f"{objects.WIDGET_API}/Widget", "odd", {})
    stored = {**api.get("Widget", "odd"), "status": {"conditions": None}}
    api.request("PUT", f"{api.path('Widget', 'odd')}/status", stored)
    api.create(gate("odd", target("Widget", "odd", ready())))
    wait_for_state(api, "odd", "Closed", "GateConditionNotMet", message="reports no readiness")
    api.set_status("Widget", "odd", {"conditions": [condition("Ready", True)]})
    wait_for_state(api, "odd", "Opened")


def test_a_crd_is_ready_once_established(api, operator):
    first = objects.crd("names.test.gate.sh", "Thing")
    second = objects.crd("names.test.gate.sh", "Other")
    second["spec"]["names"]["shortNames"] = ["things"]
    kind, name = f"{second['apiVersion']}/{second['kind']}", second["metadata"]["name"]
    watch(api, first)
    wait_for_state(api, first["metadata"]["name"], "Opened")

    # The name that it shares with the first keeps it from being served.
    api.request("POST", api.path(kind), second)
    api.created.append((kind, None, name))
    api.create(gate("second", target(kind, name, ready())))
    wait_for_state(api, "second", "Closed", message="NamesAccepted is False")
    api.patch(kind, name, {"spec": {"names": {"shortNames": ["ot"]}}})
    wait_for_state(api, "second", "Opened")


def test_a_webhook_configuration_needs_its_ca_bundle(api, operator):
    watch(api, objects.webhook_configuration("Validating", "hook", ""))
    wait_for_state(api, "hook", "Closed", message="no caBundle")
    api.apply(objects.webhook_configuration("Validating", "hook", "a certificate"))
    wait_for_state(api, "hook", "Opened")

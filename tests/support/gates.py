"""Reads and awaits the status of gates. A gate is "NAME" or "clustergate/NAME"."""

import secrets
from typing import Any

from support.api import Api, Object
from support.objects import config_map, gate, target
from support.waiting import TIMEOUT, wait_until


def get_gate(api: Api, name: str, namespace: str | None = None) -> Object:
    """The gate as it is now."""
    prefix, _, name = name.rpartition("/")
    return api.get("ClusterGate" if prefix == "clustergate" else "Gate", name, namespace)


def state_of(obj: Object) -> str | None:
    """Opened or Closed, or None if the present spec has not been judged."""
    status = obj.get("status", {})
    current = status.get("observedGeneration") == obj["metadata"]["generation"]
    return status.get("state") if current else None


def condition_of(obj: Object, type_: str = "Ready") -> Object:
    """The condition, or the target's condition, of that type; empty if there is none."""
    status = obj.get("status", {})
    entries = (*status.get("conditions", []), *status.get("targetConditions", []))
    return next((entry for entry in entries if entry["type"] == type_), {})


def wait_for_state(
    api: Api,
    name: str,
    state: str,
    reason: str | None = None,
    *,
    message: str = "",
    namespace: str | None = None,
    timeout: float = TIMEOUT,
) -> Object:
    """Returns the gate once it is in `state`, and Ready has this reason and holds `message`."""
    __tracebackhide__ = True
    status = str(state == "Opened")
    return wait_for_condition(
        api,
        name,
        "Ready",
        status,
        reason,
        message=message,
        namespace=namespace,
        timeout=timeout,
        state=state,
    )


def wait_for_condition(
    api: Api,
    name: str,
    type_: str,
    status: str = "True",
    reason: str | None = None,
    *,
    message: str = "",
    namespace: str | None = None,
    timeout: float = TIMEOUT,
    state: str | None = None,
) -> Object:
    """Returns the gate once it has this condition, or target's condition, for its present spec."""
    __tracebackhide__ = True

    def probe() -> Object | None:
        obj = get_gate(api, name, namespace)
        found, judged = condition_of(obj, type_), state_of(obj)
        fits = found.get("status") == status and reason in (None, found.get("reason"))
        return (
            obj
            if fits and message in found["message"] and judged and state in (None, judged)
            else None
        )

    def describe() -> str:
        wanted = " ".join(filter(None, (state, f"{type_}={status}", reason, message)))
        return (
            f"{name} to be {wanted}; its status is {get_gate(api, name, namespace).get('status')}"
        )

    return wait_until(probe, describe, timeout)


def versions_since(api: Api, earlier: Object) -> list[Object]:
    """Every version that an object has had, from `earlier` until now."""
    meta = earlier["metadata"]
    kind, name, namespace = earlier["kind"], meta["name"], meta.get("namespace")
    newest = api.get(kind, name, namespace)["metadata"]["resourceVersion"]
    events = api.watch(
        kind, meta["resourceVersion"], namespace, fieldSelector=f"metadata.name={name}"
    )
    versions = [earlier]
    while versions[-1]["metadata"]["resourceVersion"] != newest:
        versions.append(next(events)["object"])
    events.close()
    return versions


def states_since(api: Api, earlier: Object) -> list[str]:
    """The states that a gate has gone through, from `earlier` until now, without repeats."""
    states: list[str] = []
    for version in versions_since(api, earlier):
        state = version.get("status", {}).get("state")
        if state and state not in states[-1:]:
            states.append(state)
    return states


def holds(api: Api, pod: str) -> list[str]:
    """The pod's scheduling gates."""
    return [entry["name"] for entry in api.get("Pod", pod)["spec"].get("schedulingGates", [])]


def let_time_pass(api: Api, seconds: int, **metadata: Any) -> str:
    """Has the operator time out a new gate, so that its own shorter timers have fired too.

    Returns the gate's name. Its target is a ConfigMap.
    """
    name = f"timer-{secrets.token_hex(4)}"
    # The count starts from a time that is rounded down to the second.
    api.create(gate(name, target("ConfigMap", name), timeout=f"{seconds + 1}s", metadata=metadata))
    wait_for_condition(api, name, "Stalled", "True", "Timeout")
    return name


def settle(api: Api) -> None:
    """Has the operator close and open a new gate: time enough to show that nothing else happens."""
    name = f"settle-{secrets.token_hex(4)}"
    api.create(gate(name, target("ConfigMap", name)))
    wait_for_state(api, name, "Closed")
    api.create(config_map(name))
    wait_for_state(api, name, "Opened")
    api.delete("Gate", name)
    api.delete("ConfigMap", name)

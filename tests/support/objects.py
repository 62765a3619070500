"""Builds manifests. Further keywords (namespace, labels, annotations...) go into metadata."""

from base64 import b64encode
from typing import Any

from support.api import CURRENT, Object
from support.programs import kubernetes_version

GATE_API = "gate.sh/v1alpha1"
WIDGET_API = "test.gate.sh/v1"

_API_VERSIONS = {
    **dict.fromkeys(("Deployment", "StatefulSet", "DaemonSet", "ReplicaSet"), "apps/v1"),
    **dict.fromkeys(("Job", "CronJob"), "batch/v1"),
    **dict.fromkeys(("Gate", "ClusterGate"), GATE_API),
    "Widget": WIDGET_API,
}
_CONTAINERS = [{"name": "main", "image": "registry.example/app:1"}]


def manifest(api_version: str, kind: str, name: str, body: Object, **metadata: Any) -> Object:
    """Any object."""
    return {"apiVersion": api_version, "kind": kind, "metadata": {"name": name, **metadata}, **body}


def target(
    kind: str,
    name: str | None = None,
    *validators: Object,
    namespace: str | None = None,
    labels: dict[str, str] | None = None,
    called: str | None = None,
) -> Object:
    """A target named `called`. `kind` is a common one, or as in "example.com/v1/Thing"."""
    api_version, _, kind = kind.rpartition("/")
    selector = _without_none(
        apiVersion=api_version or _API_VERSIONS.get(kind, "v1"),
        kind=kind,
        name=name,
        namespace=namespace,
        labelSelector={"matchLabels": labels} if labels else None,
    )
    return _without_none(name=called, selector=selector, validators=list(validators) or None)


def match_condition(type_: str, status: str = "True", **fields: Any) -> Object:
    """A matchCondition validator."""
    return {"matchCondition": {"type": type_, "status": status, **fields}}


def json_pointer(pointer: str, value: str | None = None, **fields: Any) -> Object:
    """A jsonPointer validator."""
    return {"jsonPointer": _without_none(pointer=pointer, value=value, **fields)}


def ready() -> Object:
    """A ready validator."""
    return {"ready": {}}


def cel(expression: str, **others: str | None) -> Object:
    """A cel validator whose `ready` is this expression."""
    return {"cel": {"ready": expression, **others}}


def gate(name: str, *targets: Object, metadata: Object | None = None, **spec: Any) -> Object:
    """A Gate. Here further keywords go into the spec."""
    body = {"spec": {"targets": list(targets), **spec}}
    return manifest(GATE_API, "Gate", name, body, **(metadata or {}))


def cluster_gate(
    name: str, *targets: Object, metadata: Object | None = None, **spec: Any
) -> Object:
    """A ClusterGate. Here further keywords go into the spec."""
    return {**gate(name, *targets, metadata=metadata, **spec), "kind": "ClusterGate"}


def condition(type_: str, status: bool, reason: str = "Testing", **fields: Any) -> Object:
    """An entry of status.conditions."""
    return {
        "type": type_,
        "status": str(status),
        "reason": reason,
        "message": "",
        "lastTransitionTime": "2026-01-01T00:00:00Z",
        **fields,
    }


def namespace(name: str, **metadata: Any) -> Object:
    """A Namespace."""
    return manifest("v1", "Namespace", name, {}, **metadata)


def config_map(name: str, data: dict[str, str] | None = None, **metadata: Any) -> Object:
    """A ConfigMap."""
    return manifest("v1", "ConfigMap", name, {"data": data or {}}, **metadata)


def secret(name: str, data: dict[str, str] | None = None, **metadata: Any) -> Object:
    """A Secret with this plain-text data."""
    return manifest("v1", "Secret", name, {"stringData": data or {}}, **metadata)


def deployment_status(available: bool, replicas: int = 1) -> Object:
    """The status of a Deployment that is fully rolled out, or has no pod ready."""
    count = replicas if available else 0
    progress = "NewReplicaSetAvailable" if available else "ReplicaSetUpdated"
    return {
        "observedGeneration": CURRENT,
        "replicas": replicas,
        "updatedReplicas": replicas,
        "readyReplicas": count,
        "availableReplicas": count,
        "conditions": [condition("Available", available), condition("Progressing", True, progress)],
    }


def deployment(name: str, available: bool = True, replicas: int = 1, **metadata: Any) -> Object:
    """A Deployment with its status; apply it again to change that."""
    labels = {"app": name}
    template = {"metadata": {"labels": labels}, "spec": {"containers": _CONTAINERS}}
    spec = {"replicas": replicas, "selector": {"matchLabels": labels}, "template": template}
    body = {"spec": spec, "status": deployment_status(available, replicas)}
    return manifest("apps/v1", "Deployment", name, body, **metadata)


def pod(
    name: str, ready: bool | None = None, held_by: tuple[str, ...] = (), **metadata: Any
) -> Object:
    """A Pod: Pending, or with `ready` Running. `held_by` are its scheduling gates."""
    spec = _without_none(
        containers=_CONTAINERS, schedulingGates=[{"name": g} for g in held_by] or None
    )
    status = (
        None if ready is None else {"phase": "Running", "conditions": [condition("Ready", ready)]}
    )
    return manifest("v1", "Pod", name, _without_none(spec=spec, status=status), **metadata)


def job(name: str, outcome: str | None = None, **metadata: Any) -> Object:
    """A Job: running, or with the outcome "Complete" or "Failed"."""
    spec = {"template": {"spec": {"containers": _CONTAINERS, "restartPolicy": "Never"}}}
    start = "2026-01-01T00:00:00Z"
    status: Object = {"startTime": start, "active": 0 if outcome else 1}
    if outcome == "Complete":
        conditions = [condition("Complete", True)]
        if not kubernetes_version().startswith("1.30."):  # 1.30 refuses what later ones require.
            conditions.insert(0, condition("SuccessCriteriaMet", True))
        status |= {"succeeded": 1, "completionTime": start, "conditions": conditions}
    elif outcome == "Failed":
        status |= {
            "failed": 1,
            "conditions": [condition("FailureTarget", True), condition("Failed", True)],
        }
    return manifest("batch/v1", "Job", name, {"spec": spec, "status": status}, **metadata)


def node(name: str) -> Object:
    """A Ready Node. It takes pods once its taints are patched away."""
    room = {"cpu": "8", "memory": "32Gi", "pods": "110"}
    status = {"capacity": room, "allocatable": room, "conditions": [condition("Ready", True)]}
    return manifest("v1", "Node", name, {"status": status})


def webhook_configuration(kind: str, name: str, ca_bundle: str = "") -> Object:
    """A "Mutating" or "Validating" one. It has no rules, so the API server never calls it."""
    service = {"namespace": "default", "name": "webhook"}
    webhook = {
        "name": "webhook.example.com",
        "admissionReviewVersions": ["v1"],
        "sideEffects": "None",
        "clientConfig": {"service": service, "caBundle": b64encode(ca_bundle.encode()).decode()},
    }
    body = {"webhooks": [webhook]}
    return manifest("admissionregistration.k8s.io/v1", f"{kind}WebhookConfiguration", name, body)


def crd(
    group: str, kind: str, namespaced: bool = True, version: str = "v1", status: bool = True
) -> Object:
    """A CRD that accepts any content; `status` gives it the status subresource."""
    plural = f"{kind.lower()}s"
    schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
    served = {"name": version, "served": True, "storage": True, "schema": schema}
    spec = {
        "group": group,
        "names": {"kind": kind, "plural": plural},
        "scope": "Namespaced" if namespaced else "Cluster",
        "versions": [{**served, "subresources": {"status": {}} if status else {}}],
    }
    return manifest(
        "apiextensions.k8s.io/v1", "CustomResourceDefinition", f"{plural}.{group}", {"spec": spec}
    )


def widget(
    name: str, status: Object | None = None, spec: Object | None = None, **metadata: Any
) -> Object:
    """A custom object with any spec and status. The tests' clusters have its CRD."""
    return manifest(
        WIDGET_API, "Widget", name, _without_none(spec=spec or {}, status=status), **metadata
    )


def rule(group: str, resources: str, verbs: str) -> Object:
    """An RBAC rule; `resources` and `verbs` are comma-separated."""
    return {"apiGroups": [group], "resources": resources.split(","), "verbs": verbs.split(",")}


def _without_none(**fields: Any) -> Object:
    return {key: value for key, value in fields.items() if value is not None}

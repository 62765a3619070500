"""An admission webhook that never answers."""

import socketserver
from collections.abc import Sequence
from contextlib import suppress

from support import objects
from support.api import Api, ApiError
from support.cluster import Cluster
from support.middleboxes import Middlebox
from support.waiting import wait_until


class HangingWebhook(Middlebox):
    """Once installed, each write of a Gate's status waits for it in vain, and then goes through.

    `seen` has an entry for each call.
    """

    def __init__(self, cluster: Cluster) -> None:
        super().__init__(_Silence, cluster, None)

    def install(self, api: Api, namespaces: Sequence[str], seconds: int = 10) -> None:
        """Returns once the API server calls it for these namespaces."""
        status = {"apiGroups": ["gate.sh"], "resources": ["gates/status"], "operations": ["UPDATE"]}
        probe = {"apiGroups": [""], "resources": ["podtemplates"], "operations": ["CREATE"]}
        chosen = {"key": "kubernetes.io/metadata.name", "operator": "In", "values": [*namespaces]}
        webhook = {
            "name": "hanging.example.com",
            "admissionReviewVersions": ["v1"],
            "sideEffects": "None",
            "failurePolicy": "Ignore",
            "timeoutSeconds": seconds,
            "clientConfig": {"url": f"https://{self.address}"},
            "namespaceSelector": {"matchExpressions": [chosen]},
            "rules": [{"apiVersions": ["*"], **rule} for rule in (status, probe)],
        }
        kind = "admissionregistration.k8s.io/v1", "MutatingWebhookConfiguration"
        api.create(objects.manifest(*kind, namespaces[0], {"webhooks": [webhook]}))

        def is_called() -> bool:
            path = api.path("PodTemplate", "", namespaces[0]) + "?dryRun=All&timeout=200ms"
            # At the timeout, the API server may answer or just hang up.
            with suppress(ApiError, ConnectionError):
                api.request("POST", path, objects.manifest("v1", "PodTemplate", "probe", {}))
            return bool(self.seen)

        wait_until(is_called, "the webhook to be called")
        self.seen.clear()


class _Silence(socketserver.BaseRequestHandler):
    server: HangingWebhook

    def handle(self) -> None:
        self.server.seen.append(self.client_address)
        while self.request.recv(4096):
            pass

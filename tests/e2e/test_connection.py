"""Every way of finding, trusting and signing in to a real API server; and the probe listener."""

import base64
import json
import os
import socket
import time
from contextlib import ExitStack
from types import SimpleNamespace

import pytest
import yaml

from support.api import ApiError
from support.cluster import OPERATOR_RULES, Cluster
from support.gates import settle
from support.middleboxes import Gateway, Proxy, certify
from support.objects import rule
from support.waiting import wait_until

EXEC_V1 = "client.authentication.k8s.io/v1"


@pytest.fixture(scope="module")
def pki(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pki")
    root = certify(folder, "root")
    middle = certify(folder, "middle", root, ca=True)
    return SimpleNamespace(
        root=root,
        middle=middle,
        named=certify(folder, "named", middle, names="DNS:localhost,DNS:cluster.invalid"),
        loopback=certify(folder, "loopback", root, names="IP:127.0.0.1"),
    )


@pytest.fixture(scope="module")
def shared_cluster(pki):
    """It accepts client certificates, and shows `pki.named` to those who ask for it by name."""
    flags = [
        f"--client-ca-file={pki.root.crt}",
        f"--tls-sni-cert-key={pki.named.crt},{pki.named.key}",
    ]
    with Cluster(apiserver_flags=flags) as started:
        yield started


@pytest.fixture
def kubeconfig(cluster, tmp_path):
    """kubeconfig(user, **fields of the cluster) writes one; by default, the operator's own."""

    def write(user=None, ca=cluster.ca_file, **fields):
        entry = {"server": cluster.url, "certificate-authority": ca and str(ca)}
        entry |= {key.replace("_", "-"): value for key, value in fields.items()}
        document = {
            "current-context": "x",
            "contexts": [{"name": "x", "context": {"cluster": "c", "user": "u"}}],
            "clusters": [{"name": "c", "cluster": entry}],
            "users": [{"name": "u", "user": user or {"token": cluster.operator.token}}],
        }
        (tmp_path / "config").write_text(yaml.safe_dump(document))
        return tmp_path / "config"

    return write


@pytest.fixture
def works(api, start_operator):
    """Starts an operator, and sees it close and open a gate."""

    def check(kubeconfig, *flags, **options):
        operator = start_operator(*flags, kubeconfig=kubeconfig, **options)
        settle(api)
        return operator

    return check


@pytest.fixture
def fails(start_operator):
    """Starts an operator, and sees it name this cause without becoming ready."""

    def check(kubeconfig, cause, **options):
        operator = start_operator(kubeconfig=kubeconfig, wait=False, **options)
        operator.process.wait_until(lambda: cause in operator.log(), f"it said {cause!r}")
        assert operator.probe("/readyz") != 200
        operator.kill()
        return operator

    return check


def encoded(path):
    return base64.b64encode(path.read_bytes()).decode()


def replace(path, text):
    """Changes a file in one step, as the kubelet does."""
    path.with_suffix(".new").write_text(text)
    path.with_suffix(".new").replace(path)


def client_identity(folder, issuer, user):
    return certify(folder, "client", issuer, subject=f"/CN={user.name}")


def plugin(folder, script, **fields):
    """A user whose exec plugin is this shell script, run in `folder`."""
    (folder / "plugin").write_text(f'#!/bin/sh\ncd "$FOLDER"\n{script}\n')
    (folder / "plugin").chmod(0o755)
    env = [{"name": "FOLDER", "value": str(folder)}]
    fixed = {"apiVersion": EXEC_V1, "interactiveMode": "Never", "command": "./plugin", "env": env}
    return {"exec": fixed | fields}


def credential(version=EXEC_V1, **status):
    return json.dumps({"apiVersion": version, "kind": "ExecCredential", "status": status})


def threads(operator):
    return len(os.listdir(f"/proc/{operator.process.pid}/task"))


def test_a_dns_name_is_verified_through_an_intermediate(cluster, pki, kubeconfig, works):
    works(kubeconfig(server=f"https://localhost:{cluster.port}", ca=pki.root.crt))


def test_tls_server_name_is_asked_for_and_verified(pki, kubeconfig, works):
    assert threads(works(kubeconfig(ca=pki.root.crt, tls_server_name="cluster.invalid"))) == 1


def test_system_roots_count_only_without_a_ca(cluster, pki, kubeconfig, works, fails):
    env = {"SSL_CERT_FILE": str(cluster.ca_file)}
    fails(kubeconfig(ca=pki.root.crt), "cannot verify the TLS certificate of 127.0.0.1", env=env)
    works(kubeconfig(ca=None), env=env)


def test_an_unknown_issuer_is_refused_unless_verification_is_off(kubeconfig, works, fails):
    assert not fails(kubeconfig(ca=None), "cannot verify the TLS certificate").requests()
    works(kubeconfig(ca=None, insecure_skip_tls_verify=True))


@pytest.mark.parametrize(
    "name, cause", [("other.invalid", "hostname mismatch"), ("127.0.0.2", "IP address mismatch")]
)
def test_a_certificate_for_another_name_is_refused(kubeconfig, fails, name, cause):
    assert not fails(kubeconfig(tls_server_name=name), cause).requests()


def test_a_common_name_is_not_a_host_name(cluster, pki, tmp_path, kubeconfig, fails):
    with Gateway(cluster, certify(tmp_path, "localhost", pki.root)) as gateway:
        config = kubeconfig(server=gateway.url, ca=pki.root.crt, tls_server_name="localhost")
        fails(config, "hostname mismatch")
        assert not gateway.seen


def test_a_client_certificate_is_sent_with_its_chain(cluster, pki, tmp_path, kubeconfig, works):
    me = client_identity(tmp_path, pki.middle, cluster.operator)
    user = {"client-certificate-data": encoded(me.crt), "client-key-data": encoded(me.key)}
    assert works(kubeconfig(user)).writes()


def test_a_key_for_another_certificate_is_refused(pki, kubeconfig, fails):
    user = {"client-certificate": str(pki.named.crt), "client-key": str(pki.root.key)}
    fails(kubeconfig(user), "the client key does not match the client certificate")


def test_a_plugin_replaces_a_refused_certificate(cluster, pki, tmp_path, kubeconfig, works):
    for name, issuer in (("next", certify(tmp_path, "stranger")), ("good", pki.root)):
        me = client_identity(tmp_path, issuer, cluster.operator)
        pem = {"clientCertificateData": me.crt.read_text(), "clientKeyData": me.key.read_text()}
        (tmp_path / name).write_text(credential(**pem))
    assert works(kubeconfig(plugin(tmp_path, "cat next; cp good next"))).writes()


def test_a_refused_certificate_file_is_read_again(
    cluster, pki, tmp_path, kubeconfig, start_operator
):
    client_identity(tmp_path, certify(tmp_path, "stranger"), cluster.operator)
    config = kubeconfig({"client-certificate": "client.crt", "client-key": "client.key"})
    operator = start_operator(kubeconfig=config, wait=False)
    operator.process.wait_until(lambda: "Unauthorized" in operator.log(), "it was refused")
    client_identity(tmp_path, pki.root, cluster.operator)
    operator.process.wait_until(lambda: operator.probe("/readyz") == 200, "it was ready")


def test_a_replaced_ca_file_is_read_again(cluster, api, pki, tmp_path, kubeconfig, works):
    ca = tmp_path / "ca.crt"
    replace(ca, pki.root.crt.read_text())
    new_root = certify(tmp_path, "new-root")
    with Gateway(cluster, pki.loopback) as gateway:
        works(kubeconfig(server=gateway.url, ca=ca))
        gateway.tls = certify(tmp_path, "new", new_root, names="IP:127.0.0.1").server_context()
        replace(ca, new_root.crt.read_text())
        settle(api)


@pytest.mark.parametrize("version", [EXEC_V1, f"{EXEC_V1}beta1"])
def test_a_plugin_runs_once_and_needs_no_thread(cluster, tmp_path, kubeconfig, works, version):
    (tmp_path / "answer").write_text(credential(version, token=cluster.operator.token))
    script = 'printenv KUBERNETES_EXEC_INFO >> runs; cat "$1"'
    user = plugin(tmp_path, script, apiVersion=version, args=["answer"], provideClusterInfo=True)
    assert threads(works(kubeconfig(user))) == 1
    [run] = map(json.loads, (tmp_path / "runs").read_text().splitlines())
    assert run["apiVersion"] == version
    assert run["spec"]["interactive"] is False
    assert run["spec"]["cluster"]["certificate-authority-data"] == encoded(cluster.ca_file)


def test_a_plugin_runs_again_when_its_token_expires(cluster, api, tmp_path, kubeconfig, works):
    successor = cluster.new_user(OPERATOR_RULES)
    soon = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(time.time() + 2))
    replace(tmp_path / "answer", credential(token=cluster.operator.token, expirationTimestamp=soon))
    works(kubeconfig(plugin(tmp_path, "cat answer")))
    replace(tmp_path / "answer", credential(token=successor.token))
    wait_until(lambda: settle(api) or cluster.requests(successor), "the new token to be used")


def test_a_plugin_runs_again_when_its_token_is_refused(cluster, tmp_path, kubeconfig, works):
    (tmp_path / "next").write_text(credential(token="revoked"))
    (tmp_path / "good").write_text(credential(token=cluster.operator.token))
    works(kubeconfig(plugin(tmp_path, "cat next; cp good next; echo run >> runs")))
    assert (tmp_path / "runs").read_text().split() == ["run", "run"]


@pytest.mark.parametrize(
    "fields, cause",
    [
        ({}, "it exited with status 3"),
        ({"command": "no-such-plugin", "installHint": "Ask the platform team"}, "Ask the platform"),
        ({"interactiveMode": "Always"}, "there is no terminal"),
    ],
)
def test_a_failing_plugin_is_explained(tmp_path, kubeconfig, fails, fields, cause):
    fails(kubeconfig(plugin(tmp_path, "exit 3", **fields)), cause)


def test_impersonation_acts_as_the_other_user(cluster, kubeconfig, works):
    actor = cluster.new_user([rule("", "serviceaccounts", "impersonate")])
    assert works(
        kubeconfig({"token": actor.token, "as": cluster.operator.name}), user=actor
    ).writes()


def test_kubeconfigs_merge_and_keep_their_own_relative_paths(cluster, tmp_path, works):
    files = {
        "a/token": cluster.operator.token + "\n",
        "a/config": "{current-context: other, users: [{name: u, user: {tokenFile: token}}]}",
        "b/pki/ca.crt": cluster.ca_file.read_text(),
        "b/config": f"""
            users: [{{name: u, user: {{token: shadowed}}}}]
            contexts: [{{name: x, context: {{cluster: c, user: u}}}}]
            clusters:
            - {{name: c, cluster: {{server: "{cluster.url}", certificate-authority: pki/ca.crt}}}}
        """,
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    works(f"{tmp_path}/a/config::{tmp_path}/missing:{tmp_path}/b/config", "--context=x")


def test_the_flag_comes_before_the_variable_and_home_comes_last(tmp_path, kubeconfig, works):
    (tmp_path / ".kube").mkdir()
    config = kubeconfig().rename(tmp_path / ".kube/config")
    (tmp_path / "broken").write_text("clusters: [")
    works(tmp_path / "broken", f"--kubeconfig={config}").stop()
    works(None, env={"KUBECONFIG": "", "HOME": str(tmp_path)})


def test_a_missing_or_broken_kubeconfig_is_explained(tmp_path, fails):
    fails(tmp_path / "config", "no cluster is configured")
    (tmp_path / "config").write_text("kind: Config\nclusters: [")
    fails(tmp_path / "config", f"cannot use {tmp_path}/config: line 2")


def test_a_pod_uses_its_service_account_and_follows_rotation(cluster, api, tmp_path, works):
    old, new = cluster.new_user(OPERATOR_RULES), cluster.new_user(OPERATOR_RULES)
    account = tmp_path / "secrets/kubernetes.io/serviceaccount"
    account.mkdir(parents=True)
    (account / "ca.crt").write_text(cluster.ca_file.read_text())
    (account / "namespace").write_text(api.namespace)
    (account / "token").write_text(old.token)
    in_a_pod = ["unshare", "-rm", "sh", "-c", 'mount --bind "$0" /var/run && exec "$@"', tmp_path]
    env = {"KUBERNETES_SERVICE_HOST": "127.0.0.1", "KUBERNETES_SERVICE_PORT": str(cluster.port)}
    works(os.devnull, "--leader-elect", env=env, wrapper=in_a_pod)
    assert api.find("Lease", "gate-operator")

    def old_token_is_refused():
        try:
            cluster.api(old).request("GET", "/api")
        except ApiError as error:
            return error.code == 401

    replace(account / "token", new.token)
    api.delete("ServiceAccount", old.name.rpartition(":")[2], "default")
    wait_until(old_token_is_refused, "the old token to be refused")
    settle(api)
    assert any(request.resource == "gates/status" for request in cluster.requests(new))


@pytest.mark.parametrize(
    "scheme, refusal", [("http", "HTTP 407"), ("https", "HTTP 407"), ("socks5", "refused the user")]
)
def test_a_proxy_url_is_tunnelled_through(cluster, pki, kubeconfig, works, fails, scheme, refusal):
    env = {"SSL_CERT_FILE": str(pki.root.crt)}
    with Proxy(cluster, "me:p@ss", pki.loopback if scheme == "https" else None) as proxy:
        config = kubeconfig(proxy_url=f"{scheme}://me:hunter2@{proxy.address}")
        assert "hunter2" not in fails(config, refusal, env=env).log()
        works(kubeconfig(proxy_url=f"{scheme}://me:p%40ss@{proxy.address}"), env=env)
        assert set(proxy.seen) == {f"127.0.0.1:{cluster.port}"}


@pytest.mark.parametrize("scheme", ["", "socks5://"])
def test_the_environments_proxy_looks_up_the_name(cluster, pki, kubeconfig, works, scheme):
    with Proxy(cluster, "me:secret") as proxy:
        env = {"HTTPS_PROXY": f"{scheme}me:secret@{proxy.address}", "NO_PROXY": "other.invalid"}
        works(kubeconfig(server="https://cluster.invalid", ca=pki.root.crt), env=env)
        assert set(proxy.seen) == {"cluster.invalid:443"}


def test_a_path_goes_in_front_of_every_request(cluster, pki, kubeconfig, works):
    with Gateway(cluster, pki.loopback, prefix="/k8s/clusters/c-1") as gateway:
        works(kubeconfig(server=gateway.url + "/", ca=pki.root.crt))
        assert all(request.path.startswith("/k8s/clusters/c-1/api") for request in gateway.seen)


def test_a_password_is_sent_over_tls(cluster, pki, kubeconfig, works):
    with Gateway(cluster, pki.loopback, token=cluster.operator.token) as gateway:
        works(kubeconfig({"username": "a", "password": "b"}, server=gateway.url, ca=pki.root.crt))
        assert {request.headers["Authorization"] for request in gateway.seen} == {"Basic YTpi"}


@pytest.mark.parametrize("as_proxy", [False, True])
def test_plain_http_carries_no_credentials(cluster, kubeconfig, works, as_proxy):
    with Gateway(cluster, token=cluster.operator.token) as gateway:
        works(kubeconfig(server=gateway.url, proxy_url=gateway.url if as_proxy else None))
        assert {request.headers["Authorization"] for request in gateway.seen} == {None}
        assert {request.path.startswith("http://") for request in gateway.seen} == {as_proxy}


def test_retry_after_is_obeyed(cluster, pki, kubeconfig, works):
    times = {}

    def refuse_once(request):
        key = request.command, request.path.partition("?")[0]
        times.setdefault(key, []).append(time.monotonic())
        return 429 if len(times[key]) == 1 else None

    with Gateway(cluster, pki.loopback, intercept=refuse_once) as gateway:
        works(kubeconfig(server=gateway.url, ca=pki.root.crt))
    assert any(path.endswith("/status") for _, path in times)
    for method, path in list(times):
        if path.endswith(("/gates", "/configmaps", "/status")):
            first, second, *_ = times[method, path]
            assert second - first >= 1, path


def ask(port, request):
    with socket.create_connection(("127.0.0.1", port), timeout=30) as connection:
        connection.sendall(request)
        return connection.makefile("rb").read()


def test_the_listener_refuses_what_is_not_a_small_get(operator):
    for request, status in [
        (b"GET /healthz?verbose HTTP/1.0\r\n\r\n", b"200"),
        (b"GET /other HTTP/1.1\r\n\r\n", b"404"),
        (b"POST /healthz HTTP/1.1\r\nContent-Length: 2\r\n\r\n{}", b"405"),
        (b"GET /healthz HTTP/1.1\r\nA: " + b"x" * 9000 + b"\r\n\r\n", b"431"),
        (b"\x16\x03\x01\r\n\r\n", b"400"),
    ]:
        assert ask(operator.probe_port, request).split()[1] == status
    assert ask(operator.metrics_port, b"HEAD /metrics HTTP/1.1\r\n\r\n").endswith(b"\r\n\r\n")


def test_slow_clients_are_dropped_and_do_not_lock_probes_out(operator):
    def descriptors():
        return len(os.listdir(f"/proc/{operator.process.pid}/fd"))

    before = descriptors()
    with ExitStack() as stack:
        for _ in range(300):
            slow = socket.create_connection(("127.0.0.1", operator.probe_port), timeout=30)
            stack.enter_context(slow).sendall(b"GET /hea")
        assert operator.probe("/healthz") == 200
        wait_until(lambda: descriptors() < before + 70, "all but 64 to be closed", 5)
        assert slow.recv(1) == b""

"""Certificates, proxies and a gateway to put between a program and the API server, on loopback."""

import base64
import http.client
import http.server
import io
import select
import socket
import socketserver
import ssl
import subprocess
import threading
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from support.cluster import Cluster


@dataclass(frozen=True)
class Identity:
    """A certificate, followed by its issuers, and its key."""

    crt: Path
    key: Path

    def server_context(self) -> ssl.SSLContext:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(self.crt, self.key)
        return context


def certify(
    folder: Path,
    name: str,
    issuer: Identity | None = None,
    *,
    subject: str | None = None,
    names: str | None = None,
    ca: bool = False,
) -> Identity:
    """With no issuer, a root. `names` is as in "DNS:localhost,IP:127.0.0.1"."""
    made = Identity(folder / f"{name}.crt", folder / f"{name}.key")
    command: list[str | Path] = ["openssl", "req", "-x509"]
    command += ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256"]
    command += ["-noenc", "-subj", subject or f"/CN={name}", "-out", made.crt, "-keyout", made.key]
    command += ["-addext", f"basicConstraints=critical,CA:{str(ca or not issuer).upper()}"]
    command += ["-addext", f"subjectAltName={names}"] if names else []
    command += ["-CA", issuer.crt, "-CAkey", issuer.key] if issuer else []
    subprocess.run(command, check=True, capture_output=True)
    if issuer:
        made.crt.write_text(made.crt.read_text() + issuer.crt.read_text())
    return made


class Middlebox(socketserver.ThreadingTCPServer):
    """Serves for the length of a `with` block, over TLS while `tls` is set."""

    daemon_threads = True
    request_queue_size = 128

    def __init__(
        self,
        handler: type[socketserver.BaseRequestHandler],
        cluster: Cluster,
        identity: Identity | None,
    ) -> None:
        super().__init__(("127.0.0.1", 0), handler)
        self.cluster = cluster
        self.tls = identity.server_context() if identity else None
        self.address = f"127.0.0.1:{self.server_address[1]}"
        self.seen: list[Any] = []
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()

    def finish_request(self, request: Any, client_address: Any) -> None:
        with suppress(OSError, http.client.HTTPException):
            request.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            with self.tls.wrap_socket(request, server_side=True) if self.tls else request as peer:
                super().finish_request(peer, client_address)


class Proxy(Middlebox):
    """Speaks CONNECT and SOCKS5. Every tunnel leads to the cluster; `seen` has what was asked for."""

    def __init__(self, cluster: Cluster, login: str, identity: Identity | None = None) -> None:
        self.login = login.encode()
        super().__init__(_Tunnel, cluster, identity)


class _Tunnel(socketserver.StreamRequestHandler):
    server: Proxy
    rfile: io.BufferedReader

    def handle(self) -> None:
        wanted = self.socks() if self.rfile.peek(1)[:1] == b"\5" else self.connect()
        if not wanted:
            return
        self.server.seen.append(wanted)
        with socket.create_connection(("127.0.0.1", self.server.cluster.port)) as upstream:
            other = {self.request: upstream, upstream: self.request}
            while True:
                source = select.select(list(other), [], [])[0][0]
                if not (data := source.recv(1 << 16)):
                    return
                other[source].sendall(data)

    def connect(self) -> str | None:
        wanted = self.rfile.readline().split()[1].decode()
        login = http.client.parse_headers(self.rfile)["Proxy-Authorization"]
        allowed = login == "Basic " + base64.b64encode(self.server.login).decode()
        self.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n" if allowed else b"HTTP/1.1 407 No\r\n\r\n")
        return wanted if allowed else None

    def socks(self) -> str | None:
        read = self.rfile.read

        def counted(skip: int = 0) -> bytes:
            return read(read(skip + 1)[-1])

        assert 2 in counted(skip=1)
        self.wfile.write(b"\5\2")
        allowed = counted(skip=1) + b":" + counted() == self.server.login
        self.wfile.write(b"\1\0" if allowed else b"\1\1")
        if not allowed:
            return None
        host = socket.inet_ntoa(read(4)) if read(4)[3] == 1 else counted().decode()
        port = int.from_bytes(read(2), "big")
        self.wfile.write(b"\5\0\0\1" + bytes(6))
        return f"{host}:{port}"


class Gateway(Middlebox):
    """Serves the API under `prefix`, as Rancher does. `seen` has each request's handler.

    `intercept(request)` may return a status to answer with instead. With `token`, the gateway
    signs in for its clients, as `kubectl proxy` does.
    """

    def __init__(
        self,
        cluster: Cluster,
        identity: Identity | None = None,
        prefix: str = "",
        token: str | None = None,
        intercept: Callable[["_Forward"], int | None] = lambda _: None,
    ) -> None:
        self.prefix, self.token, self.intercept = prefix, token, intercept
        super().__init__(_Forward, cluster, identity)
        self.url = f"{'https' if identity else 'http'}://{self.address}{prefix}"


class _Forward(http.server.BaseHTTPRequestHandler):
    """Speaks HTTP/1.0, so each request comes on a new connection."""

    server: Gateway
    # The Content-Encoding of the answer.
    encoding: str | None = None

    def forward(self) -> None:
        gateway = self.server
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        gateway.seen.append(self)
        path = self.path.removeprefix(f"http://{self.headers['Host']}")
        if status := gateway.intercept(self) if path.startswith(gateway.prefix + "/") else 404:
            self.send_response(status)
            self.send_header("Retry-After", "1")
            self.end_headers()
            return
        headers = dict(self.headers)
        if gateway.token:
            headers["Authorization"] = f"Bearer {gateway.token}"
        trust = ssl.create_default_context(cafile=gateway.cluster.ca_file)
        with closing(
            http.client.HTTPSConnection("127.0.0.1", gateway.cluster.port, context=trust)
        ) as upstream:
            upstream.request(self.command, path.removeprefix(gateway.prefix), body, headers)
            reply = upstream.getresponse()
            self.send_response(reply.status)
            self.send_header("Content-Type", reply.getheader("Content-Type", ""))
            self.encoding = reply.getheader("Content-Encoding")
            if self.encoding:
                self.send_header("Content-Encoding", self.encoding)
            self.end_headers()
            while data := reply.read1():
                self.wfile.write(data)

    do_GET = do_POST = do_PUT = do_PATCH = forward

    def log_message(self, format: str, *args: Any) -> None:
        pass

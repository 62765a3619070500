"""A loopback proxy that makes the API server slow or late, for one resource at a time.

    with LagProxy(cluster) as lag:
        Operator(cluster, kubeconfig=lag.kubeconfig).start()
        with lag.pause("watch", "deployments"):
            ...  # The operator hears of no change to a Deployment until the block ends.

A watch's events and the answer to a read are held after the server has sent them, so they arrive
out of date. A write is held before it reaches the server.
"""

import http.client
import http.server
import queue
import socket
import ssl
import threading
import time
import urllib.parse
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any, Literal

from support.cluster import Cluster, User
from support.middleboxes import Middlebox

Verb = Literal["get", "list", "watch", "write"]


@dataclass(frozen=True)
class Call:
    """One request through the proxy. Discovery is a `get` with no resource."""

    verb: Verb
    resource: str  # "gates" or "gates/status"
    namespace: str
    name: str
    query: str
    body: bytes

    def mentions(self, name: str) -> bool:
        """Whether the name is in its path, its query or its body."""
        return name in self.name or name in self.query or name.encode() in self.body


@dataclass(frozen=True, eq=False)
class _Lag:
    """An empty resource or namespace matches any. With no `seconds`, it is a pause."""

    verb: Verb
    resource: str
    namespace: str
    seconds: float | None

    def covers(self, call: Call) -> bool:
        return (
            call.verb == self.verb
            and self.resource in ("", call.resource)
            and self.namespace in ("", call.namespace)
        )


class LagProxy(Middlebox):
    """Signs in as `user`, by default the operator's. `seen` has each Call, in order of arrival."""

    seen: list[Call]

    def __init__(self, cluster: Cluster, user: User | None = None) -> None:
        self.token = (user or cluster.operator).token
        self.trust = ssl.create_default_context(cafile=cluster.ca_file)
        self.upstreams: set[http.client.HTTPSConnection] = set()
        self._changed = threading.Condition()
        self._lags: list[_Lag] = []
        self._failures: list[tuple[Callable[[Call], bool], int, list[Call]]] = []
        super().__init__(_Relay, cluster, None)
        self.kubeconfig = cluster.write_kubeconfig(self.token, server=f"http://{self.address}")

    def __exit__(self, *_: object) -> None:
        super().__exit__()
        with self._changed:
            self._lags.clear()
            self._changed.notify_all()
        for upstream in self.upstreams.copy():
            _cut(upstream)

    def delay(self, verb: Verb, resource: str, seconds: float) -> None:
        """From now on, each such request, or each event of such a watch, is this much late."""
        with self._changed:
            self._lags.append(_Lag(verb, resource, "", seconds))

    @contextmanager
    def pause(self, verb: Verb, resource: str = "", namespace: str = "") -> Iterator[None]:
        """Holds such requests, or such watches' events, for the length of a `with` block."""
        lag = _Lag(verb, resource, namespace, None)
        with self._changed:
            self._lags.append(lag)
        try:
            yield
        finally:
            with self._changed:
                self._lags.remove(lag)
                self._changed.notify_all()

    def fail_once(self, chosen: Callable[[Call], bool], code: int = 500) -> list[Call]:
        """Answers the next chosen write with `code`. The list that it returns then has that Call."""
        failed: list[Call] = []
        with self._changed:
            self._failures.append((chosen, code, failed))
        return failed

    def calls(self, verb: Verb, resource: str = "", namespace: str = "") -> list[Call]:
        """Those that have arrived so far, answered or not."""
        return list(filter(_Lag(verb, resource, namespace, None).covers, self.seen))

    def hold(self, call: Call, since: float) -> None:
        """Blocks until the call's delay has passed, counted from `since`, and no pause covers it."""
        with self._changed:
            seconds = sum(lag.seconds or 0 for lag in self._lags if lag.covers(call))
        if (left := since + seconds - time.monotonic()) > 0:
            time.sleep(left)
        with self._changed:
            while any(lag.seconds is None and lag.covers(call) for lag in self._lags):
                self._changed.wait()

    def failure_for(self, call: Call) -> int | None:
        """The status code with which to refuse this write, if `fail_once` chose it."""
        with self._changed:
            for chosen, code, failed in self._failures:
                if not failed and chosen(call):
                    failed.append(call)
                    return code
        return None


class _Relay(http.server.BaseHTTPRequestHandler):
    """One client's connection, paired with one to the API server. Both are kept alive."""

    server: LagProxy
    protocol_version = "HTTP/1.1"

    def handle(self) -> None:
        proxy = self.server
        self.upstream = http.client.HTTPSConnection(
            "127.0.0.1", proxy.cluster.port, context=proxy.trust
        )
        proxy.upstreams.add(self.upstream)
        try:
            super().handle()
        finally:
            proxy.upstreams.remove(self.upstream)
            self.upstream.close()

    def relay(self) -> None:
        proxy = self.server
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        call = _parse_call(self.command, self.path, body)
        proxy.seen.append(call)
        if call.verb == "write":
            proxy.hold(call, time.monotonic())
            if code := proxy.failure_for(call):
                self._answer(code, {"Content-Length": "0"})
                return
        headers = {**self.headers, "Authorization": f"Bearer {proxy.token}"}
        self.upstream.request(self.command, self.path, body or None, headers)
        reply = self.upstream.getresponse()
        kept = {
            name: value
            for name in ("Content-Type", "Content-Encoding", "Retry-After")
            if (value := reply.getheader(name))
        }
        if call.verb == "watch":
            self._answer(reply.status, kept | {"Transfer-Encoding": "chunked"})
            self._stream(call, reply)
            return
        data = reply.read()
        if call.verb != "write":
            proxy.hold(call, time.monotonic())
        self._answer(reply.status, kept | {"Content-Length": str(len(data))}, data)

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = relay

    def _answer(self, code: int, headers: dict[str, str], body: bytes = b"") -> None:
        lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
        self.wfile.write(f"HTTP/1.1 {code} Relayed\r\n{lines}\r\n".encode() + body)

    def _stream(self, call: Call, reply: http.client.HTTPResponse) -> None:
        """A second thread notes when each piece arrives, so that delays do not add up."""
        pieces: queue.SimpleQueue[tuple[float, bytes]] = queue.SimpleQueue()

        def read() -> None:
            with suppress(OSError, http.client.HTTPException):
                while data := reply.read1():
                    pieces.put((time.monotonic(), data))
            pieces.put((time.monotonic(), b""))

        reader = threading.Thread(target=read, daemon=True)
        reader.start()
        try:
            data = b"more"
            while data:
                arrived, data = pieces.get()
                self.server.hold(call, arrived)
                self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))
        except OSError:
            _cut(self.upstream)
            raise
        finally:
            reader.join()

    def log_message(self, format: str, *args: Any) -> None:
        pass


def _parse_call(method: str, target: str, body: bytes) -> Call:
    url = urllib.parse.urlsplit(target)
    parts = url.path.split("/")[3 if url.path.startswith("/api/") else 4 :]
    namespace = ""
    if len(parts) > 2 and parts[0] == "namespaces":
        namespace, parts = parts[1], parts[2:]
    resource, name = "/".join(parts[:1] + parts[2:]), "".join(parts[1:2])
    verb: Verb = "list" if resource and not name else "get"
    if method != "GET":
        verb = "write"
    elif urllib.parse.parse_qs(url.query).get("watch") in (["true"], ["1"]):
        verb = "watch"
    return Call(verb, resource, namespace, name, url.query, body)


def _cut(connection: http.client.HTTPConnection) -> None:
    """Wakes a thread that is reading from it, which closing would not do."""
    if sock := connection.sock:
        with suppress(OSError):
            socket.socket.shutdown(sock, socket.SHUT_RDWR)

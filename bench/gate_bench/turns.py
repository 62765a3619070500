"""Runs the operator with its metrics on, to learn the longest turn of its loop."""

import http.client
from contextlib import closing

from gate_bench.bench import Bench
from gate_bench.subject import OPERATOR
from support.process import free_port


class Turns:
    """Pass `flag` to Bench.start or Bench.use, and call `record` before that operator ends."""

    def __init__(self, bench: Bench) -> None:
        self._bench = bench
        self._port = free_port()
        self.flag = f"--metrics-bind-address=127.0.0.1:{self._port}"

    def record(self, name: str = "longest turn") -> None:
        """Does nothing while the floor runs."""
        if self._bench.subject.role != OPERATOR:
            return
        # A scrape is a turn too, which only the next one can report.
        self.scrape()
        seconds = float(self.scrape()["gate_operator_longest_turn_seconds"])
        self._bench.record(name, 1000 * seconds, "ms", at_most=100)

    def scrape(self) -> dict[str, str]:
        """Each series' value. It has none while the operator starts."""
        with closing(http.client.HTTPConnection("127.0.0.1", self._port, timeout=120)) as server:
            try:
                server.request("GET", "/metrics")
            except ConnectionRefusedError:
                return {}
            lines = server.getresponse().read().decode().splitlines()
        return {series: value for series, _, value in (line.rpartition(" ") for line in lines)}

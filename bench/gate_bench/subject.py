"""A process under measurement, as /proc shows it."""

import time
from collections.abc import Sequence
from pathlib import Path

from support.process import Process
from support.product import isolated_env

OPERATOR = "operator"
FLOOR = "floor"


class Subject(Process):
    """`role` is OPERATOR or FLOOR."""

    def __init__(self, role: str, command: Sequence[str], kubeconfig: Path, log: Path) -> None:
        self.role = role
        self.command = list(command)
        log.unlink(missing_ok=True)
        self.started = time.monotonic()
        super().__init__(command, log, {**isolated_env(), "KUBECONFIG": str(kubeconfig)})

    def check(self) -> None:
        """Raises if it has exited."""
        if not self.running():
            raise ChildProcessError(
                f"the {self.role} exited with {self.wait()}: {self.log()[-2000:]}"
            )

    def peak_mib(self) -> float:
        """The most resident memory that it has had, shared libraries included."""
        return self._memory("VmHWM")

    def resident_mib(self) -> float:
        """Its resident memory now."""
        return self._memory("VmRSS")

    def descriptors(self) -> int:
        """How many files and sockets it has open now."""
        self.check()
        return len(list(Path(f"/proc/{self.pid}/fd").iterdir()))

    def cpu_seconds(self) -> float:
        """How long its threads have run."""
        self.check()
        threads = Path(f"/proc/{self.pid}/task").glob("*/schedstat")
        return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e9

    def settle(self, cap: float) -> None:
        """Waits until it has been idle for longer than it delays Events, or for `cap` seconds."""
        deadline = time.monotonic() + cap
        while time.monotonic() < deadline:
            before = self.cpu_seconds()
            time.sleep(0.35)
            if self.cpu_seconds() - before < 0.0002:
                return

    def _memory(self, field: str) -> float:
        self.check()
        lines = Path(f"/proc/{self.pid}/status").read_text().splitlines()
        return next(int(line.split()[1]) for line in lines if line.startswith(field)) / 1024

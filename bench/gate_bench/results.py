"""The figures of a run, as a table and as JSON."""

import dataclasses
import json
import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path


def percentile(values: Sequence[float], percent: float) -> float:
    """By nearest rank."""
    return sorted(values)[max(0, math.ceil(len(values) * percent / 100) - 1)]


def number(value: float) -> str:
    """Three digits, and no exponent."""
    digits = 2 - math.floor(math.log10(abs(value))) if value else 0
    return f"{value:,.{max(0, digits)}f}" if value != int(value) else f"{int(value):,}"


@dataclass
class Figure:
    """One quantity: a value for each repeat, the floor's likewise, and the target if it has one."""

    scenario: str
    name: str
    unit: str
    gates: int
    at_most: float | None = None
    times_floor: float | None = None
    values: list[float] = field(default_factory=list)
    floor: list[float] = field(default_factory=list)

    def median(self) -> float | None:
        """Over the repeats."""
        return statistics.median(self.values) if self.values else None

    def ratio(self) -> float | None:
        """Of the median to the floor's median."""
        median = self.median()
        floor = statistics.median(self.floor) if self.floor else None
        return median / floor if median and floor else None

    def met(self) -> bool | None:
        """None if there is no target, or nothing to hold against it."""
        for value, limit in ((self.median(), self.at_most), (self.ratio(), self.times_floor)):
            if value is not None and limit is not None:
                return value <= limit
        return None

    def row(self) -> list[str]:
        """Its cells in the table."""
        ratio = self.ratio()
        target = "" if self.at_most is None else f"<= {number(self.at_most)}"
        return [
            f"{self.scenario}: {self.name}",
            f"{self.gates:,}" if self.gates else "",
            self._spread(self.values),
            self._spread(self.floor),
            f"{ratio:.2f}" if ratio else "",
            f"<= {self.times_floor:g} x" if self.times_floor else target,
            {True: "met", False: "MISSED", None: ""}[self.met()],
        ]

    def _spread(self, values: Sequence[float]) -> str:
        if not values:
            return ""
        spread = f" ({number(min(values))} to {number(max(values))})"
        median = f"{number(statistics.median(values))} {self.unit}".strip()
        return median + (spread if min(values) < max(values) else "")


@dataclass
class Results:
    """Everything that a run found. `latencies` holds milliseconds, by number of gates and role."""

    label: str
    setup: dict[str, str] = field(default_factory=dict)
    figures: list[Figure] = field(default_factory=list)
    latencies: dict[str, dict[str, list[float]]] = field(default_factory=dict)
    failures: list[str] = field(default_factory=list)

    def figure(self, new: Figure) -> Figure:
        """The figure of the same name and size, which is `new` if there was none."""
        for old in self.figures:
            if (old.scenario, old.name, old.gates) == (new.scenario, new.name, new.gates):
                return old
        self.figures.append(new)
        return new

    def table(self) -> str:
        """Medians, with the range of the repeats, and then any failures."""
        rows = [["FIGURE", "GATES", "MEASURED", "FLOOR", "RATIO", "TARGET", ""]]
        rows += [figure.row() for figure in self.figures]
        widths = [max(map(len, column)) for column in zip(*rows)]
        lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
        return "\n".join([*lines, *(f"FAILED {failure}" for failure in self.failures)])

    def save(self, path: Path) -> None:
        """Writes JSON, with each figure's median, ratio and verdict."""
        data = dataclasses.asdict(self)
        for entry, figure in zip(data["figures"], self.figures):
            entry |= {"median": figure.median(), "ratio": figure.ratio(), "met": figure.met()}
        path.write_text(json.dumps(data) + "\n")

    @staticmethod
    def load(path: Path) -> "Results":
        """Reads what `save` wrote."""
        data = json.loads(path.read_text())
        names = [known.name for known in dataclasses.fields(Figure)]
        figures = [Figure(**{name: entry[name] for name in names}) for entry in data["figures"]]
        return dataclasses.replace(Results(**data), figures=figures)

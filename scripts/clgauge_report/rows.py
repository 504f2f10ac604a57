"""Runs and their rows, as the rest of the report sees them."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from .formatting import figure, printable

Item = TypeVar("Item")
Key = TypeVar("Key")


@dataclass(eq=False)
class Run:
    """One result file."""

    path: str
    index: int
    context: dict[str, Any]
    rows: list[Row] = field(default_factory=list)
    left_out: list[tuple[str, str]] = field(default_factory=list)  # Row names, with reasons.
    limits: dict[str, Row] = field(default_factory=dict)  # By data path.
    label: str = ""  # What tells it from the other runs; empty if there are none.
    # Only upgrade.py sets these: how 0.1.0's report titled axes, and the values that it left out.
    axis_titles: dict[str, str] = field(default_factory=dict)
    omitted_from_titles: dict[str, str] = field(default_factory=dict)

    def fact(self, key: str) -> str:
        return printable(self.context.get(key, ""))


@dataclass(eq=False)
class Row:
    run: Run
    name: str
    operation: str
    implementation: str
    type: str
    n: int
    parameters: dict[str, str]  # The operation's axes.
    mode: dict[str, str]  # The input, timer and cache, where they are not the default.
    tuning: dict[str, str]
    failure: str = ""  # The kind of failure, in words; empty if the row was verified.
    error: str = ""
    reproduce: str = ""
    seconds: float = 0  # The median; this and the rest are those of one call.
    fastest: float = 0
    slowest: float = 0
    variation: float | None = None
    bytes: float = 0
    flops: float = 0
    data_path: str = ""
    may_fit_in_cache: bool = False

    @property
    def bandwidth(self) -> float:
        return self.bytes / self.seconds

    @property
    def limit(self) -> Row | None:
        return self.run.limits.get(self.data_path)

    def rate_text(self) -> str:
        if self.bytes:
            return f"{figure(self.bandwidth / 1e9)} GB/s{'*' if self.may_fit_in_cache else ''}"
        return f"{figure(self.flops / self.seconds / 1e9)} GFLOP/s" if self.flops else ""

    def percent_of_limit(self) -> str:
        if self.limit and self.bytes and not self.may_fit_in_cache:
            return f"{self.bandwidth / self.limit.bandwidth:.0%}"
        return ""


def timed(rows: Iterable[Row]) -> list[Row]:
    return [row for row in rows if not row.failure]


def grouped(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    groups: dict[Key, list[Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups

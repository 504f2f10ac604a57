"""Runs and their rows, as the rest of the report sees them."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from .formatting import axes_text, count, figure, percent, printable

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
    peak_bandwidth: dict[str, float] = field(default_factory=dict)  # By data path.
    peak_flops: dict[str, float] = field(default_factory=dict)  # By precision.
    launch_seconds: float = 0
    probe_error: str = ""
    label: str = ""  # What tells it from the other runs; empty if there are none.

    def fact(self, key: str) -> str:
        return printable(self.context.get(key, ""))

    def best_uncached_row(self, data_path: str) -> Row | None:
        rows = [row for row in timed(self.rows) if row.data_path == data_path and row.bytes]
        uncached = [row for row in rows if not row.may_fit_in_cache]
        return max(uncached, key=lambda row: row.bandwidth, default=None)


@dataclass(frozen=True)
class Kernel:
    name: str
    local_bytes: int
    private_bytes: int
    max_work_group: int
    registers: int | None
    spilled_bytes: int | None


@dataclass(eq=False)
class Row:
    run: Run
    name: str
    operation: str
    implementation: str
    type: str  # Empty for a case.
    shape: dict[str, int]  # The size: "n", or each of a case's axes that is a whole number.
    parameters: dict[str, str]  # The operation's other axes.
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
    bound_by: str = ""  # "memory", "link", "arithmetic" or "launch", if the run has peaks.
    share_of_limit: float | None = None
    reference_kind: str = ""
    kernels: list[Kernel] = field(default_factory=list)

    @property
    def size(self) -> tuple[int, list[tuple[str, int]]]:
        """Orders the rows from small to large, and is equal for equal shapes."""
        return math.prod(max(value, 1) for value in self.shape.values()), sorted(self.shape.items())

    def size_text(self) -> str:
        if self.type:
            return count(self.shape["n"])
        return axes_text({axis: str(value) for axis, value in self.shape.items()})

    @property
    def bandwidth(self) -> float:
        return self.bytes / self.seconds

    @property
    def flops_per_second(self) -> float:
        return self.flops / self.seconds

    @property
    def peak_bandwidth(self) -> float:
        return self.run.peak_bandwidth.get(self.data_path, 0)

    def flops_text(self) -> str:
        return f"{figure(self.flops_per_second / 1e9)} GFLOP/s" if self.flops else ""

    def bandwidth_text(self) -> str:
        star = "*" if self.may_fit_in_cache else ""
        return f"{figure(self.bandwidth / 1e9)} GB/s{star}" if self.bytes else ""

    @property
    def is_about_arithmetic(self) -> bool:
        """Whether GFLOP/s says more about it than GB/s."""
        return bool(self.flops) and (not self.bytes or self.bound_by == "arithmetic")

    def percent_of_limit(self) -> str:
        return "" if self.share_of_limit is None else percent(self.share_of_limit)

    def percent_of_bandwidth(self) -> str:
        """Beside GB/s, a share of another limit would be misread."""
        return self.percent_of_limit() if self.bound_by in ("memory", "link") else ""


def timed(rows: Iterable[Row]) -> list[Row]:
    return [row for row in rows if not row.failure]


def grouped(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    groups: dict[Key, list[Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups

"""Figures and names as text."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable

from .reading import Row, Run

BUILT_IN_ORDER = ("boost", "tuned", "kernel", "pinned", "mapped", "clblast", "cuda", "std")


def implementation_order(name: str) -> tuple[int, str]:
    return (BUILT_IN_ORDER.index(name) if name in BUILT_IN_ORDER else len(BUILT_IN_ORDER), name)


NO_BYTES = "no bytes"
PATH_TITLES = {
    "device": "Device memory",
    "link": "Between host and device",
    "host": "Host memory",
    NO_BYTES: "Operations that move no bytes",
}


def figure(value: float) -> str:
    """Three significant digits, with no exponent."""
    rounded = float(f"{value:.3g}")
    return f"{value:,.{max(0, 2 - math.floor(math.log10(rounded))) if rounded > 0 else 0}f}"


def round_figure(value: float) -> str:
    return f"{value:,.10g}"


def duration(seconds: float, digits: Callable[[float], str] = figure) -> str:
    units = (("s", 1.0), ("ms", 1e-3), ("µs", 1e-6))
    name, unit = next((item for item in units if seconds >= item[1] * 0.9995), ("ns", 1e-9))
    return f"{digits(seconds / unit)} {name}"


def count(n: int) -> str:
    """As --sizes takes it, where that is exact."""
    for suffix, shift in (("G", 30), ("M", 20), ("K", 10)):
        if n and n % (1 << shift) == 0:
            return f"{n >> shift}{suffix}"
    return f"{n:,}"


def plural(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def shortened(text: str, length: int) -> str:
    half = (length - 1) // 2
    return text if len(text) <= length else f"{text[:half]}…{text[-half:]}"


def joined(*parts: str) -> str:
    return " · ".join(filter(None, parts))


def axes_text(axes: Iterable[tuple[str, str]]) -> str:
    return " ".join(f"{axis}:{value}" for axis, value in axes)


def rate_text(row: Row) -> str:
    if row.bytes:
        return f"{figure(row.bandwidth / 1e9)} GB/s{'*' if row.may_fit_in_cache else ''}"
    return f"{figure(row.flops / row.seconds / 1e9)} GFLOP/s" if row.flops else ""


def share_text(row: Row) -> str:
    return "" if row.share_of_limit is None else f"{row.share_of_limit:.0%}"


def devices_text(runs: Iterable[Run]) -> str:
    return " and ".join(dict.fromkeys(run.fact("device") or "Unnamed device" for run in runs))

"""Figures and names as text."""

import math
from collections.abc import Callable

NO_BYTES = "no bytes"  # In place of a data path, for the operations that move none.
PATH_TITLES = {
    "device": "Device memory",
    "link": "Between host and device",
    "local": "Local memory",
    "host": "Host memory",
    NO_BYTES: "Without a rate",
}
REFERENCE_WORDS = {
    "host": "code on the host",
    "kernel": "a reference kernel",
    "same kernel": "another run of the same kernel",
    "files": "expected outputs in files",
    "command": "the output of a command",
    "recording": "a recorded run",
}


def reference_words(kind: str) -> str:
    return REFERENCE_WORDS.get(kind, kind)


def path_title(path: str) -> str:
    return PATH_TITLES.get(path, "Bandwidth")


def printable(text: object) -> str:
    """XML has no way to write control characters, nor UTF-8 to write lone surrogates."""
    return "".join(letter if letter.isprintable() else " " for letter in str(text))


def figure(value: float) -> str:
    """Three significant digits, with no exponent."""
    rounded = float(f"{value:.3g}")
    return f"{value:,.{max(0, 2 - math.floor(math.log10(rounded))) if rounded > 0 else 0}f}"


def round_figure(value: float) -> str:
    return f"{value:,.10g}"


def percent(share: float) -> str:
    return f"{share:.1%}" if share < 0.01 else f"{share:.0%}"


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


def axes_text(axes: dict[str, str]) -> str:
    return " ".join(f"{axis.removeprefix('axis:')}:{value}" for axis, value in axes.items())

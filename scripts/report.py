#!/usr/bin/env python3
"""Turns clgauge result files into one self-contained HTML page, or into SVG plots."""

# This is installed as a single file, so it has sections where a package would have modules:
# reading, arranging, wording, drawing, the page, and the command.

from __future__ import annotations

import argparse
import base64
import importlib
import io
import itertools
import json
import math
import os
import re
import statistics
import sys
import warnings
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from typing import Any, NoReturn, TypeVar

PROGRAM = "clgauge-report"
VERSION = "0.1.0"

Item = TypeVar("Item")
Key = TypeVar("Key")


class UsageError(Exception):
    """The program cannot do as asked. The message is one line that names the cause."""


def grouped(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    groups: dict[Key, list[Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def printable(text: object) -> str:
    """XML has no way to write control characters, nor UTF-8 to write lone surrogates."""
    return "".join(letter if letter.isprintable() else " " for letter in str(text))


# ---- Reading ----

SCHEMA = 1
MAX_FILE_MIB = 256
SECONDS_PER_UNIT = {"ns": 1e-9, "us": 1e-6, "ms": 1e-3, "s": 1.0}
ROW_NAME = re.compile(r"([^/]+)/([^/]+)/([^/]+)/n:([0-9]{1,20})(/.*)?")
AXIS = re.compile(r"/([^/:]+):(.*?)(?=/[^/:]+:|$)")


@dataclass(eq=False)
class Run:
    """One result file."""

    path: str
    index: int
    context: dict[str, Any]
    rows: list[Row] = field(default_factory=list)
    left_out: list[tuple[str, str]] = field(default_factory=list)
    limits: dict[str, Row] = field(default_factory=dict)
    label: str = ""  # What tells it from the other runs; empty if there are none.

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
    axes: dict[str, str]
    failure: str | None = None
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
    def share_of_limit(self) -> float | None:
        limit = self.run.limits.get(self.data_path)
        if limit is None or self.may_fit_in_cache or not self.bytes:
            return None
        return self.bandwidth / limit.bandwidth


def number_in(entry: dict[str, Any], key: str, least: float) -> float:
    value = entry.get(key)
    if isinstance(value, bool) or not isinstance(value, int | float) or not least <= value < 1e30:
        raise ValueError(f"its {key} is {json.dumps(value)[:40]}, not a positive number")
    return float(value)


def seconds_in(entry: dict[str, Any], least: float = 1e-30) -> float:
    unit = str(entry.get("time_unit"))
    if unit not in SECONDS_PER_UNIT:
        raise ValueError("its time_unit is not ns, us, ms or s")
    return number_in(entry, "real_time", least) * SECONDS_PER_UNIT[unit]


def read_times(row: Row, entries: list[dict[str, Any]]) -> None:
    repetitions = [entry for entry in entries if "aggregate_name" not in entry]
    aggregates = {str(entry.get("aggregate_name")): entry for entry in entries}
    if repetitions:
        sample = repetitions[0]
        times = [seconds_in(entry) for entry in repetitions]
        row.seconds, row.fastest, row.slowest = statistics.median(times), min(times), max(times)
        if len(times) > 1:
            row.variation = statistics.stdev(times) / statistics.fmean(times)
    elif "median" in aggregates:
        sample = aggregates["median"]
        row.seconds = row.fastest = row.slowest = seconds_in(sample)
        if {"min", "mean", "stddev"} <= aggregates.keys():
            deviation = seconds_in(aggregates["stddev"], least=0)
            row.fastest, row.slowest = seconds_in(aggregates["min"]), row.seconds + deviation
            row.variation = deviation / seconds_in(aggregates["mean"])
    else:
        raise ValueError("it has neither repetitions nor a median")
    row.bytes, row.flops = (
        number_in(sample, rate, least=0) * seconds_in(sample) if rate in sample else 0
        for rate in ("bytes_per_second", "flops_per_second")
    )
    row.data_path = printable(sample.get("data_path", ""))
    row.may_fit_in_cache = bool(sample.get("may_fit_in_cache"))


def read_row(run: Run, name: str, entries: list[dict[str, Any]]) -> Row:
    parts = ROW_NAME.fullmatch(name)
    if not parts:
        raise ValueError("its name is not clgauge's OPERATION/IMPLEMENTATION/TYPE/n:ELEMENTS")
    axes = dict(AXIS.findall(parts[5] or ""))
    row = Row(run, name, parts[1], parts[2], parts[3], int(parts[4]), axes)
    failed = next((entry for entry in entries if entry.get("error_occurred")), None)
    if failed:
        lines = str(failed.get("error_message", "")).splitlines()
        row.failure = "\n".join(map(printable, lines)) or "no cause was recorded"
        row.reproduce = printable(failed.get("reproduce", ""))
    else:
        read_times(row, entries)
    return row


def read_json(path: str) -> Any:
    with open(path, "rb") as file:
        content = file.read((MAX_FILE_MIB << 20) + 1)
    if len(content) > MAX_FILE_MIB << 20:
        raise ValueError(f"it is over the limit of {MAX_FILE_MIB} MiB")
    if not content.strip():
        raise ValueError("it is empty")
    try:
        return json.loads(content)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"it is cut short, or not JSON in Unicode ({error})") from error


def objects_in(parent: dict[str, Any], key: str) -> list[dict[str, Any]]:
    items = parent.get(key, [])
    if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
        raise ValueError(f'its "{key}" is not a list of objects')
    return items


def row_name_of(entry: dict[str, Any]) -> str:
    return printable(entry.get("run_name", entry.get("name", ""))).removesuffix("/manual_time")


def read_run(path: str, index: int) -> Run:
    document = read_json(path)
    if not isinstance(document, dict) or "benchmarks" not in document:
        raise ValueError('it has no "benchmarks"; give a file that --benchmark_out wrote')
    if not isinstance(document.get("context"), dict):
        raise ValueError('it has no "context" object')
    run = Run(printable(path), index, document["context"])
    if (schema := run.context.get("clgauge_schema", SCHEMA)) != SCHEMA:
        raise ValueError(f"its clgauge_schema is {schema!r}, and this version reads {SCHEMA}")
    for name, entries in grouped(objects_in(document, "benchmarks"), row_name_of).items():
        try:
            run.rows.append(read_row(run, name, entries))
        except ValueError as error:
            raise ValueError(f"row '{name[:200]}': {error}") from error
    if not run.rows:
        raise ValueError("it holds no rows")
    for item in objects_in(run.context, "left_out"):
        run.left_out.append((printable(item.get("name", "")), printable(item.get("reason", ""))))
    run.limits = measured_limits(run.rows)
    return run


def read_runs(paths: Sequence[str]) -> list[Run]:
    runs: list[Run] = []
    for path in paths:
        try:
            runs.append(read_run(path, len(runs)))
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", error)
            raise UsageError(f"cannot read {path}: {cause}") from error
    if len(runs) > 1:
        label_runs(runs)
    return runs


# ---- Arranging ----

HARNESS_AXES = ("input", "timer", "cache")
PLAIN_BLAS = {"incx": "1", "incy": "1", "offx": "0", "offy": "0", "off_result": "0", "queues": "1"}
BUILT_IN_ORDER = ("boost", "tuned", "kernel", "pinned", "mapped", "clblast", "cuda", "std")


def timed(rows: Iterable[Row]) -> list[Row]:
    return [row for row in rows if row.failure is None]


def quickest(rows: Iterable[Row]) -> Row:
    return min(rows, key=lambda row: row.seconds)


def at_largest_size(rows: Sequence[Row]) -> list[Row]:
    largest = max((row.n for row in rows), default=0)
    return [row for row in rows if row.n == largest]


def measured_limits(rows: Iterable[Row]) -> dict[str, Row]:
    """As in perf_suite's summary: each data path's best row that cannot have run in a cache."""
    eligible = [
        row
        for row in timed(rows)
        if row.bytes and not row.may_fit_in_cache and row.data_path in ("device", "link")
    ]
    return {
        path: max(rivals, key=lambda row: row.bandwidth)
        for path, rivals in sorted(grouped(eligible, lambda row: row.data_path).items())
    }


def label_runs(runs: Sequence[Run]) -> None:
    """Names the runs by the first fact that tells them all apart."""
    choices = [[run.fact(key) for run in runs] for key in ("device", "driver", "git_revision")]
    choices += [[Path(run.path).stem for run in runs], [run.path for run in runs]]
    numbered = [f"run {run.index + 1}" for run in runs]
    distinct = (names for names in choices if all(names) and len(set(names)) == len(runs))
    for run, label in zip(runs, next(distinct, numbered), strict=True):
        run.label = label


def implementation_order(name: str) -> tuple[int, str]:
    return (BUILT_IN_ORDER.index(name) if name in BUILT_IN_ORDER else len(BUILT_IN_ORDER), name)


def by_line(rows: Iterable[Row]) -> list[list[Row]]:
    """One group for each implementation of each run."""
    groups = grouped(rows, lambda row: (implementation_order(row.implementation), row.run.index))
    return [groups[key] for key in sorted(groups)]


@dataclass
class Panel:
    """The rows that do the same job at each size, and so share their plots."""

    operation: str
    type: str
    settings: tuple[tuple[str, str], ...]
    rows: list[Row]

    @property
    def unusual_settings(self) -> str:
        return axes_text(item for item in self.settings if item not in PLAIN_BLAS.items())

    @property
    def swept_axes(self) -> list[str]:
        """The axes on which some implementation tried several values."""
        return sorted(
            {
                axis
                for line in by_line(timed(self.rows))
                for axis in {axis for row in line for axis in row.axes}
                if len({row.axes.get(axis) for row in line}) > 1
            }
        )


def panels_of(rows: Sequence[Row]) -> list[Panel]:
    """Splits one operation's rows. An axis that only some implementations have tunes them."""
    carried = [
        {axis for row in own for axis in row.axes}
        for own in grouped(rows, lambda row: row.implementation).values()
    ]
    common = set.intersection(*carried)
    shared = common - {"wg"} if len(carried) > 1 else common & PLAIN_BLAS.keys()
    shared |= set(HARNESS_AXES)
    groups = grouped(
        rows, lambda row: (row.type, tuple(item for item in row.axes.items() if item[0] in shared))
    )
    return [Panel(rows[0].operation, *key, members) for key, members in groups.items()]


@dataclass
class Standing:
    """An operation's best row in one run, and the best of each rival at that very job."""

    panel: Panel
    best: Row
    rivals: list[Row]


def standing_in(run: Run, panels: Iterable[Panel]) -> Standing | None:
    def merit(row: Row) -> tuple[bool, bool, float]:
        is_uncached = bool(row.bytes) and not row.may_fit_in_cache
        return (row.data_path != "host", is_uncached, (row.bytes or row.flops or 1) / row.seconds)

    standings = []
    for panel in panels:
        own = [row for row in timed(panel.rows) if row.run is run]
        if own:
            on_device = [row for row in own if row.data_path != "host"]
            best = max(at_largest_size(on_device or own), key=merit)
            entrants = [quickest(line) for line in by_line(r for r in own if r.n == best.n)]
            rivals = [row for row in entrants if row.implementation != best.implementation]
            standings.append(Standing(panel, best, rivals))
    return max(standings, key=lambda standing: merit(standing.best), default=None)


class Results:
    """Everything that was read, by operation."""

    def __init__(self, runs: list[Run]) -> None:
        self.runs = runs
        self.rows = [row for run in runs for row in run.rows]
        self.failed = [row for row in self.rows if row.failure is not None]
        self.operations = {
            name: panels_of(rows)
            for name, rows in sorted(grouped(self.rows, lambda row: row.operation).items())
        }
        self.standings = [
            standing
            for panels in self.operations.values()
            for run in runs
            if (standing := standing_in(run, panels))
        ]
        self.looks = looks_of({row.implementation for row in self.rows})

    def standings_by_path(self) -> list[tuple[str, list[Standing]]]:
        """Device memory first. The operations that move no bytes have the path NO_BYTES."""
        groups = grouped(self.standings, lambda s: s.best.data_path if s.best.bytes else NO_BYTES)
        return sorted(
            groups.items(), key=lambda item: (item[0] == NO_BYTES, item[0] == "host", item[0])
        )


# ---- Wording ----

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


# ---- Drawing ----

INK, MUTED, GRID, ALARM = "#1c2330", "#5d6675", "#e4e7ec", "#c1121f"
DASHES: tuple[Any, ...] = ("-", (0, (3.5, 2)), (0, (1, 1.6)), (0, (5, 1.5, 1, 1.5)), (0, (8, 3)))
PLOT_WIDTH = 340  # In points, as are all lengths here.
LETTER_WIDTH = 5.3
Point = tuple[float, float]


@dataclass(frozen=True)
class Look:
    """The marker repeats what the colour says, for readers who cannot tell colours apart."""

    colour: str
    marker: str


BUILT_IN_LOOKS = {
    "boost": Look("#e08a00", "s"),
    "tuned": Look("#0b69c7", "o"),
    "kernel": Look("#b8529e", "^"),
    "pinned": Look("#00968a", "D"),
    "mapped": Look("#8c5a2b", "v"),
    "clblast": Look("#6a48c9", "P"),
    "cuda": Look("#4c9a14", "d"),
    "std": Look("#8a919c", "p"),
}
SPARE_COLOURS = ("#e0508a", "#17a9d6", "#a39400", "#123c69", "#e8603c", "#1f6b45", "#6d1f5f")


def looks_of(implementations: set[str]) -> dict[str, Look]:
    """A name picks its own colour, so it keeps it from one report to the next unless taken."""
    looks = {name: look for name, look in BUILT_IN_LOOKS.items() if name in implementations}
    free: list[Look] = []
    spare = [Look(*pair) for pair in zip(SPARE_COLOURS, "h<>*8Hs", strict=True)]
    for name in sorted(implementations - looks.keys()):
        free = free or spare.copy()
        start = zlib.crc32(name.encode()) % len(spare)
        looks[name] = next(look for look in spare[start:] + spare[:start] if look in free)
        free.remove(looks[name])
    return looks


def dashes_of(run: Run) -> Any:
    return DASHES[run.index % len(DASHES)]


class Canvas:
    """A matplotlib figure, measured in points from its top left corner.

    It has no Axes: their ticks and legends cost several times as much as all that is drawn here,
    and a report has hundreds of plots.
    """

    def __init__(self, width: float, height: float) -> None:
        from matplotlib.figure import Figure
        from matplotlib.transforms import Affine2D

        self.width, self.height = width, height
        self.figure = Figure(figsize=(width / 72, height / 72), dpi=72)
        self.transform = Affine2D().scale(1, -1).translate(0, height).frozen()

    def line(self, points: Iterable[Point], colour: str, width: float = 1.5, **style: Any) -> None:
        from matplotlib.lines import Line2D

        xs, ys = zip(*points, strict=True)
        self.figure.add_artist(
            Line2D(xs, ys, color=colour, linewidth=width, transform=self.transform, **style)
        )

    def strokes(self, ends: Iterable[tuple[Point, Point]], colour: str, width: float) -> None:
        gap = (math.nan, math.nan)
        points = [point for pair in ends for point in (*pair, gap)]
        self.line(points or [gap], colour, width, solid_capstyle="butt", zorder=1)

    def curve(self, points: Iterable[Point], look: Look, dashes: Any = "-") -> None:
        fill = look.colour if dashes == "-" else "white"
        self.line(points, look.colour, linestyle=dashes, marker=look.marker, ms=4, mfc=fill)

    def band(self, outline: Sequence[Point], colour: str) -> None:
        from matplotlib.patches import Polygon

        self.figure.add_artist(
            Polygon(outline, facecolor=colour, alpha=0.14, linewidth=0, transform=self.transform)
        )

    def text(
        self, at: Point, text: str, colour: str = MUTED, size: float = 9, **style: Any
    ) -> None:
        plain = text.replace("$", r"\$")  # Or matplotlib would read it as mathematics.
        self.figure.text(*at, plain, color=colour, size=size, transform=self.transform, **style)

    def svg(self) -> str:
        from matplotlib import rc_context

        text = io.StringIO()
        metadata = dict.fromkeys(("Creator", "Date", "Format", "Type"))
        with (
            rc_context({"svg.fonttype": "none", "svg.hashsalt": PROGRAM}),
            warnings.catch_warnings(),
        ):
            warnings.simplefilter("ignore")  # Glyphs that it lacks are the viewer's to draw.
            self.figure.savefig(text, format="svg", metadata=metadata)
        return text.getvalue()[text.getvalue().index("<svg") :]


class Legend:
    """Entries that flow into lines."""

    def __init__(self, width: float, looks: dict[str, Look], rows: Sequence[Row]) -> None:
        names = sorted({row.implementation for row in timed(rows)}, key=implementation_order)
        entries = [(name, looks[name], "-") for name in names]
        runs = [run for run in dict.fromkeys(row.run for row in rows) if run.label]
        entries += [(run.label, Look(INK, ""), dashes_of(run)) for run in runs]
        if any(row.failure is not None for row in rows):
            entries.append(("failed", Look(ALARM, "x"), "none"))
        self.entries = []
        x, self.height = 10.0, 13.0
        for name, look, dashes in entries:
            label = shortened(name, 50)
            length = 32 + LETTER_WIDTH * len(label)
            if x + length > width and x > 10:
                x, self.height = 10, self.height + 13
            self.entries.append((x, self.height, label, look, dashes))
            x += length

    def draw(self, canvas: Canvas) -> None:
        for x, baseline, label, look, dashes in self.entries:
            y = canvas.height - self.height - 6 + baseline
            points = [(x + step, y - 3) for step in (0, 10, 20)]
            canvas.line(points, look.colour, ls=dashes, marker=look.marker, markevery=[1], ms=4)
            canvas.text((x + 24, y), label, INK)


@dataclass
class Scale:
    """Maps values to the range 0 to 1."""

    low: float
    high: float
    ticks: list[tuple[float, str]]
    is_logarithmic: bool = False

    def place(self, value: float) -> float:
        warp = math.log if self.is_logarithmic else float
        span = warp(self.high) - warp(self.low)
        return (warp(value) - warp(self.low)) / span if span else 0.5


def rate_scale(values: Sequence[float]) -> Scale:
    top = max(values) * 1.08 or 1
    decade = 10.0 ** math.floor(math.log10(top / 5))
    step = next(decade * factor for factor in (1, 2, 5, 10) if decade * factor * 6 > top)
    ticks = [step * index for index in range(int(top / step) + 1)]
    return Scale(0, top, [(tick, round_figure(tick)) for tick in ticks])


def time_scale(values: Sequence[float]) -> Scale:
    low, high = min(values) / 1.6, max(values) * 1.6
    decades = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    factors = (1, 2, 5) if high / low < 150 else (1,)
    ticks = [factor * 10.0**decade for decade in decades for factor in factors]
    ticks = [tick for tick in ticks if low <= tick <= high]
    labelled = [(tick, duration(tick, round_figure)) for tick in ticks[:: len(ticks) // 9 + 1]]
    return Scale(low, high, labelled, is_logarithmic=True)


@dataclass(frozen=True)
class Measure:
    name: str
    unit: str
    at: Callable[[Row, float], float]  # The row's value, had a call taken that many seconds.
    scale: Callable[[Sequence[float]], Scale]


BANDWIDTH = Measure("bandwidth", "GB/s", lambda row, seconds: row.bytes / seconds / 1e9, rate_scale)
FLOPS = Measure("flops", "GFLOP/s", lambda row, seconds: row.flops / seconds / 1e9, rate_scale)
TIME = Measure("time", "Time per call", lambda row, seconds: seconds, time_scale)


@dataclass
class Plot:
    name: str
    description: str
    svg: str


@dataclass
class Abscissa:
    name: str
    title: str
    scale: Scale
    at: Callable[[Row], float]


def size_abscissa(rows: Sequence[Row]) -> Abscissa:
    ticks = [(float(max(n, 1)), count(n)) for n in sorted({row.n for row in rows})]
    scale = Scale(ticks[0][0], ticks[-1][0], ticks, is_logarithmic=True)
    return Abscissa("size", "elements", scale, lambda row: max(row.n, 1))


def sweep_abscissa(rows: Sequence[Row], axis: str) -> Abscissa:
    def value_of(row: Row) -> str:
        return row.axes.get(axis, "default")

    def natural_order(value: str) -> tuple[int, str]:
        return (len(value) if value.isdigit() else 0, value)

    values = sorted({value_of(row) for row in rows}, key=natural_order)
    ticks = [(float(index), shortened(value, 15)) for index, value in enumerate(values)]
    title = f"{'work-group size' if axis == 'wg' else axis}, at {count(rows[0].n)} elements"
    scale = Scale(0, len(values) - 1, ticks)
    return Abscissa(axis, title, scale, lambda row: values.index(value_of(row)))


class LinePlot:
    """One line for each implementation and run, through the fastest row at each place."""

    LEFT, RIGHT, TOP, BOTTOM = 46, PLOT_WIDTH - 10, 42, 196

    def __init__(self, rows: Sequence[Row], across: Abscissa, measure: Measure) -> None:
        self.rows, self.across, self.measure = rows, across, measure
        self.lines = [
            [quickest(rivals) for _, rivals in sorted(grouped(line, across.at).items())]
            for line in by_line(timed(rows))
        ]
        shown = [row for line in self.lines for row in line]
        limits = (row.run.limits.get(row.data_path) for row in shown if measure is BANDWIDTH)
        self.limits = [limit for limit in dict.fromkeys(limits) if limit]
        values = [measure.at(row, end) for row in shown for end in (row.fastest, row.slowest)]
        self.scale = measure.scale(values + [limit.bandwidth / 1e9 for limit in self.limits])

    def x(self, value: float) -> float:
        return self.LEFT + 16 + (self.RIGHT - self.LEFT - 32) * self.across.scale.place(value)

    def y(self, value: float) -> float:
        return self.BOTTOM - (self.BOTTOM - self.TOP) * self.scale.place(value)

    def point(self, row: Row, seconds: float) -> Point:
        return self.x(self.across.at(row)), self.y(self.measure.at(row, seconds))

    def draw_cache_zone(self, canvas: Canvas) -> None:
        places = {
            is_cached: [self.x(self.across.at(row)) for row in rows]
            for is_cached, rows in grouped(timed(self.rows), lambda r: r.may_fit_in_cache).items()
        }
        if self.measure is not BANDWIDTH or True not in places:
            return
        last = max(places[True])
        beyond = [x for x in places.get(False, []) if x > last]
        edge = (last + min(beyond)) / 2 if beyond else self.RIGHT
        middle = (self.TOP + self.BOTTOM) / 2
        canvas.strokes([((self.LEFT, middle), (edge, middle))], "#f5f6f8", self.BOTTOM - self.TOP)
        canvas.text((self.RIGHT, self.TOP - 10), "shaded: may fit in cache", size=8, ha="right")

    def draw_axes(self, canvas: Canvas) -> None:
        grid = []
        for value, label in self.scale.ticks:
            grid.append(((self.LEFT, self.y(value)), (self.RIGHT, self.y(value))))
            canvas.text((self.LEFT - 5, self.y(value) + 3), label, ha="right")
        canvas.strokes(grid, GRID, 0.7)
        marks: list[tuple[Point, Point]] = [((self.LEFT, self.BOTTOM), (self.RIGHT, self.BOTTOM))]
        free_up_to = math.inf
        for value, label in reversed(self.across.scale.ticks):
            x, half = self.x(value), LETTER_WIDTH * len(label) / 2
            marks.append(((x, self.BOTTOM), (x, self.BOTTOM + 3)))
            x = min(x, PLOT_WIDTH - half - 2)
            if x + half + 6 < free_up_to:
                canvas.text((x, self.BOTTOM + 14), label, ha="center")
                free_up_to = x - half
        canvas.strokes(marks, MUTED, 0.7)
        middle = (self.LEFT + self.RIGHT) / 2
        canvas.text((middle, self.BOTTOM + 27), shortened(self.across.title, 54), ha="center")
        canvas.text((10, self.TOP - 10), self.measure.unit)

    def draw_limits(self, canvas: Canvas) -> None:
        free_from = -math.inf
        for limit in sorted(self.limits, key=lambda limit: -limit.bandwidth):
            y = self.y(limit.bandwidth / 1e9)
            canvas.line([(self.LEFT, y), (self.RIGHT, y)], INK, 0.7, ls=dashes_of(limit.run))
            if y > free_from:
                label = f"limit {figure(limit.bandwidth / 1e9)}"
                canvas.text((self.LEFT + 3, y - 3), label, INK, size=8)
                free_from = y + 10

    def draw_line(self, canvas: Canvas, line: list[Row], look: Look) -> None:
        fastest = [self.point(row, row.fastest) for row in line]
        slowest = [self.point(row, row.slowest) for row in line]
        if len(line) > 1:
            canvas.band(fastest + slowest[::-1], look.colour)
        else:
            canvas.strokes([(fastest[0], slowest[0])], look.colour, 1)
        canvas.curve([self.point(row, row.seconds) for row in line], look, dashes_of(line[0].run))

    def svg(self, title: str, looks: dict[str, Look]) -> str:
        legend = Legend(PLOT_WIDTH, looks, self.rows)
        canvas = Canvas(PLOT_WIDTH, self.BOTTOM + 36 + legend.height)
        canvas.text((10, 16), shortened(title, 54), INK, size=10, weight="bold")
        self.draw_cache_zone(canvas)
        self.draw_axes(canvas)
        self.draw_limits(canvas)
        for line in self.lines:
            self.draw_line(canvas, line, looks[line[0].implementation])
        if failed := [row for row in self.rows if row.failure is not None]:
            crosses = [(self.x(self.across.at(row)), self.BOTTOM) for row in failed]
            canvas.line(crosses, ALARM, linestyle="none", marker="x", ms=7, mew=1.8)
        legend.draw(canvas)
        return canvas.svg()


def plots_of(panel: Panel, looks: dict[str, Look]) -> Iterator[Plot]:
    rows = timed(panel.rows)
    if not rows:
        return
    measures = [TIME]
    if any(row.bytes for row in rows):
        measures.insert(0, BANDWIDTH)
    elif any(row.flops for row in rows):
        measures.insert(0, FLOPS)
    views = [(panel.rows, size_abscissa(panel.rows), measure) for measure in measures]
    for axis in panel.swept_axes:
        swept = {row.implementation for row in rows if axis in row.axes}
        candidates = [row for row in panel.rows if row.implementation in swept]
        largest = max(row.n for row in timed(candidates))
        sweep = [row for row in candidates if row.n == largest]
        views.append((sweep, sweep_abscissa(sweep, axis), measures[0]))
    job = joined(panel.operation, panel.type, axes_text(panel.settings))
    title = joined(panel.operation, panel.type, panel.unusual_settings)
    for shown, across, measure in views:
        yield Plot(
            f"{title} {measure.name}{'' if across.name == 'size' else ' by ' + across.name}",
            f"{job}: {measure.name} against {across.title}",
            LinePlot(shown, across, measure).svg(title, looks),
        )


def widest_rate(standings: Sequence[Standing], path: str) -> float:
    """What a full bar stands for."""
    rows = [row for standing in standings for row in (standing.best, *standing.rivals)]
    rows += [limit for standing in standings if (limit := standing.best.run.limits.get(path))]
    return max(row.bandwidth for row in rows)


def overview_plot(results: Results, path: str, standings: Sequence[Standing]) -> Plot:
    """The page's opening bars, as a picture that stands alone."""
    width, left, right, top, pitch = 620, 190, 500, 52, 15
    widest = widest_rate(standings, path)
    shown = [row for standing in standings for row in (standing.best, *standing.rivals)]
    legend = Legend(width, results.looks, shown)
    canvas = Canvas(width, top + pitch * len(standings) + legend.height + 8)
    title = f"{PATH_TITLES.get(path, 'Bandwidth')}: {devices_text(results.runs)}"
    canvas.text((10, 18), shortened(title, 90), INK, size=11, weight="bold")
    note = "Bar: the best implementation at the largest size. Marks: the others. Line: the limit."
    is_starred = any(standing.best.may_fit_in_cache for standing in standings)
    canvas.text((10, 33), f"{note} * May fit in cache." if is_starred else note)

    def x(row: Row) -> float:
        return left + (right - left) * row.bandwidth / widest

    for index, standing in enumerate(standings):
        best, y = standing.best, top + pitch * index
        name = joined(best.operation, best.run.label or best.type)
        canvas.text((left - 8, y + 3), shortened(name, 34), INK, ha="right")
        canvas.strokes([((left, y), (right, y))], "#f0f2f5", 9)
        canvas.strokes([((left, y), (x(best), y))], results.looks[best.implementation].colour, 9)
        if limit := best.run.limits.get(path):
            canvas.strokes([((x(limit), y - pitch / 2), (x(limit), y + pitch / 2))], INK, 1)
        for rival in standing.rivals:
            look = results.looks[rival.implementation]
            canvas.line(
                [(x(rival), y)], look.colour, marker=look.marker, ms=7, mec="white", mew=0.8
            )
        canvas.text((right + 76, y + 3), rate_text(best), INK, ha="right")
        canvas.text((width - 10, y + 3), share_text(best), ha="right")
    legend.draw(canvas)
    return Plot(f"overview {path}", title, canvas.svg())


# ---- The page ----

STYLE = (
    f"""
:root {{ color-scheme: light; --ink: {INK}; --muted: {MUTED}; --rule: {GRID}; --alarm: {ALARM} }}
"""
    """* { box-sizing: border-box }
body { margin: 0 auto; padding: 24px clamp(12px, 3vw, 32px) 64px; max-width: 1180px;
  font: 15px/1.45 system-ui, sans-serif; color: var(--ink); background: #fff;
  overflow-wrap: anywhere; font-variant-numeric: tabular-nums }
h1 { margin: 0 0 12px; font-size: clamp(22px, 4vw, 32px); line-height: 1.2 }
h2 { margin: 32px 0 8px; font-size: 21px }
h3 { margin: 20px 0 2px; font-size: 16px }
p { margin: 4px 0 8px }
a { color: inherit; text-decoration-color: #b6bcc7; text-underline-offset: 3px }
a:hover { color: #0b69c7 }
code, pre { font: 13px/1.4 ui-monospace, monospace; white-space: pre-wrap; margin: 4px 0 }
small, .note, dt, summary { color: var(--muted); font-size: 13px; font-weight: 400 }
summary { cursor: pointer; padding: 6px 0 }
.run { margin: 8px 0; padding: 4px 14px; border-radius: 8px; background: #f5f6f8 }
.run > summary { color: var(--ink); font-size: 14px }
dl { display: flex; flex-wrap: wrap; gap: 4px 24px; margin: 0 0 8px }
dd { margin: 0; font-size: 14px }
.verdict { margin: 12px 0 4px; padding: 10px 14px; border-radius: 8px; background: #e9f6ec;
  color: #14602c }
.verdict.bad { background: #fdeeee; color: var(--ink) }
.bad > strong, .failed { color: var(--alarm) }
.failure { margin-top: 8px; padding-top: 8px; border-top: 1px solid #f3cfd1 }
.key { display: inline-block; margin-right: 14px; white-space: nowrap }
.key i { display: inline-block; width: 10px; height: 10px; margin-right: 5px; border-radius: 50% }
.standing { display: grid; grid-template-columns: 190px 250px 1fr 180px; gap: 0 14px;
  align-items: center; padding: 4px 0; border-top: 1px solid var(--rule) }
.standing.more { border-top: 0; padding-top: 0 }
.standing.more > a { visibility: hidden }
.standing > a { font-weight: 600 }
.value { text-align: right; white-space: nowrap }
.value b { display: inline-block; width: 54px }
.track { position: relative; height: 12px; border-radius: 2px; background: #f0f2f5 }
.track > * { position: absolute; height: 100% }
.bar { border-radius: 2px }
.bar.cached { opacity: .5 }
.limit { top: -4px; height: 20px; border-left: 2px solid var(--ink); margin-left: -1px }
.rival { width: 12px; margin-left: -6px; border: 1.5px solid #fff; border-radius: 50% }
section { margin-top: 32px; border-top: 2px solid var(--ink) }
section h2 { display: flex; justify-content: space-between; align-items: baseline; gap: 12px;
  margin: 10px 0 0 }
section h2 a { white-space: nowrap }
.plots { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(100%, 420px), 1fr));
  gap: 8px 24px; align-items: start; margin-top: 12px }
.plots img { width: 100%; max-width: 560px }
.scroll { overflow-x: auto }
table { border-collapse: collapse; font-size: 13px; white-space: nowrap }
th, td { padding: 3px 10px; border-top: 1px solid var(--rule); text-align: right }
th:first-child, td:first-child { padding-left: 0; text-align: left }
td.failed { text-align: left }
@media (min-width: 1100px) { .plots.three { grid-template-columns: repeat(3, 1fr); gap: 8px } }
@media (max-width: 860px) {
  .standing { grid-template-columns: 1fr auto; grid-template-areas: "a v" "s s" "t t";
    padding: 6px 0 10px }
  .standing > a { grid-area: a }
  .standing > small { grid-area: s; margin-bottom: 4px }
  .standing.more { grid-template-areas: "s v" "t t" }
  .standing.more > a, .value b:empty, .standing > div:empty { display: none }
  .value { grid-area: v }
  .track { grid-area: t }
}
@media print { * { print-color-adjust: exact } .plots, .standing { break-inside: avoid } }
"""
)
MAX_OPEN_FAILURES = 5
RUN_FACTS = {
    "device": "Device",
    "opencl_version": "OpenCL",
    "host_name": "Host",
    "timer": "Timer",
    "cache": "Cache",
    "git_revision": "Revision",
    "seed": "Seed",
    "date": "Date",
}


class Html(str):
    """Markup. Any other string is text, and `tag` escapes it."""


def tag(name: str, /, *children: str, **attributes: str) -> Html:
    opening = name + "".join(
        f' {key.rstrip("_")}="{escape(value)}"' for key, value in attributes.items()
    )
    content = "".join(child if isinstance(child, Html) else escape(child) for child in children)
    return Html(f"<{opening}>" if name in ("img", "meta") else f"<{opening}>{content}</{name}>")


def folded(summary: str, *children: str) -> Html:
    return tag("details", tag("summary", summary), *children)


def table(head: Sequence[str], lines: Iterable[Html]) -> Html:
    header = tag("tr", *(tag("th", title) for title in head))
    return tag("div", tag("table", header, *lines), class_="scroll")


def anchor_of(operation: str) -> str:
    return "op-" + re.sub(r"[^A-Za-z0-9_]", lambda match: f"-{ord(match[0]):x}-", operation)


def link_to(operation: str, text: str) -> Html:
    return tag("a", text, href="#" + anchor_of(operation))


def run_html(run: Run) -> Html:
    facts = {title: run.fact(key) for key, title in RUN_FACTS.items()}
    facts["Libraries"] = ", ".join(
        f"{printable(key).removesuffix('_version')} {run.fact(key)}"
        for key in sorted(run.context)
        if key.endswith("_version") and key not in ("opencl_version", "json_schema_version")
    )
    facts["File"] = Path(run.path).name
    items = (tag("div", tag("dt", key), tag("dd", text)) for key, text in facts.items() if text)
    driver = run.fact("driver") and f"driver {run.fact('driver')}"
    brief = joined(run.fact("platform"), driver, run.fact("date")[:10]) or facts["File"]
    summary = tag("summary", tag("b", run.label), " ", brief)
    return tag("details", summary, tag("dl", *items), class_="run")


def failure_html(row: Row) -> Html:
    parts = [tag("b", link_to(row.operation, row.name)), " ", tag("small", row.run.label)]
    parts.append(tag("pre", row.failure or ""))
    if row.reproduce:
        command = f"{row.run.fact('executable')} {row.reproduce}"
        parts.append(tag("pre", f"Reproduce: {command}", class_="note"))
    return tag("div", *parts, class_="failure")


def verdict_html(results: Results) -> Iterator[Html]:
    total = plural(len(results.rows), "row")
    if results.failed:
        failures = [failure_html(row) for row in results.failed]
        shown, rest = failures[:MAX_OPEN_FAILURES], failures[MAX_OPEN_FAILURES:]
        shown += [folded(f"{len(rest):,} more", *rest)] if rest else []
        headline = tag("strong", f"{len(failures):,} of {total} failed")
        yield tag("div", headline, *shown, class_="verdict bad")
    else:
        yield tag("div", tag("strong", f"{total} verified, none failed"), class_="verdict")
    left_out = [
        (joined(name, run.label), why) for run in results.runs for name, why in run.left_out
    ]
    if left_out:
        reasons = (
            tag(
                "div", tag("p", why), tag("pre", "\n".join(name for name, _ in rows), class_="note")
            )
            for why, rows in grouped(left_out, lambda item: item[1]).items()
        )
        yield folded(f"{plural(len(left_out), 'row')} left out", *reasons)


def track_html(standing: Standing, widest: float, looks: dict[str, Look]) -> Html:
    def mark(row: Row, kind: str, edge: str) -> Html:
        colour = "" if kind == "limit" else f";background:{looks[row.implementation].colour}"
        title = f"{'limit' if kind == 'limit' else row.implementation}: {rate_text(row)}"
        style = f"{edge}:{row.bandwidth / widest:.2%}{colour}"
        return tag("span", class_=kind, style=style, title=title)

    best = standing.best
    marks = [mark(best, "bar cached" if best.may_fit_in_cache else "bar", "width")]
    if limit := best.run.limits.get(best.data_path):
        marks.append(mark(limit, "limit", "left"))
    marks += [mark(rival, "rival", "left") for rival in standing.rivals]
    return tag("div", *marks, class_="track")


def limit_html(run: Run, path: str) -> Html:
    prefix = f"{run.label}: " if run.label else ""
    if limit := run.limits.get(path):
        return tag("p", prefix, "Measured limit ", tag("b", rate_text(limit)), ", by ", limit.name)
    advice = "No limit was measured, since every row may fit in cache. --sizes=64M gives one."
    return tag("p", prefix, advice)


def overview_html(results: Results) -> Iterator[Html]:
    yield tag("h2", "Best of each operation", id="overview")
    yield tag(
        "p",
        "Each bar is the device's fastest implementation at the largest size; dots are the others. "
        "The black line is the measured limit: the best rate of any row too large for a cache. "
        "* marks data that may fit in cache, whose rate need not be memory bandwidth.",
        class_="note",
    )
    keys = (
        tag("span", tag("i", style=f"background:{look.colour}"), name, class_="key")
        for name, look in results.looks.items()
    )
    yield tag("p", *(part for key in keys for part in (key, " ")))
    for path, standings in results.standings_by_path():
        yield tag("h3", PATH_TITLES.get(path, "Bandwidth"))
        if path in ("device", "link"):
            runs = dict.fromkeys(standing.best.run for standing in standings)
            yield from (limit_html(run, path) for run in runs)
        widest = widest_rate(standings, path)
        previous = None
        for standing in standings:
            best = standing.best
            settings = standing.panel.unusual_settings
            job = joined(best.run.label, best.implementation, best.type, count(best.n), settings)
            failures = sum(
                r.operation == best.operation and r.run is best.run for r in results.failed
            )
            warning = tag("b", f" · {failures:,} failed" if failures else "", class_="failed")
            value = rate_text(best) or duration(best.seconds)
            yield tag(
                "div",
                link_to(best.operation, best.operation),
                tag("small", job, warning, title=best.name),
                track_html(standing, widest, results.looks) if best.bytes else tag("div"),
                tag("span", value, " ", tag("b", share_text(best)), class_="value"),
                class_="standing more" if best.operation == previous else "standing",
            )
            previous = best.operation


def figures_html(panel: Panel) -> Html:
    def line(row: Row) -> Html:
        own_axes = axes_text(item for item in row.axes.items() if item not in panel.settings)
        cells = [tag("td", joined(row.implementation, own_axes, row.run.label))]
        cells.append(tag("td", count(row.n)))
        if row.failure is not None:
            return tag("tr", *cells, tag("td", "failed", colspan="4", class_="failed"))
        spread = "" if row.variation is None else f"{row.variation:.1%}"
        figures = (duration(row.seconds), spread, rate_text(row), share_text(row))
        return tag("tr", *cells, *(tag("td", text) for text in figures))

    rows = sorted(panel.rows, key=lambda row: (row.n, implementation_order(row.implementation)))
    head = ("Implementation", "Elements", "Median", "Spread", "Rate", "Of limit")
    title = f"Figures for {joined(panel.type, panel.unusual_settings)}"
    return folded(title, table(head, map(line, rows)))


def image_html(plot: Plot) -> Html:
    source = "data:image/svg+xml;base64," + base64.b64encode(plot.svg.encode()).decode()
    return tag("img", alt=plot.description, src=source)


def operation_html(name: str, panels: Sequence[Panel], plots: Sequence[list[Plot]]) -> Html:
    parts = [tag("h2", name, tag("a", "↑ overview", href="#overview", class_="note"))]
    for panel, own_plots in zip(panels, plots, strict=True):
        kind = "plots three" if len(own_plots) == 3 else "plots"
        parts.append(tag("div", *map(image_html, own_plots), class_=kind))
        for row in panel.rows:
            if row.failure is not None:
                parts.append(
                    tag("p", "Failed: ", joined(row.name, row.run.label), class_="failed note")
                )
        if own_plots and (swept := panel.swept_axes):
            note = f"Against size, each point is the fastest {' and '.join(swept)} that was tried."
            parts.append(tag("p", note, class_="note"))
        parts.append(figures_html(panel))
    return tag("section", *parts, id=anchor_of(name))


def page_html(results: Results, plots: dict[str, list[list[Plot]]]) -> str:
    title = devices_text(results.runs)
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", f"clgauge: {title}"),
        tag("style", Html(STYLE)),
    )
    reading = (
        "In the plots, lines join the medians of the repetitions, and bands span the fastest to "
        "the slowest. 1K is 1,024 elements, and 1 GB/s is 10⁹ bytes a second."
    )
    body = tag(
        "body",
        tag("p", "clgauge report", class_="note"),
        tag("h1", title),
        *map(run_html, results.runs),
        *verdict_html(results),
        *(overview_html(results) if results.standings else ()),
        tag("p", reading, class_="note", style="margin-top:24px") if results.standings else "",
        *(operation_html(name, panels, plots[name]) for name, panels in results.operations.items()),
    )
    return f"<!doctype html>\n{tag('html', head, body, lang='en')}\n"


# ---- The command ----

SYSTEM_PYTHON = "/usr/bin/python3"


def require_matplotlib() -> None:
    """The distribution's matplotlib belongs to its own Python, which may not be first on PATH."""
    os.environ.pop("MPLBACKEND", None)  # Notebooks set one that other interpreters lack.
    try:
        importlib.import_module("matplotlib").rcdefaults()
    except ImportError as error:
        if sys.executable != SYSTEM_PYTHON and os.access(SYSTEM_PYTHON, os.X_OK):
            os.execv(SYSTEM_PYTHON, [SYSTEM_PYTHON, *sys.argv])
        raise UsageError(
            f"matplotlib is needed ({error}); install python3-matplotlib, or pip install matplotlib"
        ) from error


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}; see --help")


def parse_arguments() -> argparse.Namespace:
    parser = Parser(prog=PROGRAM, description=__doc__)
    parser.add_argument(
        "results",
        nargs="+",
        metavar="RESULTS.json",
        help="written by --benchmark_out or saved by perf_gate run; several overlay",
    )
    parser.add_argument(
        "-o", "--output", metavar="FILE", help="the page (report.html, unless --svg is given)"
    )
    parser.add_argument("--svg", metavar="DIR", help="write each plot as a file in this folder")
    parser.add_argument("--version", action="version", version=f"{PROGRAM} {VERSION}")
    arguments = parser.parse_intermixed_args()
    if "" in (arguments.output, arguments.svg):
        parser.error("an output's name is empty")
    if arguments.output is None and arguments.svg is None:
        arguments.output = "report.html"
    return arguments


def refuse_to_overwrite_results(output: Path, results: Sequence[str]) -> None:
    """`-o *.json` is an easy slip."""
    if output.suffix.lower() == ".json" or (output.exists() and any(map(output.samefile, results))):
        raise UsageError(f"will not write the page over {output}, which names a result file")


def write_plots(folder: Path, plots: Iterable[Plot]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    by_stem = grouped(plots, lambda plot: "-".join(re.findall(r"\w+", plot.name, re.ASCII))[:200])
    for stem, namesakes in by_stem.items():
        for number, plot in enumerate(namesakes, start=1):
            name = f"{stem}.svg" if number == 1 else f"{stem}.{number}.svg"
            (folder / name).write_text(plot.svg, encoding="utf-8")


def report(arguments: argparse.Namespace) -> None:
    require_matplotlib()
    results = Results(read_runs(arguments.results))
    if arguments.output:
        refuse_to_overwrite_results(Path(arguments.output).expanduser(), arguments.results)
    plots = {
        name: [list(plots_of(panel, results.looks)) for panel in panels]
        for name, panels in results.operations.items()
    }
    if arguments.output:
        Path(arguments.output).expanduser().write_text(page_html(results, plots), encoding="utf-8")
    if arguments.svg:
        overviews = [
            overview_plot(results, path, standings)
            for path, standings in results.standings_by_path()
            if path != NO_BYTES
        ]
        all_plots = itertools.chain(overviews, *itertools.chain(*plots.values()))
        write_plots(Path(arguments.svg).expanduser(), all_plots)


def main() -> int:
    try:
        report(parse_arguments())
        return 0
    except UsageError as error:
        message = str(error)
    except OSError as error:
        message = f"cannot write {error.filename or 'the report'}: {error.strerror}"
    except KeyboardInterrupt:
        return 130
    print(f"{PROGRAM}: {printable(message)}", file=sys.stderr)
    return 2


if __name__ == "__main__":
    sys.exit(main())

"""Reads result files."""

from __future__ import annotations

import json
import re
import statistics
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from .basics import grouped, printable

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


def timed(rows: Iterable[Row]) -> list[Row]:
    return [row for row in rows if row.failure is None]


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

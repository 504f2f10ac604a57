"""Reads result files."""

import json
import statistics
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from .formatting import printable
from .rows import Kernel, Row, Run, grouped
from .upgrade import upgrade_entries

SCHEMA = 1
MAX_FILE_MIB = 256
SECONDS_PER_UNIT = {"ns": 1e-9, "us": 1e-6, "ms": 1e-3, "s": 1.0}
DEFAULT_MODE = {"input": "random", "timer": "wall", "cache": "warm"}
Json = dict[str, Any]


class BadFile(ValueError):
    """The message is one line that names the file and the cause."""


@contextmanager
def reading(path: str) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError) as error:
        raise BadFile(f"cannot read {path}: {getattr(error, 'strerror', error)}") from error


def texts_in(parent: Json, key: str) -> dict[str, str]:
    if not isinstance(parent.get(key, {}), dict):
        raise ValueError(f'its "{key}" is not an object')
    return {printable(name): printable(value) for name, value in parent.get(key, {}).items()}


def number_in(entry: Json, key: str, least: float) -> float:
    value = entry.get(key)
    if isinstance(value, bool) or not isinstance(value, int | float) or not least <= value < 1e30:
        raise ValueError(f"its {key} is {json.dumps(value)[:40]}, not a positive number")
    return float(value)


def seconds_in(entry: Json, least: float = 1e-30) -> float:
    unit = str(entry.get("time_unit"))
    if unit not in SECONDS_PER_UNIT:
        raise ValueError("its time_unit is not ns, us, ms or s")
    return number_in(entry, "real_time", least) * SECONDS_PER_UNIT[unit]


def read_times(row: Row, entries: list[Json]) -> None:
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
    if row.run.peak_bandwidth:
        row.bound_by = printable(sample.get("bound_by", ""))
        if "share_of_limit" in sample:
            row.share_of_limit = number_in(sample, "share_of_limit", least=0)


def read_kernel(item: Json) -> Kernel:
    local, private, work_group = (
        int(number_in(item, key, least=0))
        for key in ("local_bytes", "private_bytes", "max_work_group")
    )
    registers, spills = (
        int(number_in(item, key, least=0)) if key in item else None
        for key in ("registers", "spilled_bytes")
    )
    return Kernel(printable(item.get("name", "")), local, private, work_group, registers, spills)


def shape_in(parameters: Json) -> dict[str, int]:
    if "type" in parameters:
        return {"n": int(number_in(parameters, "n", least=0))}
    return {
        printable(axis): value
        for axis, value in parameters.items()
        if type(value) is int and abs(value) < 1 << 64 and axis not in DEFAULT_MODE
    }


def read_row(run: Run, name: str, entries: list[Json]) -> Row:
    first = entries[0]
    parameters = texts_in(first, "parameters")
    if not {"operation", "implementation", "parameters"} <= first.keys():
        raise ValueError("it is not clgauge's, since it has no operation, implementation or type")
    shape = shape_in(first["parameters"])
    parameters = {axis: value for axis, value in parameters.items() if axis not in shape}
    element_type = parameters.pop("type", "")
    mode = {key: parameters.pop(key, run.fact(key)) for key in DEFAULT_MODE}
    mode = {key: value for key, value in mode.items() if value not in ("", DEFAULT_MODE[key])}
    names = printable(first["operation"]), printable(first["implementation"])
    tuning = texts_in(first, "tuning")
    if first.get("reference_kind") == "recording":  # A work-group size of 0 means none.
        tuning = {axis: value for axis, value in tuning.items() if value != "0"}
    row = Row(run, name, *names, element_type, shape, parameters, mode, tuning)
    row.reference_kind = printable(first.get("reference_kind", ""))
    # In a file of 0.1.0, a counter may have this name.
    if isinstance(first.get("kernel_info"), list):
        row.kernels = [read_kernel(item) for item in objects_in(first, "kernel_info")]
    if failed := next((entry for entry in entries if entry.get("error_occurred")), None):
        kind = printable(failed.get("failure") or "failed")
        row.failure = "wrong result" if kind == "wrong" else kind.replace("_", " ")
        lines = str(failed.get("error_message", "")).splitlines()
        row.error = "\n".join(map(printable, lines)) or "no cause was recorded"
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


def objects_in(parent: Json, key: str) -> list[Json]:
    items = parent.get(key, [])
    if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
        raise ValueError(f'its "{key}" is not a list of objects')
    return items


def row_name_of(entry: Json) -> str:
    return printable(entry.get("run_name", entry.get("name", ""))).removesuffix("/manual_time")


def read_peaks(run: Run) -> None:
    peaks = run.context.get("peaks")
    if not isinstance(peaks, dict):  # In an older file, --benchmark_context may have set it.
        return

    def figures(names: Sequence[str], unit: str) -> dict[str, float]:
        keys = {name: f"{name}_{unit}" for name in names}
        return {name: number_in(peaks, key, 1e-30) for name, key in keys.items() if key in peaks}

    run.peak_bandwidth = figures(["device", "link"], "bytes_per_second")
    run.peak_flops = figures(["float32", "float64"], "flops_per_second")
    run.launch_seconds = figures(["launch"], "seconds").get("launch", 0)
    run.probe_error = printable(peaks.get("error", ""))


def open_run(path: str, index: int) -> tuple[Run, list[Json]]:
    """The run, without rows so far, and the entries that describe them."""
    document = read_json(path)
    if not isinstance(document, dict) or "benchmarks" not in document:
        raise ValueError('it has no "benchmarks"; give a file that --benchmark_out wrote')
    if not isinstance(document.get("context"), dict):
        raise ValueError('it has no "context" object')
    run = Run(printable(path), index, document["context"])
    if (schema := run.context.get("clgauge_schema", SCHEMA)) != SCHEMA:
        raise ValueError(f"its clgauge_schema is {schema!r}, and this version reads {SCHEMA}")
    read_peaks(run)
    for item in objects_in(run.context, "left_out"):
        run.left_out.append((printable(item.get("name", "")), printable(item.get("reason", ""))))
    if any(reason == "the run was interrupted" for _, reason in run.left_out):
        run.context["interrupted"] = True  # 0.1.0 has no such key.
    if not (entries := objects_in(document, "benchmarks")):
        raise ValueError("it holds no rows")
    return run, entries


def read_rows(run: Run, entries: list[Json]) -> None:
    for name, own_entries in grouped(entries, row_name_of).items():
        try:
            run.rows.append(read_row(run, name, own_entries))
        except ValueError as error:
            raise ValueError(f"row '{name[:200]}': {error}") from error


def label_runs(runs: Sequence[Run]) -> None:
    """Names the runs by the first fact that tells them all apart."""
    choices = [[run.fact(key) for run in runs] for key in ("device", "driver", "git_revision")]
    choices += [[Path(run.path).stem for run in runs], [run.path for run in runs]]
    numbered = [f"run {run.index + 1}" for run in runs]
    distinct = (names for names in choices if all(names) and len(set(names)) == len(runs))
    for run, label in zip(runs, next(distinct, numbered), strict=True):
        run.label = label


def read_runs(paths: Sequence[str]) -> list[Run]:
    files: dict[Run, list[Json]] = {}
    for path in paths:
        with reading(path):
            run, entries = open_run(path, len(files))
        files[run] = entries
    upgrade_entries([(row_name_of(entry), entry) for run in files for entry in files[run]])
    for run, entries in files.items():
        with reading(run.path):
            read_rows(run, entries)
    if len(files) > 1:
        label_runs(list(files))
    return list(files)

"""Builds Google Benchmark result files for the tests."""

import json
from pathlib import Path
from typing import Any

Entry = dict[str, Any]


def entry(name: str, time: Any, **fields: Any) -> Entry:
    times = {"real_time": time, "cpu_time": 1, "time_unit": "ns"}
    return {"name": name, "run_name": name, "run_type": "iteration"} | times | fields


def aggregate(name: str, statistic: str, time: Any) -> Entry:
    return entry(name, time, run_type="aggregate", aggregate_name=statistic) | {
        "name": f"{name}_{statistic}"
    }


def failure(name: str, message: str) -> Entry:
    return entry(name, 0, error_occurred=True, error_message=message) | {"name": f"{name}/FAILED"}


def write(path: str, *entries: Entry, **context: Any) -> str:
    Path(path).write_text(json.dumps({"context": context, "benchmarks": entries}, indent=1))
    return path


def write_runs(side: str, **times_by_row: list[float]) -> list[str]:
    """The flag and the files of one side, with a file for each position in the lists."""
    files = [
        write(f"{side}{run}.json", *map(entry, times_by_row, times))
        for run, times in enumerate(zip(*times_by_row.values(), strict=True))
    ]
    return [f"--{side}", *files]

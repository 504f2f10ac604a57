"""perf_gate export: what Bencher and github-action-benchmark need of a file."""

import json
import subprocess
from pathlib import Path

import pytest
from result_files import aggregate, entry, failure, write


@pytest.fixture
def export(gate, perf_gate):
    def run(*files):
        command = [perf_gate, "export", *files, "--out=tracker.json"]
        return subprocess.run(command, capture_output=True, text=True)

    return run


def test_each_entry_is_the_time_of_one_verified_row(export):
    repetitions = [entry("a", time, time_unit="us") for time in (1, 2, 9)]
    others = aggregate("a", "stddev", 4), failure("b", "wrong sum"), entry("c/manual_time", 5)
    result = export(write("run.json", *repetitions, *others))
    assert result.returncode == 0 and "not exported: b: wrong sum" in result.stderr
    file = json.loads(Path("tracker.json").read_text())
    assert file["context"]["caches"] == []
    keys = "name", "real_time", "cpu_time", "time_unit", "iterations", "threads"
    assert [[each[key] for key in keys] for each in file["benchmarks"]] == [
        ["a", pytest.approx(2000), pytest.approx(1000), "ns", 1, 1],
        ["c/manual_time", pytest.approx(5), pytest.approx(1), "ns", 1, 1],
    ]


def test_several_runs_give_their_median(export):
    export(*(write(f"{time}.json", entry("a", time)) for time in (1, 2, 9)))
    [only] = json.loads(Path("tracker.json").read_text())["benchmarks"]
    assert only["real_time"] == pytest.approx(2)


def test_a_run_without_any_time_is_refused(export):
    assert export(write("run.json", failure("a", "wrong"))).returncode == 2
    assert not Path("tracker.json").exists()

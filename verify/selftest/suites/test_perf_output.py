"""What perf_suite writes, under Google Benchmark's flags, and what compare.py makes of it."""

import csv
import os
import pty
import re
import subprocess
import sys
import time
from pathlib import Path

import pytest
from programs import QUICK, perf, planted, run, strict_json, with_fault

COMPARE = "/usr/share/benchmark/compare.py"
FILL = "^zero_fill/boost/"
AGGREGATES = ["mean", "median", "stddev", "cv", "min"]
RIGHT_AND_WRONG = "^twice/(right|drops_last)/"
RIGHT, WRONG = "twice/right/float32/n:1000", "twice/drops_last/float32/n:1000"


def kinds(entries):
    return [entry.get("aggregate_name", "run") for entry in entries]


def test_by_default_nine_repetitions_have_rates_that_follow_from_their_times():
    flags = ["--benchmark_filter=^copy_on_device/boost/int32/", "--sizes=1000", "--seed=5"]
    result = run("perf_suite", *flags, "--benchmark_format=json", '--benchmark_context=job=a"\\b')
    assert result.status == 0
    document = strict_json(result.stdout)
    entries = document["benchmarks"]
    assert kinds(entries) == ["run"] * 9 + AGGREGATES
    assert entries[-1]["real_time"] == pytest.approx(min(e["real_time"] for e in entries[:9]))
    for entry in entries:
        if entry.get("aggregate_name") in ("stddev", "cv"):
            assert "bytes_per_second" not in entry
        else:
            assert entry["bytes_per_second"] * entry["real_time"] == pytest.approx(8000e9)
            assert entry["items_per_second"] * entry["real_time"] == pytest.approx(1000e9)
    context = document["context"]
    expected = {"clgauge_schema": 1, "seed": 5, "timer": "wall", "cache": "warm", "job": 'a"\\b'}
    assert context.items() >= expected.items() and context["left_out"] == []
    for key in "platform", "device", "driver", "boost_version", "benchmark_version", "git_revision":
        assert context[key]


def test_the_console_has_the_device_a_line_a_row_and_a_summary():
    result = perf("^zero_fill/(boost|std)/")
    assert result.stdout.startswith(f"Device: {result.document['context']['device']} (")
    row = r"^zero_fill/(\w+)/int32/n:1000 +[\d.]+ [num]?s +[\d.]+% +[\d.]+\* verified$"
    assert re.findall(row, result.stdout, re.M) == ["boost", "std"]
    summary = r"^zero_fill/int32/n:1000 +GB/s\* +boost [\d.]+ +std [\d.]+ \([\d.]+x boost\)$"
    assert re.search(summary, result.stdout, re.M)
    assert result.stdout.endswith("\nRows: 2 verified, 0 failed\n")
    assert "\x1b" not in result.output and "DEBUG" not in result.output


def test_a_terminal_shows_progress():
    ours, theirs = pty.openpty()
    perf(FILL, stderr=theirs)
    os.close(theirs)
    assert b"[1/1] zero_fill/boost/int32/n:1000" in os.read(ours, 65536)
    os.close(ours)


@pytest.mark.parametrize(
    ("flag", "shown", "saved"),
    [
        ("repetitions=1", ["run"], ["run"]),
        ("report_aggregates_only=true", AGGREGATES, AGGREGATES),
        ("display_aggregates_only", AGGREGATES, ["run", "run", *AGGREGATES]),
        ("enable_random_interleaving=true", *[["run", "run", *AGGREGATES]] * 2),
    ],
)
def test_repetition_flags_keep_both_right_and_failed_rows(flag, shown, saved):
    result = planted(RIGHT_AND_WRONG, "--benchmark_format=json", f"--benchmark_{flag}")
    assert result.status == 1 and WRONG in result.stderr
    for document, expected in (result.document, saved), (strict_json(result.stdout), shown):
        result.document = document
        assert kinds(result.rows[RIGHT]) == expected
        assert list(result.errors) == [WRONG] and len(result.rows[WRONG]) == 1


def test_interleaved_rows_are_each_checked_on_their_own_data():
    flags = ["--benchmark_enable_random_interleaving", "--benchmark_repetitions=5"]
    result = planted("^twice(_in_place)?/(right|works_once)/", "--sizes=7,1000", *flags)
    assert [name.split("/")[1] for name in result.errors] == ["works_once"] * 4
    assert "Rows: 4 verified, 4 failed" in result.stdout


def test_csv_and_console_files():
    flags = ["--benchmark_out=out.txt", "--benchmark_out_format=console", "--benchmark_format=csv"]
    result = planted(RIGHT_AND_WRONG, *flags, "--benchmark_time_unit=us")
    rows = {row["name"]: row for row in csv.DictReader(result.stdout.splitlines())}
    assert rows[f"{WRONG}/manual_time"]["error_occurred"] == "true"
    assert rows[f"{WRONG}/manual_time"]["real_time"] == ""
    assert rows[f"{RIGHT}/manual_time_min"]["time_unit"] == "us"
    text = Path("out.txt").read_text()
    assert f"{RIGHT}/manual_time_median" in text and "ERROR OCCURRED" in text


@pytest.mark.parametrize("min_time", ["0.002", "0.002s", "2ms", "0"])
def test_min_time_takes_the_forms_of_every_library_version(min_time):
    assert perf(FILL, f"--benchmark_min_time={min_time}").status == 0


def test_min_time_as_a_count_is_kept():
    [row] = perf("^zero_fill/std/", "--benchmark_min_time=7x").rows.values()
    assert [entry["iterations"] for entry in row[:2]] == [7, 7]


def test_each_repetition_lasts_for_min_time():
    [row] = perf(FILL, "--benchmark_min_time=0.02").rows.values()
    assert all(entry["iterations"] * entry["real_time"] > 0.0199e9 for entry in row[:2])


def test_warm_up_makes_calls_for_as_long_as_it_is_asked_to():
    flags = ["--benchmark_min_time=1x", "--benchmark_min_warmup_time=0.3"]
    start = time.monotonic()
    result = planted("^same/counts_batches/", *flags)
    [[first, second, *_]] = result.rows.values()
    assert time.monotonic() - start > 0.3 and first["calls"] > 10
    assert second["calls"] == first["calls"] + 1


def test_an_implementations_counters_reach_every_format():
    result = planted("^same/counts_batches/", "--counter=rms", "--benchmark_format=csv")
    [entries] = result.rows.values()
    assert entries[-1]["rms"] == min(entry["rms"] for entry in entries[:2]) > 0
    assert all(float(row["rms"]) >= 0 for row in csv.DictReader(result.stdout.splitlines()))
    assert "   calls_per_wait=" in planted("^same/counts_batches/").stdout
    [error] = planted("^same/counts_batches/", "--counter=real_time").errors.values()
    assert "has a name that result files use" in error


def test_entries_give_their_row_as_data():
    flags = ["--types=float32", "--incx=-2", "--input=equal", "--strategy=gpu"]
    [entries] = perf("^dot/tuned/", *flags).rows.values()
    for entry in entries:
        assert (entry["operation"], entry["implementation"]) == ("dot", "tuned")
        problem = {"type": "float32", "n": 1000, "input": "equal", "incx": -2, "queues": 1}
        assert entry["parameters"].items() >= problem.items()
        assert entry["tuning"] == {"strategy": "gpu", "tuning": "auto"}


def test_the_library_reads_its_environment_and_flags_override_that():
    env = {"BENCHMARK_FORMAT": "json", "BENCHMARK_FILTER": FILL, "BENCHMARK_REPETITIONS": "5"}
    result = run("perf_suite", *QUICK, env=env)
    assert kinds(strict_json(result.stdout)["benchmarks"]).count("run") == 2


def test_listing_allocates_nothing_and_writes_no_file():
    def listed(pattern):
        result = perf(pattern, "--benchmark_list_tests", env=with_fault("fail_allocation"))
        assert result.status == 0 and result.document is None
        return set(result.stdout.split())

    fill = {"zero_fill/boost/int32/n:1000/manual_time"}
    assert listed(f"{FILL}.*/n:1000$") == listed(f"{FILL}.*/manual_time$") == fill
    assert listed("all") - listed(f"-{FILL}") == fill


def compare(*arguments):
    """What the unmodified compare.py reports, by name."""
    command = [sys.executable, "-B", COMPARE, "--no-color", "--dump_to_json=diff.json", *arguments]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert "WARNING: Results unreliable" not in result.stdout
    return {row["name"]: row for row in strict_json(Path("diff.json").read_text())}


def test_compare_py_runs_its_u_test_and_sets_tuned_against_boost():
    for name in "old", "new":
        flags = ["--benchmark_filter=^max_element/(boost|tuned)/int32/", "--sizes=1000"]
        assert run("perf_suite", *flags, f"--benchmark_out={name}.json").status == 0
    row = compare("benchmarks", "old.json", "new.json")[
        "max_element/boost/int32/n:1000/manual_time"
    ]
    assert row["utest"]["have_optimal_repetitions"] and 0 < row["utest"]["time_pvalue"] <= 1
    rows = compare("filters", "new.json", "max_element/boost", "max_element/tuned")
    row = rows["[max_element/boost vs. max_element/tuned]/int32/n:1000/manual_time"]
    assert len(row["measurements"]) == 9


def test_compare_py_never_sets_a_failed_row_against_a_time():
    flags = ["--work_group_sizes=32", "--benchmark_repetitions=9"]
    for name, env in ("good", {}), ("bad", with_fault("skip_kernels")):
        perf("^zero_fill/(boost|kernel)/", *flags, f"--benchmark_out={name}.json", env=env)
    for files in ("good.json", "bad.json"), ("bad.json", "good.json"):
        names = list(compare("benchmarks", *files))
        # No overall mean either, since each side's would cover other rows.
        assert names and all(name.startswith("zero_fill/boost/") for name in names)
    for sides in ("boost/int32/n:1000", "kernel.*wg:32"), ("kernel.*wg:32", "boost/int32/n:1000"):
        assert compare("filters", "bad.json", *sides) == {}

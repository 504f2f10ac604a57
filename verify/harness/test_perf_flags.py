"""perf_suite's own flags, and how it refuses what it cannot do."""

import os
import resource
import signal
from pathlib import Path

import pytest
from programs import QUICK, perf, planted, run, with_fault

FILL = "^zero_fill/boost/"


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--frobnicate", "--frobnicate"),
        ("stray", "stray"),
        ("--benchmark_frobnicate=1", "--benchmark_frobnicate"),
        ("--benchmark_filter=no_such_row", "no row matches --benchmark_filter=no_such_row"),
        ("--benchmark_filter=(", "not a regular expression"),
        ("--benchmark_format=xml", "expected one of console, json, csv"),
        ("--benchmark_repetitions=0", "--benchmark_repetitions=0"),
        ("--benchmark_min_time=soon", "--benchmark_min_time=soon"),
        ("--benchmark_context=device=mine", "the suite sets that key itself"),
        ("--benchmark_out=missing/new.json", "cannot write missing/new.json: No such file"),
        ("--benchmark_out=.", "it is a folder"),
        ("--device=abacus", "no device matches abacus"),
        ("--device=99", "no device matches 99"),
        ("--types=int33", "--types=int33"),
        ("--input=sorted", "--input=sorted"),
        ("--seed=-1", "--seed=-1"),
        ("--sizes=", "needs a value"),
        ("--sizes=many", "expected a count"),
        ("--sizes=-4", "cannot be negative"),
        ("--sizes=0", "nothing to time"),
        ("--sizes=2^64+1", "past the limit"),
        ("--sizes=18446744073709551617", "past the limit"),
        ("--sizes=2^40", "every row is left out"),
        ("--sizes=2^32+5 --benchmark_filter=^max_element/boost/", "at most 2147483647 elements"),
        ("--work_group_sizes=0", "--work_group_sizes=0"),
        ("--incx=1,0", "an increment cannot be 0"),
        ("--queues=0", "expected a whole number from 1 to 64"),
        ("--offy=-1", "--offy=-1"),
        ("--strategy=fastest", "expected auto, cpu, gpu or gpu_single_pass"),
        ("--tuning=scan.speed=9", "scan.group"),
        ("--timeout=0", "above zero"),
        ("--timer=sundial", "expected one of wall, device, batch"),
        ("--timer=batch --cache=cold", "--cache=cold cannot hold"),
        ("--once", "--once measures no time"),
        ("--dump=/dev/null/data", "not a writable folder"),
        ("--known_failures=missing.txt", "cannot read missing.txt"),
    ],
)
def test_what_cannot_be_done_exits_2_with_the_cause(flags, cause):
    result = perf(FILL, *flags.split())
    assert (result.status, result.stdout, result.document) == (2, "", None)
    assert cause in result.stderr


def test_help_covers_our_flags_with_examples():
    result = run("perf_suite", "--help")
    assert result.status == 0 and "Examples:" in result.stdout
    flags = "list_devices device sizes types input seed work_group_sizes timer cache timeout once"
    for flag in [*flags.split(), "dump", "known_failures"]:
        assert f"  --{flag} " in result.stdout


def test_a_device_is_chosen_by_index_kind_or_part_of_its_name():
    first = run("perf_suite", "--list_devices").stdout.splitlines()[0]
    _, name, kind, *_ = first.split(" | ")
    for choice in "0", name[1:].swapcase(), *([kind.upper()] if kind != "accelerator" else []):
        result = perf(FILL, f"--device={choice}", env={"CLGAUGE_DEVICE": "abacus"})
        assert result.document["context"]["device"] == name
    assert perf(FILL, env={"CLGAUGE_DEVICE": "abacus"}).status == 2


def test_rows_name_every_setting_that_is_not_the_default():
    result = perf(
        "^zero_fill/kernel/.*/wg:16/",
        *["--sizes=1K..2K", "--types=FLOAT32", "--work-group-sizes", "16,32", "--input=equal"],
        *["--timer=device", "--benchmark_list_tests"],
    )
    assert result.stdout.split() == [
        f"zero_fill/kernel/float32/n:{n}/wg:16/input:equal/timer:device/manual_time"
        for n in (1024, 2048)
    ]


def test_a_row_that_cannot_run_is_left_out_with_its_reason():
    result = perf(FILL, "--sizes=1000,2^40")
    [(name, reason)] = result.left_out.items()
    assert result.status == 0 and name == f"zero_fill/boost/int32/n:{2**40}"
    assert "allocation limit" in reason and f"{name}: {reason}" in result.stdout
    assert "Rows: 1 verified, 0 failed, 1 left out" in result.stdout


def test_the_device_timer_sees_calls_that_return_no_event_and_leaves_out_the_host():
    result = perf("^max_element/(boost|std)/", "--timer=device")
    assert result.status == 0 and result.document["context"]["timer"] == "device"
    assert list(result.rows) == ["max_element/boost/int32/n:1000/timer:device"]
    assert list(result.left_out) == ["max_element/std/int32/n:1000/timer:device"]


def test_the_batch_timer_checks_its_rows_and_leaves_out_those_in_place():
    result = planted("^twice(_in_place)?/(right|works_once)/", "--timer=batch")
    assert {name.split("/")[0] for name in result.left_out} == {"twice_in_place"}
    assert list(result.errors) == ["twice/works_once/float32/n:1000/timer:batch"]
    assert result.rows["twice/right/float32/n:1000/timer:batch"][0]["real_time"] > 0


def test_the_wall_timer_reads_no_timestamps():
    assert perf(FILL, env=with_fault("backward_clock")).status == 0


def test_cold_rows_are_not_marked_as_cached_and_eviction_counts_against_min_time():
    [warm] = perf(FILL).rows.values()
    assert warm[0]["may_fit_in_cache"]
    cold = perf(FILL, "--cache=cold").rows["zero_fill/boost/int32/n:1000/cache:cold"]
    assert not cold[0]["may_fit_in_cache"]
    # No memory gives up 256 MiB in 20 microseconds, so fewer calls than this fit in 2 ms.
    assert 1 <= cold[0]["iterations"] <= 100


def test_once_makes_one_call_in_the_process_that_was_started():
    flags = ["--benchmark_filter=^zero_fill/kernel/", "--work_group_sizes=32", "--once"]
    result = run("perf_suite", *QUICK, *flags, env=with_fault("abort:1"))
    assert result.status == 0 and "Rows: 1 verified" in result.stdout
    assert run("perf_suite", *QUICK, *flags, env=with_fault("abort")).status == -signal.SIGABRT


def test_a_full_disk_is_reported_and_spares_the_old_file():
    def allow_small_files():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

    Path("old.json").write_text("earlier results")
    flags = ["--benchmark_out=old.json", "--benchmark_repetitions=100"]
    result = perf("^zero_fill/std/", *flags, preexec_fn=allow_small_files)
    assert result.status == 2 and "cannot write old.json" in result.stderr
    assert os.listdir() == ["old.json"] and Path("old.json").read_text() == "earlier results"
    assert "No space left" in perf(FILL, "--benchmark_out=/dev/full").stderr


def test_a_full_stdout_is_reported_and_the_file_still_saved():
    with open("/dev/full", "w") as full:
        result = perf(FILL, "--benchmark_format=json", "--benchmark_repetitions=9", stdout=full)
    assert result.status == 2 and "cannot write to stdout" in result.stderr
    assert len(result.rows) == 1


def test_a_wrong_result_of_stock_boost_compute_fails_its_row(pocl):
    result = perf("^max_element/(boost|tuned)/", "--sizes=16777217", "--input=ascending", env=pocl)
    [(row, message)] = result.errors.items()
    assert result.status == 1 and row.startswith("max_element/boost/")
    assert "expected index 16777216" in message
    assert "Rows: 1 verified, 1 failed" in result.stdout

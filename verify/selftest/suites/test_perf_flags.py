"""perf_suite's own flags, and how it refuses what it cannot do."""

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
        ("--benchmark_min_warmup_time=soon", "--benchmark_min_warmup_time=soon"),
        ("--benchmark_perf_counters=NO_SUCH_EVENT", "cannot read that counter"),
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


def test_help_groups_the_axes_and_shows_a_suites_own_rows():
    text = run("perf_suite", "--help").stdout
    assert text.index("--timer") < text.index("Axes of dot, dotc, dotu:") < text.index("--incx")
    examples = run("planted_perf", "--help").stdout.split("Examples:")[1]
    assert "^same/" in examples and "zero_fill" not in examples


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


def test_rows_have_the_names_that_the_first_release_gave_them():
    unusual = "--types=float32 --benchmark_filter=^(dot|zero_fill)/ --incx=-2 --strategy=gpu"
    unusual += (
        " --tuning=fill.unroll=2+reduction.unroll=2 --input=equal --timer=device --cache=cold"
    )
    names = set()
    for flags in "--types=int32,complex64", unusual:
        names.update(
            run("perf_suite", "--benchmark_list_tests", "--sizes=7", *flags.split()).stdout.split()
        )
    assert names >= set(Path(__file__).with_name("row_names_0.1.0.txt").read_text().split())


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


@pytest.mark.parametrize("fault", ["exit", "clean_exit"])
def test_once_does_not_pass_if_the_driver_exits(fault):
    flags = ["--benchmark_filter=^zero_fill/kernel/", "--once"]
    result = run("perf_suite", *QUICK, *flags, env=with_fault(fault))
    assert result.status == 1 and "exited with status 0 before the run had ended" in result.stderr


def test_a_wrong_result_of_stock_boost_compute_fails_its_row(pocl):
    result = perf("^max_element/(boost|tuned)/", "--sizes=16777217", "--input=ascending", env=pocl)
    [(row, message)] = result.errors.items()
    assert result.status == 1 and row.startswith("max_element/boost/")
    assert "expected index 16777216" in message
    assert "Rows: 1 verified, 1 failed" in result.stdout

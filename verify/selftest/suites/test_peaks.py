"""The probe of the device's peaks, and each row's share of them."""

import re
import statistics
from pathlib import Path

import pytest
from programs import BUILD, as_gpu, perf, run, with_fault

FMA = "^fma/kernel/"


def peaks_of(result):
    return result.document["context"]["peaks"]


def median_entry(entries):
    return next(entry for entry in entries if entry.get("aggregate_name") == "median")


def test_a_row_with_flops_is_set_against_the_peak_of_its_precision():
    result = perf(FMA, "--types=float32,float64", "--sizes=256K")
    for name, entries in result.rows.items():
        entry = median_entry(entries)
        peak = peaks_of(result)[entry["parameters"]["type"] + "_flops_per_second"]
        if entry["bound_by"] == "launch":  # On a GPU
            continue
        assert entry["bound_by"] == "arithmetic"
        assert entry["share_of_limit"] == pytest.approx(entry["flops_per_second"] / peak)
        words = r"[\d.]+ GFLOP/s, arithmetic-bound, [\d.]+% of the limit$"
        assert re.search(rf"^{name} .* verified   {words}", result.stdout, re.M)
    assert len(result.rows) == 2 - len(result.left_out) > 0
    assert re.search(r"^Peaks: memory [\d.]+ GB/s   float32 [\d.]+ GFLOP/s ", result.stdout, re.M)


@pytest.mark.parametrize("env", [{}, as_gpu()], ids=["device", "as_gpu"])
def test_a_lone_row_is_set_against_the_probe_and_not_itself(env):
    result = perf("^copy_(on|to)_device/boost/|^zero_fill/std/", "--cache=cold", env=env)
    assert result.status == 0, result.output
    assert "float64_flops_per_second" not in peaks_of(result)
    for entries in result.rows.values():
        path, entry = entries[0]["data_path"], entries[0]
        if path == "host":
            assert "bound_by" not in entry and "share_of_limit" not in entry
            continue
        rate = 1 / statistics.median(1 / each["bytes_per_second"] for each in entries[:2])
        share = rate / peaks_of(result)[f"{path}_bytes_per_second"]
        assert entry["share_of_limit"] == pytest.approx(share)
        bound = "memory" if path == "device" else "link"
        assert re.search(rf"verified   [\d.]+% of the {bound} limit$", result.stdout, re.M)


@pytest.mark.parametrize("timer", ["device", "batch"])
def test_the_launch_is_timed_by_each_timer(timer):
    result = perf(FMA, "--types=float32", f"--timer={timer}", env=as_gpu())
    assert 0 < peaks_of(result)["launch_seconds"] < 1


def test_the_probe_fits_a_device_with_small_work_groups():
    env = as_gpu(SMALL_KERNEL_GROUP="100")
    env["LD_PRELOAD"] += f":{BUILD / 'libclgauge_small_device.so'}"
    assert peaks_of(perf(FMA, "--types=float32", env=env))["float32_flops_per_second"] > 0


def test_no_probe_runs_unless_a_row_needs_it():
    assert peaks_of(perf("^zero_fill/boost/")) == {}
    for flag in "--once", "--benchmark_list_tests":
        flags = [f"--benchmark_filter={FMA}", "--types=float32", "--sizes=1000", flag]
        result = run("perf_suite", *flags, env=as_gpu(AS_GPU_SKIPS="count_launch"))
        assert result.status == 0 and "peaks" not in result.output.lower()


def assert_only_shares_are_lost(result, cause):
    assert result.status == 0, result.output
    assert list(peaks_of(result)) == ["error"] and cause in peaks_of(result)["error"]
    assert f"since the device's peaks are unknown: {peaks_of(result)['error']}" in result.stdout
    assert "% of the" not in result.stdout and "-bound" not in result.stdout
    [entries] = result.rows.values()
    assert entries[0]["real_time"] > 0 and "share_of_limit" not in entries[0]


@pytest.mark.parametrize(
    ("kernel", "part"),
    [
        ("write_memory", "memory"),
        ("update_memory", "memory"),
        ("read_memory", "memory"),
        ("multiply_add", "arithmetic"),
        ("count_launch", "the launch"),
    ],
)
def test_a_single_launch_that_does_nothing_gives_no_peak(kernel, part):
    result = perf("^zero_fill/boost/", "--cache=cold", env=as_gpu(AS_GPU_SKIPS=kernel))
    assert_only_shares_are_lost(result, f"the probe of {part} has a wrong result")


@pytest.mark.parametrize(
    ("fault", "cause"),
    [("segfault", "SIGSEGV"), ("hang", "timed out"), ("short_write", "the probe of the link")],
)
def test_a_fault_in_the_probe_costs_only_the_shares(fault, cause):
    env = with_fault(fault, Path("struck").absolute())
    env |= {"LD_PRELOAD": env["LD_PRELOAD"] + ":" + as_gpu()["LD_PRELOAD"]}
    timeout = 3 if fault == "hang" else 120
    result = perf("^copy_to_device/boost/", "--cache=cold", f"--timeout={timeout}", env=env)
    assert_only_shares_are_lost(result, cause)

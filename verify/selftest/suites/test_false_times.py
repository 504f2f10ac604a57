"""A verified row's time is that of all of its work. The rows are those of planted_times.cpp."""

import pytest
from programs import perf, planted, with_fault

NAP_NS = 5e6


def fastest(result):
    """Each row's least time, by implementation. A bound from below holds on a busy machine too."""
    assert result.status == 0, result.output
    return {row[0]["implementation"]: row[-1]["real_time"] for row in result.rows.values()}


@pytest.mark.parametrize("timer", ["wall", "batch"])
def test_the_time_ends_when_every_queue_that_the_call_used_has_finished(pocl, timer):
    names = {"second_queue", "own_queue", "passing_queue", "queue_of_host_row"}
    names |= {"ends_in_marker", "works_after_marker"}
    if timer == "batch":
        names.remove("passing_queue")  # Its queues would nap side by side.
    times = fastest(planted(f"^same/({'|'.join(names)})/", f"--timer={timer}", env=pocl))
    assert times.keys() == names and min(times.values()) >= NAP_NS


def test_the_device_timer_counts_every_kind_of_command(pocl):
    rows = "^same/(native_kernel|loaded_late|second_queue|svm)/"
    times = fastest(planted(rows, "--timer=device", env=pocl))
    assert times.pop("svm") >= 100e3
    assert len(times) == 3 and min(times.values()) >= NAP_NS


def test_the_device_timer_gives_no_time_for_work_that_it_cannot_see(pocl):
    causes = {
        "own_queue": "needs CL_QUEUE_PROFILING_ENABLE",
        "command_buffer": "cannot see the commands of clEnqueueCommandBufferKHR",
        "maps_only": "only maps memory",
    }
    rows = f"^same/({'|'.join(causes)})/"
    errors = planted(rows, "--timer=device", env=pocl).errors
    for name, cause in causes.items():
        assert cause in errors[f"same/{name}/float32/n:1000/timer:device"]
    assert planted(rows, env=pocl).status == 0


@pytest.mark.parametrize("fault", ["constant_clock", "crawling_clock"])
@pytest.mark.parametrize("size", ["1000", "8M"])
def test_the_devices_clock_must_keep_up_with_the_hosts(fault, size):
    flags = ["--timer=device", f"--sizes={size}", "--benchmark_repetitions=1"]
    result = perf("^zero_fill/boost/", *flags, env=with_fault(fault))
    [message] = result.errors.values()
    assert result.status == 1 and "do not advance between calls" in message


def test_work_that_is_skipped_or_done_outside_the_time_fails_its_row():
    causes = {
        "same/skips_if_right": "skips work when its outputs are right already",
        "same/works_before": "an untimed step does the work",
        "same/works_in_collect": "enqueued no OpenCL command",
        "same/enqueues_only_before": "enqueued no OpenCL command",
        "first_value/prepared": "gave its answer for the old ones",
        "first_value/remembers": "gave its answer for the old ones",
    }
    result = planted(f"^({'|'.join(causes)}|first_value/reads|same/command_buffer)/")
    for name, cause in causes.items():
        [entry] = result.rows[f"{name}/float32/n:1000"]
        assert cause in entry["error_message"] and entry["failure"] == "wrong"
    assert result.rows["first_value/reads/float32/n:1000"][0]["real_time"] > 0


def test_an_untimed_step_may_set_the_value_that_is_the_answer():
    result = planted("^first_value/", "--input=equal")
    assert result.rows["first_value/starts_from_seven/float32/n:1000/input:equal"][0]["real_time"]
    assert ["enqueued no OpenCL command" in each for each in result.errors.values()] == [True] * 2


@pytest.mark.parametrize("is_interleaved", ["false", "true"])
def test_batch_rows_are_batched(is_interleaved):
    flags = [f"--benchmark_enable_random_interleaving={is_interleaved}", "--benchmark_min_time=99x"]
    for timer, is_batched in ("batch", True), ("wall", False):
        [row] = planted("^same/counts_batches/", f"--timer={timer}", *flags).rows.values()
        assert [entry["calls_per_wait"] > 2 for entry in row[:2]] == [is_batched] * 2

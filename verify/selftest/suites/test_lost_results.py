"""Finished rows reach their file whatever happens to the run, and spoil no other file."""

import os
import resource
import signal
from pathlib import Path

import pytest
from programs import QUICK, finish, perf, run, start, strict_json, wait_until, with_fault

FILL = "^zero_fill/boost/"
FINISHED = "zero_fill/boost/int32/n:1000"
HANGING = "zero_fill/kernel/int32/n:1000/wg:32"


def is_running(pid):
    try:
        return "zombie" not in Path(f"/proc/{pid}/status").read_text()
    except OSError:
        return False


def signal_in_second_row(number):
    marker = Path("struck").absolute()
    flags = ["--benchmark_filter=^zero_fill/(boost|kernel)/", "--work_group_sizes=32"]
    flags.append("--benchmark_out=out.json")
    suite = start("perf_suite", *QUICK, *flags, env=with_fault("hang", marker))
    try:
        wait_until(lambda: marker.exists() and marker.read_text())
        worker = int(marker.read_text())
        assert is_running(worker)
    finally:
        suite.send_signal(number)
    result = finish(suite)
    wait_until(lambda: not is_running(worker))
    marker.unlink()
    return result


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_leaves_no_process_and_keeps_the_finished_rows(number):
    result = signal_in_second_row(number)
    assert result.status == 128 + number and "1 verified, 0 failed, 1 not run" in result.stdout
    result.document = strict_json(Path("out.json").read_text())
    assert list(result.rows) == [FINISHED] and result.document["context"]["interrupted"]
    assert result.left_out == {HANGING: "the run was interrupted"}
    assert os.listdir() == ["out.json"]


def test_a_killed_run_leaves_its_rows_beside_older_files():
    for name in "out.json", "out.json.partial":
        Path(name).write_text("earlier results")
    result = signal_in_second_row(signal.SIGKILL)
    for name in "out.json", "out.json.partial":
        assert Path(name).read_text() == "earlier results"
    result.document = strict_json(Path("out.json.partial.2").read_text())
    assert list(result.rows) == [FINISHED] and result.document["context"]["interrupted"]


def closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    return os.fdopen(writer, "w")


def test_a_closed_pipe_ends_only_a_run_that_saves_nothing():
    with closed_pipe() as pipe:
        result = perf(FILL, "--sizes=1000,1001", stdout=pipe, stderr=pipe)
        assert result.status == 0 and len(result.rows) == 2
        unsaved = run("perf_suite", *QUICK, f"--benchmark_filter={FILL}", stdout=pipe)
        assert unsaved.status == 128 + signal.SIGPIPE
        flags = ["--gtest_filter=zero_fill.std_int32", "--sizes=9", "--gtest_output=xml:tests.xml"]
        assert run("verify_suite", *flags, stdout=pipe).status == 0 and Path("tests.xml").exists()


@pytest.mark.parametrize(("repetitions", "files"), [(100, 1), (10, 2)])
def test_a_full_disk_is_reported_and_spares_the_old_file(repetitions, files):
    def allow_small_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

    Path("old.json").write_text("earlier results")
    flags = ["--benchmark_out=old.json", f"--benchmark_repetitions={repetitions}", "--sizes=7,8,9"]
    result = perf("^zero_fill/std/", *flags, preexec_fn=allow_small_files)
    assert result.status == 2 and "cannot write old.json" in result.stderr
    assert Path("old.json").read_text() == "earlier results" and len(os.listdir()) == files
    if files == 2:
        assert "finished rows are in old.json.partial" in result.stderr
        assert strict_json(Path("old.json.partial").read_text())["benchmarks"]


def test_a_closed_stdout_is_reported_and_costs_no_row():
    result = perf(FILL, preexec_fn=lambda: os.close(1))
    assert result.status == 2 and "cannot write to stdout" in result.stderr
    assert list(result.rows) == [FINISHED] and not result.errors


def test_a_full_device_is_reported():
    assert "No space left" in perf(FILL, "--benchmark_out=/dev/full").stderr
    with open("/dev/full", "w") as full:
        result = perf(FILL, "--benchmark_format=json", "--benchmark_repetitions=9", stdout=full)
    assert result.status == 2 and "cannot write to stdout" in result.stderr
    assert len(result.rows) == 1


@pytest.mark.parametrize(
    "command", [["perf_suite", "--benchmark_out=link"], ["verify_suite", "--gtest_output=xml:link"]]
)
def test_results_do_not_overwrite_the_known_failures(command):
    Path("known.txt").write_text("sort/boost loses keys\n")
    Path("link").symlink_to("known.txt")
    result = run(*command, "--known_failures=known.txt")
    assert result.status == 2 and "cannot write link: this command reads it" in result.stderr
    assert Path("known.txt").read_text() == "sort/boost loses keys\n"

"""Nothing that was saved is lost, however perf_record ends and whatever else is in the folder."""

import os
import signal
import time
from pathlib import Path

import pytest
from programs import finish, run, start, wait_until
from recording import (
    FOLDER,
    PROGRAM,
    UNDER_WATCH,
    Recording,
    case,
    record,
    replay,
    report_of,
    watched,
    watched_events,
)


def finish_folder(*flags, **options):
    result = run("perf_record", *flags, **options)
    return Recording(result.status, result.stdout, result.stderr)


def test_a_replay_that_times_out_keeps_its_case():
    variables = watched(WATCH_HANGS_AT="add")
    result = record(*UNDER_WATCH, PROGRAM, "add", 1, flags=["--timeout=2"], env=variables)
    unconfirmed = result.kernels["add"]["case"]["unconfirmed"]
    assert "timed out" in unconfirmed and unconfirmed in result.stderr
    assert (result.status, result.profile["coverage"]) == (0, 0)
    assert "# Unconfirmed" in (FOLDER / "add.toml").read_text()
    assert "fault" not in case("add")["reference"]
    assert replay(FOLDER) == {"add": None}


def test_a_case_is_kept_if_its_device_is_not_found_again():
    result = record(*UNDER_WATCH, PROGRAM, "add", 1)
    assert "finds no device gfx1100 (card-0)" in result.kernels["add"]["case"]["unconfirmed"]
    assert replay(FOLDER) == {"add": None}


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_one_command_finishes_the_replays(ending):
    command = ["-o", "first", "--", *UNDER_WATCH, PROGRAM, "large_and_small"]
    process = start("perf_record", *command, env=watched(WATCH_HANGS_AT="small"))
    wait_until(lambda: "perf_record launches small on card-0" in watched_events())
    wait_until(Path("first/large.toml").exists)
    busy = finish_folder("-o", "first")
    assert (busy.status, "still at work" in busy.stderr) == (2, True)
    process.send_signal(ending)
    ended = finish(process)
    assert ending == signal.SIGKILL or "\n  perf_record -o first\n" in ended.stderr
    assert "finish its recording with" in record("true", flags=["-o", "first"]).stderr

    Path("first").rename(FOLDER)
    os.remove("watched.log")
    result = finish_folder(env=watched())
    assert (result.status, "2 cases cover 100.0%" in result.stderr) == (0, True)
    assert not any("launches large" in event for event in watched_events())
    assert replay(FOLDER) == {"large": None, "small": None}
    assert not (FOLDER / ".unfinished").exists()


def test_a_long_run_is_finished_after_perf_record_was_killed_in_its_midst():
    launches = 900_000
    command = ["--", PROGRAM, "long_run", str(launches), "1000"]
    process = start("perf_record", *command, start_new_session=True)
    assert process.stdout.readline() and "a launch" in process.stdout.readline()
    [first_segment] = FOLDER.glob(".unfinished/journals/*/0")
    wait_until(lambda: first_segment.stat().st_size < 100_000)
    process.kill()
    process.wait()
    assert "is still at work; end it first" in finish_folder().stderr
    os.killpg(process.pid, signal.SIGKILL)
    finish(process)
    deadline = time.monotonic() + 60

    # A killed program may close its pipes before it lets go of its lock.
    while "is still at work" in (result := finish_folder()).stderr:
        assert time.monotonic() < deadline
    assert result.status == 0, result.stderr
    assert result.launches == {"add": 5, "empty": launches + 1}
    assert result.profile["exit_status"] is None
    assert "its end is unknown" in report_of(FOLDER / "profile.json")
    assert replay(FOLDER) == {"add": None}


def test_a_case_that_cannot_be_written_is_left_for_another_try():
    obstacle = FOLDER / ".unfinished/add.toml"
    result = record("sh", "-c", 'mkdir "$1"; "$0" add 1', PROGRAM, obstacle)
    assert (result.status, "To finish the folder" in result.stderr) == (2, True)
    obstacle.rmdir()
    assert finish_folder().status == 0
    assert replay(FOLDER) == {"add": None}


def test_the_programs_own_files_in_the_folder_stay():
    own = ["data/x", "sources/add/kernel.cl", "trace.json", "profile.json", "add.toml"]
    script = 'for f; do mkdir -p "$(dirname $f)"; echo mine > $f; done; "$0" add 1'
    result = record("sh", "-c", script, PROGRAM, *(FOLDER / name for name in own))
    assert (result.status, "profile-2.json and trace-2.json" in result.stderr) == (0, True)
    assert {(FOLDER / name).read_text() for name in own} == {"mine\n"}
    assert replay(FOLDER / "add_.toml") == {"add_": None}

"""perf_tune's own logic, on a suite that reports the times that it is told to."""

import json
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

FAKE = "--suite=" + shlex.join([sys.executable, str(Path(__file__).with_name("fake_suite.py"))])


def statuses(winner):
    return {each["tuning"]["X"]: each["status"] for each in winner["rejected"]}


def test_only_a_right_configuration_wins_and_the_others_are_listed(tune):
    result = tune(FAKE, "0.004", "wrong", "crash", "hang", "unfit", "0.001", "flaky", "0.002")
    assert result.returncode == 0
    assert result.winner["tuning"] == {"X": 5}
    assert result.winner["options"] == "-DX=5"
    assert result.winner["gain"] == pytest.approx({"value": 4, "lower": 4, "upper": 4})
    assert result.winner["exhaustive"]
    expected = {1: "wrong", 2: "crashed", 3: "hung", 4: "infeasible", 6: "wrong"}
    assert statuses(result.winner) == expected
    assert "X=3: cut off after" in result.stdout
    assert "X=6: when it was run again: element 7 differs" in result.stdout


def test_the_finals_overturn_a_lucky_time_in_processes_of_their_own(tune, log):
    lucky = ["0.001~0.002"] * 7
    result = tune(FAKE, "0.003", *lucky, "0.0014~0.0012", "0.0015~0.0012", "0.0011~0.0013")
    ties = [each["tuning"]["X"] for each in result.winner["ties"]]
    assert sorted([result.winner["tuning"]["X"], *ties]) == [8, 9]
    assert result.winner["seconds"] == pytest.approx(0.0012)
    finals = {process for process, event, _ in log() if event == "reopen"}
    assert len(finals) > result.winner["processes"] >= 3
    for process in finals:
        events = [event for own, event, _ in log() if own == process]
        assert events.index("reopen") < events.index("time")
        assert events[-1] == "close"


def test_an_infeasible_configuration_costs_no_restart_and_a_loser_one_timed_call(tune, log):
    tune(FAKE, "--workers=1", "0.001", "unfit", "unfit", "0.5", "0.003")
    first = [(event, row) for process, event, row in log() if process == log()[0][0]]
    assert len({row for event, row in first if event == "compile"}) == 5
    assert [first.count(("time", f"op/run/X:{value}")) for value in (0, 3, 4)] == [6, 1, 2]


@pytest.mark.parametrize("device", ["cpu", "gpu"])
def test_others_compile_during_a_timing_only_beside_a_gpu(tune, log, monkeypatch, device):
    monkeypatch.setenv("FAKE_COMPILE", "0.06")
    if device == "gpu":
        monkeypatch.setenv("FAKE_GPU", "1")
    tune(FAKE, "--workers=3", "0.001", *["0.01"] * 11)
    timing, compiled, overlaps = None, set(), 0
    for process, event, _ in log():
        assert timing is None or event != "time"
        assert timing is None or event != "open" or device == "cpu"
        timing = process if event == "time" else None if event == "timed" else timing
        overlaps += event == "work" and timing is not None
        compiled |= {process} if event == "work" else set()
    assert len(compiled) >= 3 + 3
    # A write that has begun still ends before its process stops.
    assert overlaps <= 2 if device == "cpu" else overlaps > 10


def test_workers_that_would_not_fit_in_memory_are_not_started(tune, log, monkeypatch):
    monkeypatch.setenv("FAKE_MEMORY_SHARE", "0.6")
    tune(FAKE, "--workers=4", *["0.001"] * 12)
    processes = [process for process, _, _ in log()]
    assert processes == sorted(processes, key=processes.index)


def test_no_right_configuration_is_status_1(tune):
    result = tune(FAKE, "wrong", "unfit")
    assert result.returncode == 1
    assert result.winner["tuning"] is None
    assert "no winner" in result.stdout


def test_a_wrong_start_leaves_the_gain_open(tune):
    result = tune(FAKE, "wrong", "0.001")
    assert result.returncode == 0
    assert (result.winner["tuning"], result.winner["gain"]) == ({"X": 1}, None)


def test_a_billion_combinations_are_searched_within_the_limit(tune):
    result = tune(FAKE, "--billion", "--time_limit=2s")
    values = result.winner["tuning"]
    assert values["A"] * values["B"] <= 40 and (values["C"] + values["I"]) % 3 == 1
    assert (result.winner["configurations"], result.winner["exhaustive"]) == (None, False)
    assert result.winner["gain"]["value"] > 1


def test_an_interrupted_run_reports_and_the_next_resumes(tune, build, log, monkeypatch):
    space = [FAKE, "--workers=1", *(str(0.001 * (value + 1)) for value in range(8))]
    with monkeypatch.context() as slow:
        slow.setenv("FAKE_COMPILE", "0.2")
        command = [build / "perf_tune", "--json=cut.json", *space]
        process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
    deadline = time.monotonic() + 60
    while sum(event == "compile" for _, event, _ in log()) < 3:
        assert time.monotonic() < deadline
        time.sleep(0.01)
    process.send_signal(signal.SIGINT)
    assert "best so far  X=0" in process.communicate()[0]
    assert process.returncode == 130
    cut = json.loads(Path("cut.json").read_text())
    assert cut["context"]["interrupted"] and cut["winners"][0]["processes"] == 0
    assert cut["winners"][0]["gain"] is None

    journal = next(Path("cache").rglob("*.jsonl"))
    journal.write_text(journal.read_text() + '\n{"name": "op/run/X:7", "tun')
    resumed = tune(*space).winner
    assert 2 <= resumed["resumed"] == cut["winners"][0]["tried"] < resumed["tried"] == 8
    assert tune(*space).winner["resumed"] == 8
    assert tune(*space, "--restart").winner["resumed"] == 0
    for variable in "FAKE_SOURCE", "FAKE_DEVICE":
        monkeypatch.setenv(variable, "another")
        assert tune(*space).winner["resumed"] == 0


def test_a_cache_that_cannot_be_written_costs_only_the_resuming(tune):
    Path("cache").write_text("")
    result = tune(FAKE, "0.002", "0.001")
    assert result.winner["tuning"] == {"X": 1}
    assert result.stderr.count("cannot resume") == 1


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ([], "name what to tune"),
        (["--suite=./missing"], "cannot start"),
        ([FAKE, "1", "--time_limit=soon"], "--time_limit"),
        ([FAKE, "1", "--workers=0"], "--workers"),
        ([FAKE, "1", "--json=nowhere/best.json"], "cannot write"),
        ([FAKE, "1", "--json=a.json", "--benchmark_out=a.json"], "already reads or writes"),
        ([FAKE, "1", "--", "--benchmark_out=nowhere/rows.json"], "cannot write"),
        ([FAKE, "1", "--benchmark_list_tests"], "has no meaning here"),
        (["--case=any.toml", "--fit=fit.json"], "for the built-in kernels"),
        (["--case=missing.toml"], "missing.toml"),
        (["--benchmark_filter=/std/"], "nothing to tune"),
        (["--benchmark_filter=tuned", "--tyme_limit=1"], "--tyme_limit"),
    ],
)
def test_bad_flags_are_status_2(run, flags, cause):
    result = run("perf_tune", *flags)
    assert (result.returncode, result.stdout) == (2, "")
    assert cause in result.stderr


def test_a_soft_limit_lets_the_finals_go_on(tune):
    space = [FAKE, "0.002", "0.0019~0.001~0.003"]
    tune(*space)
    hurried = tune(*space, "--time-limit", "1ms")
    assert hurried.winner["processes"] == 3 and "unsettled" in hurried.stdout
    assert tune(*space, "--time-limit", "1ms+").winner["processes"] > 3

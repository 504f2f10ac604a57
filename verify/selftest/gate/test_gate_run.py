"""perf_gate run against suites whose times and misbehaviour are scripted."""

import json
import os
import pty
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

FAKE = shlex.join([sys.executable, "-S", str(Path(__file__).with_name("fake_suite.py"))])


def sides(baseline, candidate):
    return ["--baseline", f"{FAKE} {baseline}", "--candidate", f"{FAKE} {candidate}"]


@pytest.fixture
def requests(tmp_path, monkeypatch):
    """Gives the (pid, step, row, behaviour) of every request that a suite has received."""
    log = tmp_path / "requests.log"
    log.touch()
    monkeypatch.setenv("FAKE_LOG", str(log))
    return lambda: [tuple(line.split()) for line in log.read_text().splitlines()]


def survivors(requests):
    return {pid for pid, *_ in requests() if Path("/proc", pid).exists()}


def test_verdicts_and_saved_sides(gate):
    result = gate(
        "run",
        *sides("a=1 b=1 c=1 d=1 huge=1", "a=1 b=1.1 c=0.5 d=wrong e=1 f=wrong huge=huge"),
        *["--save_baseline=old.json", "--save_candidate=new.json"],
    )
    assert result.returncode == 1
    unmeasured = {"d": "failed", "e": "new", "f": "failed", "huge": "missing"}
    assert result.verdicts == {"a": "same", "b": "slower", "c": "faster"} | unmeasured
    assert "needs 9 TiB" in result.stdout and "chatters" not in result.stdout

    saved = {row["name"]: row for row in json.loads(Path("new.json").read_text())["benchmarks"]}
    assert saved["d/manual_time/FAILED"]["error_message"] == "element 7 differs"
    assert saved["b/manual_time_median"]["real_time"] == pytest.approx(1.1e9)
    for name in "a/manual_time", "e/manual_time":
        facts = [saved[name][key] for key in ("bytes_per_second", "data_path", "may_fit_in_cache")]
        assert facts == [6, "link", True]
    assert not list(Path().glob("*.partial"))
    stored = gate("compare", "old.json", "new.json")
    assert all("to reproduce: --sizes=1" in each.rows["d"]["note"] for each in (result, stored))
    assert stored.rows["b"]["change"] == pytest.approx(0.1)
    assert (stored.verdicts["c"], stored.verdicts["d"]) == ("faster", "failed")


def test_bursts_alternate_and_every_process_verifies(gate, requests):
    pairs = gate("run", *sides("a=1", "a=2")).rows["a"]["candidate"]["runs"]
    bursts = [request[3] for request in requests() if request[1] == "time"]
    assert all({*each} == {"1", "2"} for each in zip(bursts[::2], bursts[1::2], strict=True))
    assert len({pid for pid, step, *_ in requests() if step == "close"}) == 2 * pairs


def test_a_row_that_fits_once_but_not_twice_is_run_in_turn(gate, requests):
    result = gate("run", *sides("a=1", "a=2"), f"--candidate=FAKE_MEMORY_SHARE=0.6 {FAKE} a=2")
    assert result.rows["a"]["change"] == pytest.approx(1) and result.verdicts == {"a": "slower"}
    with_data = set()
    for pid, step, *_ in requests():
        with_data = with_data - {pid} if step == "end" else with_data | {pid}
        assert len(with_data) <= 1


def test_further_pairs_go_to_undecided_rows_only(gate, requests):
    result = gate("run", *sides("a=1 b=1", "a=1 b=0.98~1.02"))
    assert result.verdicts == {"a": "same", "b": "same"}
    quiet, noisy = (result.rows[name]["candidate"]["runs"] for name in "ab")
    assert quiet == 2 < noisy
    assert "2 rows; expect about" in result.stderr


def test_the_time_limit_ends_a_row_that_noise_keeps_open(gate, requests):
    result = gate("run", *sides("a=1", "a=0.01~100"), "--time_limit=0.5s")
    assert (result.returncode, result.verdicts) == (2, {"a": "inconclusive"})


def test_a_soft_limit_waits_until_a_doubling_is_ruled_out(gate, requests):
    result = gate("run", *sides("a=1", "a=0.8~1.2"), "--time_limit=1ms+")
    assert (result.returncode, result.verdicts) == (0, {"a": "inconclusive"})
    assert result.rows["a"]["candidate"]["runs"] > 2


def test_a_soft_limit_waits_for_a_row_that_looks_slower(gate, requests):
    result = gate("run", *sides("a=1", "a=1.2~1.3~1.15"), "--time_limit=1ms+")
    assert (result.returncode, result.verdicts) == (1, {"a": "slower"})


def test_a_baseline_that_fails_now_and_then_hides_no_slowdown(gate, requests):
    assert gate("run", *sides("a=1~1~1~crash", "a=3")).verdicts == {"a": "slower"}
    result = gate("run", *sides("b=1~crash~crash~crash c=1", "b=3 c=1"))
    assert result.returncode == 2 and "not ruled out for: b" in result.stdout


@pytest.mark.parametrize("failure", ["crash", "wrong", "unfit"])
def test_a_baseline_that_fails_at_first_hides_no_slowdown_even_when_saved(gate, requests, failure):
    baseline = "~".join([failure, failure, *["1"] * 20])
    saves = "--save_baseline=old.json", "--save_candidate=new.json"
    result = gate("run", *sides(f"a={baseline} b=1", "a=3 b=1"), *saves)
    assert (result.returncode, result.verdicts["a"]) == (1, "slower")
    assert gate("compare", "old.json", "new.json").verdicts["a"] == "slower"


def test_a_row_is_repaired_if_the_baseline_fails_every_time(gate, requests):
    result = gate("run", *sides("a=crash b=1", "a=1 b=1"))
    assert (result.returncode, result.rows["a"]["candidate"]["runs"]) == (0, 1)
    assert [request[1:] for request in requests()].count(("open", "a", "crash")) == 3


def test_a_new_row_that_fails_is_not_tried_on_a_baseline_that_left_it_out(gate):
    result = gate("run", *sides("a=huge b=1", "a=wrong b=1"))
    assert "the baseline left it out: needs 9 TiB" in result.rows["a"]["note"]


def test_unseen_inputs_are_checked_in_a_rows_first_pair_only(gate, requests):
    result = gate("run", *sides("a=1 b=1.0", "a=memoizes b=1~memoizes"))
    assert result.verdicts == {"a": "failed", "b": "same"}


def test_checks_that_a_suite_skips_are_named_and_saved(gate):
    blind = f"--candidate=FAKE_SKIPPED='guard zones' {FAKE} a=1"
    live = gate("run", *sides("a=1", "a=1"), blind, "--save_candidate=new.json")
    assert live.returncode == 0 and "note: the candidate skipped checks: guard zones" in live.stdout
    assert "skipped checks: guard zones" in gate("compare", "new.json", "new.json").stdout
    whole = f"--candidate=FAKE_SKIPPED= {FAKE} a=1"
    assert "skipped" not in gate("run", *sides("a=1", "a=1"), whole).stdout


def test_live_cards_that_share_a_name_are_told_apart(gate):
    cards = [f"""FAKE_CONTEXT='{{"board":"{board}"}}' {FAKE} a=1""" for board in ("XT", "XTX")]
    result = gate("run", "--baseline", cards[0], "--candidate", cards[1])
    assert result.returncode == 2 and "boards differ" in result.stderr


def test_rows_that_are_left_out_show_why(gate):
    result = gate("run", *sides("a=1 b=huge c=unfit d=unfit", "a=1 b=huge c=unfit d=1"))
    assert result.returncode == 0
    assert result.verdicts == {"a": "same", "b": "left out", "c": "left out", "d": "new"}
    assert "9 TiB" in result.rows["b"]["note"] and "local memory" in result.rows["d"]["note"]
    lost = gate("run", *sides("a=1 b=1", "a=1 b=unfit"))
    assert (lost.returncode, lost.verdicts["b"]) == (1, "missing")


@pytest.mark.parametrize(
    ("behaviour", "cause"),
    [("crash", "SIGKILL"), ("hang", "timed out"), ("garble", "does not answer as")],
)
def test_a_broken_candidate_fails_its_row_and_the_rest_go_on(gate, requests, behaviour, cause):
    result = gate("run", *sides("a=1 b=1", f"a={behaviour} b=1"), "--timeout=2")
    assert (result.returncode, result.verdicts) == (1, {"a": "failed", "b": "same"})
    assert cause in result.rows["a"]["note"]
    assert not survivors(requests)


def test_the_candidate_is_still_verified_when_the_baseline_breaks(gate):
    result = gate("run", *sides("a=crash b=crash", "a=1 b=wrong"))
    assert (result.returncode, result.verdicts) == (1, {"a": "inconclusive", "b": "failed"})


def test_flags_are_spelled_and_passed_on_as_in_the_other_programs(gate):
    result = gate(
        "run", "--time-limit", "1m+", "--b", "1", *sides("a=1", "a=1"), "--c=2", "--", "d=3"
    )
    assert result.verdicts == dict.fromkeys(["a", "--b", "--c", "d"], "same"), result.stderr


def test_a_failure_that_may_be_chance_still_fails_the_candidate_and_says_so(gate):
    result = gate("run", *sides("a=1", "a=crash"))
    assert result.returncode == 1 and "lack of memory can cause this" in result.rows["a"]["note"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (sides("a=wrong", "a=1"), "nothing was compared"),
        (sides("a=1", "a=1") + ["--time_limit=1ms"], "raise --time_limit"),
        (sides("a=1", "a=1") + ["--", "--benchmark_out=x"], "give --save_baseline"),
        (sides("a=1", "b=1"), "no row in common"),
        (sides("a=1", ""), "cannot run: no row matches"),
        (sides("a=1", "a=1 | tee log"), "must be quoted"),
        (sides("a=1", "'a=1"), "not closed"),
        (sides("a=1", "a=1") + ["--benchmark-out", "x"], "give --save_baseline"),
        (sides("a=1", "a=1") + ["--time_limit=soon"], "expected a time"),
        (sides("a=1", "a=1") + ["--candidate=./absent"], "cannot start ./absent"),
        (sides("a=1", "a=1") + ["--baseline=false"], "the baseline (false) cannot run"),
        (sides("a=1", "a=1") + [f"--baseline=FAKE_DEVICE=gpu {FAKE} a=1"], "devices differ"),
        (sides("a=1", "a=1") + ["--save_baseline=x", "--save_candidate=x"], "cannot write x"),
    ],
)
def test_a_gate_that_cannot_do_as_asked_does_not_pass(gate, arguments, cause):
    result = gate("run", *arguments)
    assert result.returncode == 2 and cause in result.stdout + result.stderr


def test_commands_as_people_type_them(gate):
    script = Path("my suite").absolute()
    script.write_text(f'#!/bin/sh\nexec {FAKE} "$@"\n')
    script.chmod(0o755)
    candidate = f"FAKE_SCALE='2' \"{script}\""
    result = gate("run", "--baseline", script, "--candidate", candidate, "--", "a b=1")
    assert result.rows["a b"]["change"] == pytest.approx(1)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_the_suites_and_reports_what_there_is(perf_gate, requests, number):
    screen, terminal = pty.openpty()
    command = [perf_gate, "run", *sides("a=1 b=1", "a=1 b=hang")]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=terminal, text=True) as process:
        while process.poll() is None and ("time", "b", "hang") not in [r[1:] for r in requests()]:
            time.sleep(0.01)
        process.send_signal(number)
        assert "INCOMPLETE: 2 inconclusive; the run was interrupted" in process.stdout.read()
    assert process.returncode == 128 + number
    assert not survivors(requests)
    assert b"pair 1, 2 undecided" in os.read(screen, 1 << 16)


def test_a_killed_gate_leaves_its_measurements_and_spoils_no_older_file(gate, perf_gate, requests):
    for older in "gate.json", "new.json", "new.json.partial":
        Path(older).write_text("older")
    command = [perf_gate, "run", *sides("a=1 b=1", "a=1 b=2~2~hang")]
    with subprocess.Popen([*command, "--json=gate.json", "--save_candidate=new.json"]) as process:
        while process.poll() is None and [r[1:3] for r in requests()].count(("open", "b")) < 6:
            time.sleep(0.01)
        process.kill()
    assert {Path(older).read_text() for older in ("gate.json", "new.json.partial")} == {"older"}
    report = json.loads(Path("gate.json.partial").read_text())
    assert report["exit_status"] == 2 and report["rows"][0]["change"] == pytest.approx(1)
    result = gate("compare", "new.json.partial.2", "new.json.partial.2")
    assert result.returncode == 2 and "interrupted" in result.stdout and len(result.rows) == 2


def test_a_fresh_pair_on_another_device_fails_the_row(gate, requests, monkeypatch):
    monkeypatch.setenv("FAKE_LOSES_DEVICE", "1")
    result = gate("run", *sides("a=1", "a=1"))
    assert result.returncode == 2 and result.verdicts == {"a": "inconclusive"}
    assert "the run was cut short" in result.stdout and "device has changed" in result.stdout

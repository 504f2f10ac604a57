"""What may win, and what may keep a configuration from winning."""

import json
from pathlib import Path

import pytest
from test_tune_search import FAKE, statuses


def count(log, step, value):
    return [event[1:] for event in log()].count([step, f"op/run/X:{value}"])


def test_leaders_that_fail_on_other_shapes_leave_the_win_to_the_right_one(tune, log):
    space = FAKE, "0.05", *(f"0.00{digit}:tail" for digit in range(1, 9)), "0.02", "0.03"
    for _ in "first run", "resumed run":
        result = tune(*space)
        assert (result.winner["tuning"], result.winner["confirmed"]) == ({"X": 9}, True)
        assert statuses(result.winner) == dict.fromkeys(range(1, 9), "wrong")
        assert "X=1: in verify_suite's checks: n:7 is wrong" in result.stdout
        assert [count(log, "verify", value) for value in (1, 9)] == [1, 1]


def test_a_loser_to_a_wrong_leader_is_timed_further(tune, monkeypatch):
    # The start's slow confirmation puts off that of the others.
    monkeypatch.setenv("FAKE_VERIFY", "0.3")
    result = tune(FAKE, "--workers=1", "--benchmark_out=rows.json", "0.9", "0.001:tail", "0.05")
    assert result.winner["tuning"] == {"X": 2}
    rows = json.loads(Path("rows.json").read_text())["benchmarks"]
    assert sum(row["run_type"] == "iteration" and "X:2" in row["name"] for row in rows) >= 6


@pytest.mark.parametrize("finals_time", ["0.001", "0.002"])
def test_a_finalist_that_fails_on_other_shapes_neither_wins_nor_ties(tune, finals_time):
    winner = tune(FAKE, "0.002", f"0.003~{finals_time}:tail").winner
    assert (winner["tuning"], winner["ties"], statuses(winner)) == ({"X": 0}, [], {1: "wrong"})


def test_the_start_too_must_pass_on_other_shapes(tune):
    assert tune(FAKE, "0.001:tail", "0.002").winner["tuning"] == {"X": 1}
    assert tune(FAKE, "--restart", "0.001:tail", "0.002:tail").returncode == 1


def test_past_the_time_limit_unchecked_leaders_do_not_win_and_wait_for_the_next_run(tune):
    # The journal is made to hold many leaders that have never been tried on other shapes.
    tune(FAKE, "--workers=1", "0.002", *["0.003"] * 9)
    [journal] = Path("cache").rglob("*.jsonl")
    journal.write_text(journal.read_text().replace("0.003", "0.001"))
    space = FAKE, "0.002", *["0.001:tail"] * 8, "0.001"
    late = tune(*space, "--time_limit=0.001s")
    assert late.winner["tuning"] == {"X": 0}
    assert f"unchecked    {late.winner['unchecked']} that may be faster" in late.stdout
    assert tune(*space).winner["tuning"] == {"X": 9}


def test_an_older_suite_is_tuned_with_a_note(tune, monkeypatch):
    monkeypatch.setenv("FAKE_OLD", "1")
    result = tune(FAKE, "0.002", "0.001")
    assert (result.winner["tuning"], result.winner["confirmed"]) == ({"X": 1}, False)
    assert "too old to try a winner on other shapes" in result.stdout
    assert "skipped" not in result.stdout


@pytest.mark.parametrize(
    "fault",
    [
        *(f"oom@{step}" for step in ("load", "compile", "open", "close", "verify", "reopen")),
        "crash@load",
        "killed@time",
        "hang@open",
    ],
)
def test_bad_luck_does_not_bar_the_best_configuration(tune, fault):
    result = tune(FAKE, "0.002", f"0.001:{fault}")
    assert (result.winner["tuning"], result.winner["rejected"]) == ({"X": 1}, [])
    assert "failed once" in result.stdout and result.winner["failed_once"]


def test_bad_luck_in_making_the_first_data_does_not_end_the_run(tune):
    assert tune(FAKE, "0.002:oom@load", "0.001").returncode == 0


def test_a_longer_shortage_bars_it_only_until_a_run_finds_the_device_well(tune, log):
    space = FAKE, "0.002", "0.001:oom@open*3"
    for tries in 2, 3:
        assert statuses(tune(*space).winner) == {1: "device_error"}
        assert count(log, "open", 1) == tries
    assert tune(*space).winner["tuning"] == {"X": 1}


@pytest.mark.parametrize("fault", ["wrong@close", "crash@time", "crash@verify", "crash@reopen"])
def test_a_kernels_own_fault_bars_it_even_if_it_shows_only_once(tune, fault):
    for _ in "first run", "resumed run":
        assert tune(FAKE, "0.002", f"0.001:{fault}").winner["tuning"] == {"X": 0}


def test_a_name_that_changes_nothing_is_pointed_out_and_does_not_win(tune):
    result = tune(FAKE, "0.002:idle", "0.0019:idle", "0.0019:idle")
    assert (result.winner["tuning"], result.winner["idle_names"]) == ({"X": 0}, ["X"])
    assert (result.winner["gain"]["value"], result.winner["ties"]) == (1, [])
    assert "no effect    X:" in result.stdout


def test_a_winner_keeps_the_starts_values_for_its_idle_names_alone(tune, log, monkeypatch):
    monkeypatch.setenv("FAKE_IDLE", "DEF")
    winner = tune(FAKE, "--billion", "--time_limit=2s").winner
    assert [winner["tuning"][name] for name in "DEF"] == [1, 1, 1]
    assert winner["gain"]["value"] > 1
    assert ["verify", winner["name"]] in [event[1:] for event in log()]


def test_the_start_wins_against_a_lead_within_the_noise(tune):
    winner = tune(FAKE, "--workers=1", "0.002", "0.001~0.0005~0.006~0.0018").winner
    assert (winner["tuning"], winner["gain"]["value"]) == ({"X": 0}, 1)
    assert winner["ties"][0]["slower_by"]["value"] < 0


def test_cards_that_share_a_name_share_no_journal(tune, monkeypatch):
    for board, units in ("XTX", 48), ("PRO", 48), ("PRO", 42):
        card = {"board": board, "compute_units": units}
        monkeypatch.setenv("FAKE_CONTEXT", json.dumps(card))
        assert tune(FAKE, "0.002", "0.001").winner["resumed"] == 0
        assert card.items() <= json.loads(Path("best.json").read_text())["context"].items()


def test_checks_that_the_suite_skips_are_named(tune, monkeypatch):
    assert "note" not in tune(FAKE, "0.002", "0.001").stdout
    monkeypatch.setenv("FAKE_SKIPPED", "guard zones")
    assert "note: the suite skipped checks: guard zones" in tune(FAKE, "0.002", "0.001").stdout
    assert json.loads(Path("best.json").read_text())["context"]["skipped_checks"] == "guard zones"

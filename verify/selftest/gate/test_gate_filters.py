"""Two implementations or settings of one suite as the gate's two sides."""

import json
from pathlib import Path

import pytest
from result_files import entry, write
from test_gate_run import FAKE

FILTERS = ["--baseline_filter=/boost/", "--candidate_filter=/tuned/"]


def test_run_pairs_rows_whose_names_differ_only_in_the_match(gate):
    rows = "a/boost/1=2 a/tuned/1=1 a/boost/2=1 a/tuned/2=3 b/boost/1=1 c/tuned/1=1 a/std/1=wrong"
    result = gate("run", f"--candidate={FAKE} {rows}", *FILTERS, "--save_baseline=old.json")
    assert result.verdicts == {
        "a/tuned/1": "faster",
        "a/tuned/2": "slower",
        "b/boost/1": "missing",
        "c/tuned/1": "new",
    }
    assert [name for name, row in result.rows.items() if row["fails_gate"]] == ["a/tuned/2"]
    saved = json.loads(Path("old.json").read_text())["benchmarks"]
    assert {each["run_name"] for each in saved} == {f"a/boost/{n}/manual_time" for n in (1, 2)}


def test_a_setting_against_the_default(gate):
    sides = f"--baseline={FAKE} a=1", f"--candidate={FAKE} a/cache:cold=2"
    result = gate("run", *sides, "--candidate_filter=/cache:cold")
    assert result.verdicts == {"a/cache:cold": "slower"}


def test_compare_takes_one_file_and_several_partners_for_one_baseline(gate):
    file = write("run.json", *(entry(f"a/wg:{size}", size) for size in (32, 64, 256)))
    result = gate("compare", file, "--baseline_filter=wg:64", "--candidate_filter=wg:(32|256)")
    assert result.verdicts == {"a/wg:256": "slower", "a/wg:32": "faster"}
    assert "both sides" not in result.stdout


@pytest.mark.parametrize(
    ("baseline", "cause"),
    [("wg:[0-9]+", "narrow --baseline_filter"), ("typo", "matches 'typo'"), ("(", "not a regular")],
)
def test_filters_that_pair_nothing_or_too_much(gate, baseline, cause):
    file = write("run.json", *(entry(f"a/wg:{size}", size) for size in (32, 64, 256)))
    result = gate("compare", file, f"--baseline_filter={baseline}", "--candidate_filter=wg:32")
    assert result.returncode == 2 and cause in result.stderr

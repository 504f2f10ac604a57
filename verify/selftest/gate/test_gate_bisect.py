"""perf_gate bisect, in small repositories whose suite is scripted."""

import json
import os
from pathlib import Path

import pytest
from test_gate_run import FAKE, requests  # noqa: F401
from test_gate_script import git

BUILD = "--build=! grep -q broken rows && (cat suite rows | tr -d '\\n' >built) && chmod +x built"
FLAGS = [BUILD, "--suite=built", "--repository=a repo"]


@pytest.fixture
def commit(gate, tmp_path, monkeypatch):
    """Commits the rows of the suite, and returns the commit."""
    (tmp_path / "scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "scratch"))
    git("init", "-q", "--initial-branch=main", "a repo")
    Path("a repo/suite").write_text(f'exec {FAKE} "$@" ')

    def make(rows):
        Path("a repo/rows").write_text(rows)
        git("-C", "a repo", "add", ".")
        git("-C", "a repo", "commit", "-q", "--allow-empty", "-m", rows)
        return git("-C", "a repo", "rev-parse", "HEAD").strip()

    return make


def test_names_the_commit_and_measures_only_the_rows_that_differ(gate, commit, requests):  # noqa: F811
    history = ["a=1 b=1"] * 2 + ["broken", "a=1 b=1", "a=1 b=1.15", "a=1 b=1.15"]
    commits = [commit(rows) for rows in history]
    Path("a repo/rows").write_text("not committed")
    result = gate("bisect", f"{commits[0]}..", *FLAGS)
    assert result.returncode == 1 and "does not build" in result.stderr
    assert result.stdout.splitlines()[-2:] == [
        f"The first bad commit: {commits[4]} a=1 b=1.15",
        "  slower b: +15.0% [+15.0%, +15.0%], threshold 7.5%",
    ]
    assert json.loads(Path("report.json").read_text())["candidate"].startswith(commits[4])
    assert [request[1:3] for request in requests()].count(("open", "a")) == 4
    assert git("-C", "a repo", "status", "--short", "--branch") == "## main\n M rows\n"
    assert not os.listdir("scratch")


def test_finds_a_wrong_result_but_not_one_that_was_wrong_before(gate, commit):
    commits = [commit(f"a={a} b=wrong c=1") for a in ("1", "1", "wrong", "wrong")]
    result = gate("bisect", f"{commits[0]}..main", *FLAGS)
    assert f"The first bad commit: {commits[2]}" in result.stdout
    assert result.verdicts == {"a": "failed"}


def test_one_crash_of_the_good_end_does_not_pass_for_wrong_before(gate, commit, requests):  # noqa: F811
    first, culprit = commit("a=crash~1~1 b=1"), commit("a=crash b=1")
    assert f"The first bad commit: {culprit}" in gate("bisect", f"{first}..", *FLAGS).stdout


def test_a_commit_that_does_not_build_may_be_the_one(gate, commit):
    commits = [commit(rows) for rows in ("a=1", "broken", "a=wrong")]
    result = gate("bisect", f"{commits[0]}..", *FLAGS)
    assert result.returncode == 1
    assert all(f"May be the first bad commit: {each}" in result.stdout for each in commits[1:])


def test_a_branch_that_lacks_an_earlier_gain_is_not_blamed(gate, commit):
    commit("a=2")
    git("-C", "a repo", "checkout", "-qb", "old")
    commit("a=2"), commit("a=2"), commit("a=2")
    git("-C", "a repo", "checkout", "-q", "main")
    good = commit("a=1")
    git("-C", "a repo", "merge", "-q", "--no-edit", "old")
    culprit = commit("a=1.5")
    assert f"The first bad commit: {culprit}" in gate("bisect", f"{good}..", *FLAGS).stdout


def test_ends_that_do_not_differ(gate, commit):
    first, _ = commit("a=1"), commit("a=1.01")
    result = gate("bisect", f"{first}..", *FLAGS, "--suite=FAKE_SCALE=2 {}/built")
    assert result.returncode == 0 and "The ends do not differ" in result.stdout
    assert result.rows["a"]["baseline"]["seconds"] == pytest.approx(2)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["HEAD"], "expected GOOD..BAD"),
        (["absent..HEAD"], "'absent' is not a revision"),
        (["HEAD..HEAD~"], "give the older commit first"),
        (["HEAD~..HEAD"], "broken does not build"),
        (["HEAD~..HEAD", "--suite=/bin/true"], "the same at every commit"),
    ],
)
def test_what_cannot_be_bisected(gate, commit, arguments, cause):
    commit("a=1"), commit("broken")
    result = gate("bisect", *FLAGS, *arguments)
    assert result.returncode == 2 and cause in result.stderr
    assert not os.listdir("scratch")

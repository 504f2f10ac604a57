"""The gate step of action.yml, in a small repository whose build only copies a file."""

import os
import subprocess
from pathlib import Path

import pytest
from test_gate_script import git, set_suite_time

STEPS = Path(__file__).parents[3] / ".github/action/steps"


@pytest.fixture
def gate_step(perf_gate, tmp_path, monkeypatch):
    (tmp_path / "clgauge/bin").mkdir(parents=True)
    (tmp_path / "clgauge/bin/perf_gate").symlink_to(perf_gate)
    (tmp_path / "a project").mkdir()
    monkeypatch.chdir(tmp_path / "a project")
    git("init", "-q")
    for seconds in 1, 2:
        set_suite_time(seconds)
        git("add", ".")
        git("commit", "-qm", "a change")
    defaults = {
        "RUNNER_TEMP": tmp_path,
        "GITHUB_OUTPUT": tmp_path / "output",
        "GITHUB_STEP_SUMMARY": tmp_path / "summary.md",
        "GATE_BUILD": "install -D suite build/my_perf",
        "GATE_SUITE": "build/my_perf",
        "GATE_BASELINE": "HEAD^1",
        "GATE_FLAGS": "",
    }
    return lambda **inputs: subprocess.run(
        [STEPS, "gate"], env=os.environ | defaults | inputs, capture_output=True, text=True
    )


def test_a_slowdown_fails_the_step_and_is_shown(gate_step, tmp_path):
    assert gate_step().returncode == 1
    assert "| **slower** | `a` |" in (tmp_path / "summary.md").read_text()
    reports = Path((tmp_path / "output").read_text().strip().removeprefix("reports="))
    assert len(list(reports.iterdir())) == 5


def test_flags_are_split_but_not_expanded(gate_step):
    result = gate_step(GATE_FLAGS="--threshold=200%\n-- '$(b) *=1'")
    assert result.returncode == 0 and "$(b) *" in result.stdout


@pytest.mark.parametrize(
    ("inputs", "cause"),
    [({"GATE_BASELINE": "HEAD~2"}, "fetch-depth"), ({"GATE_BUILD": "false"}, "does not build")],
)
def test_a_bad_input_is_no_regression(gate_step, inputs, cause):
    result = gate_step(**inputs)
    assert result.returncode == 2 and cause in result.stderr

"""The steps of action.yml, in a small repository whose build only copies a file."""

import os
import re
import subprocess
from pathlib import Path

import pytest
from test_gate_script import git, set_suite_time

ROOT = Path(__file__).parents[3]
STEPS = ROOT / ".github/action/steps"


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
    return lambda step="gate", **inputs: subprocess.run(
        [STEPS, step], env=os.environ | defaults | inputs, capture_output=True, text=True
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


def test_a_runner_with_current_tools_keeps_them(gate_step, tmp_path):
    assert gate_step("find_tools").returncode == 0
    assert not (tmp_path / "output").exists()


def test_the_build_gets_new_tools_where_the_runners_are_too_old(gate_step, tmp_path):
    programs = {
        "c++": "exit 1",
        "cmake": "exit 1",
        # It makes tools that print how they were called.
        "micromamba": """while [ "$1" != --prefix ]; do shift; done
            mkdir -p "$2/bin"
            for tool in g++ cmake; do ln -s /bin/echo "$2/bin/$tool"; done""",
    }
    for name, script in programs.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)
    old = {"PATH": f"{tmp_path}:{os.environ['PATH']}", "CXX": str(tmp_path / "c++")}
    assert gate_step("find_tools", **old).returncode == 0
    assert (tmp_path / "output").read_text() == "are_too_old=true\n"
    assert gate_step("get_tools", **old).returncode == 0
    built = gate_step(GATE_BUILD='"$CXX" a.cpp && cmake new && false', **old).stdout
    assert built == f"--sysroot=/ -Wl,-rpath,{tmp_path}/clgauge-tools/gcc/lib a.cpp\nnew\n"


def test_no_workflow_uses_a_release_that_runs_on_node_20():
    first_on_node_24 = {"checkout": 5, "cache": 5, "upload-artifact": 6, "setup-micromamba": 3}
    files = [ROOT / "action.yml", *ROOT.glob(".github/workflows/*"), *ROOT.glob("docs/*.md")]
    text = "".join(file.read_text() for file in files)
    used = re.findall(r"uses: (?:actions|mamba-org)/([\w-]+)[\w/]*@v(\d+)", text)
    assert {action for action, _ in used} == first_on_node_24.keys()
    assert all(int(major) >= first_on_node_24[action] for action, major in used)

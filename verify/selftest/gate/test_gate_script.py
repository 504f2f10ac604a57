"""scripts/gate, in a small repository whose build only copies files."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest
from test_gate_run import FAKE


def git(*arguments):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
    return subprocess.check_output(["git", *identity, *arguments], text=True)


def set_suite_time(seconds):
    Path("suite").write_text(f'#!/bin/sh\nexec {FAKE} a={seconds} "$@"\n')


@pytest.fixture
def run_script(perf_gate, tmp_path, monkeypatch):
    root = tmp_path / "it's a $repo"
    (root / "scripts").mkdir(parents=True)
    monkeypatch.chdir(root)
    shutil.copy(Path(__file__).parents[3] / "scripts/gate", "scripts")
    shutil.copytree(Path(__file__).parents[3] / "scripts/lib", "scripts/lib")
    Path("scripts/build").write_text(
        '#!/bin/sh -e\ncd "$(dirname "$0")/.."\n'
        f"install -D suite build/perf_suite\nln -sf '{perf_gate}' build/perf_gate\n"
    )
    Path("scripts/build").chmod(0o755)
    Path(".gitignore").write_text("/build/\n")
    set_suite_time(1)
    git("init", "-q")
    git("add", ".")
    git("commit", "-qm", "first")
    return lambda *flags: subprocess.run(["scripts/gate", *flags], capture_output=True, text=True)


def test_gates_the_working_copy_against_a_revision(run_script):
    set_suite_time(2)
    assert run_script("--json=build/gate.json", "--", "b=1").returncode == 1
    rows = json.loads(Path("build/gate.json").read_text())["rows"]
    assert [row["verdict"] for row in rows] == ["slower", "same"]
    assert git("status", "--porcelain") == " M suite\n"
    git("commit", "-qam", "second")
    assert run_script("HEAD~").returncode == 1
    assert run_script("HEAD").returncode == 0


def test_a_bad_revision_or_build_is_not_a_regression(run_script):
    result = run_script("absent")
    assert result.returncode == 2 and "'absent' is not a revision" in result.stderr
    Path("suite").unlink()
    result = run_script()
    assert result.returncode == 2 and "does not build" in result.stderr


def test_bisects_with_the_projects_own_build(run_script):
    for seconds in 2, 2.01:
        set_suite_time(seconds)
        git("commit", "-qam", f"takes {seconds} s")
    result = run_script("--bisect", "HEAD~2..HEAD")
    assert result.returncode == 1 and result.stdout.splitlines()[-2].endswith(" takes 2 s")

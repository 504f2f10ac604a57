import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).parents[1] / "suites"))

BUILD = Path(os.environ.get("CLGAUGE_BUILD_DIR", Path(__file__).parents[3] / "build")).resolve()


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, tmp_path_factory, monkeypatch):
    """Each test has journals of its own, and all share the driver's cache of kernels."""
    monkeypatch.chdir(tmp_path)
    kernels = os.environ.get("POCL_CACHE_DIR", str(tmp_path_factory.getbasetemp() / "kernels"))
    monkeypatch.setenv("POCL_CACHE_DIR", kernels)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


@pytest.fixture(autouse=True)
def log(tmp_path, monkeypatch):
    """Gives the fake suite's events so far, as process, event and row."""
    path = tmp_path / "log"
    path.touch()
    monkeypatch.setenv("FAKE_LOG", str(path))
    return lambda: [(line + " ").split(" ")[:3] for line in path.read_text().splitlines()]


@pytest.fixture
def build():
    return BUILD


@pytest.fixture
def run():
    def run_program(program, *arguments):
        command = [BUILD / program, *map(str, arguments)]
        return subprocess.run(command, capture_output=True, text=True, timeout=300)

    return run_program


@pytest.fixture
def tune(run):
    """Runs perf_tune. The result has the JSON's `winners`, and the first of those as `winner`."""

    def run_tuner(*arguments):
        report = Path("best.json")
        report.unlink(missing_ok=True)
        result = run("perf_tune", "--json", report, *arguments)
        result.winners = json.loads(report.read_text())["winners"] if report.exists() else []
        result.winner = result.winners[0] if result.winners else None
        return result

    return run_tuner

import json
import os
import subprocess
from pathlib import Path

import pytest


@pytest.fixture
def perf_gate():
    default = Path(__file__).parents[3] / "build"
    return Path(os.environ.get("CLGAUGE_BUILD_DIR", default)).resolve() / "perf_gate"


@pytest.fixture
def gate(perf_gate, tmp_path, monkeypatch):
    """Runs perf_gate in an empty folder. The result has the JSON report's `rows`, by name."""
    monkeypatch.chdir(tmp_path)

    def run(command, *arguments):
        report = tmp_path / "report.json"
        report.unlink(missing_ok=True)
        result = subprocess.run(
            [perf_gate, command, f"--json={report}", *arguments],
            capture_output=True,
            text=True,
            timeout=120,
        )
        rows = json.loads(report.read_text())["rows"] if report.exists() else []
        result.rows = {row["name"].removesuffix("/manual_time"): row for row in rows}
        result.verdicts = {name: row["verdict"] for name, row in result.rows.items()}
        return result

    return run

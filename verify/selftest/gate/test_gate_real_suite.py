"""What perf_gate run saves from the real perf_suite. verify/selftest/suites plants faults in it."""

import json
import subprocess
import sys
from pathlib import Path

import pytest


def test_saved_sides_hold_true_bytes_and_make_a_report(gate, perf_gate):
    suite = perf_gate.with_name("perf_suite")
    result = gate(
        "run",
        *[f"--baseline={suite}", f"--candidate={suite}", "--threshold=900%", "--time_limit=1ms+"],
        *["--save_baseline=old.json", "--save_candidate=new.json", "--"],
        *["--benchmark_filter=^copy_on_device/std/", "--types=int32", "--sizes=1000"],
    )
    assert result.returncode == 0, result.stdout + result.stderr

    saved = json.loads(Path("new.json").read_text())
    assert "caches" in saved["context"]
    entry = saved["benchmarks"][0]
    assert entry["parameters"]["n"] == 1000
    assert entry["bytes_per_second"] * entry["real_time"] / 1e9 == pytest.approx(8000)
    report = Path(__file__).parents[3] / "scripts/report.py"
    subprocess.run([sys.executable, report, "old.json", "new.json"], check=True)
    page = Path("report.html").read_text()
    assert "2 rows verified" in page and "Host memory" in page

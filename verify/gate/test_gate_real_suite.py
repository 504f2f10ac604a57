"""perf_gate run on the real perf_suite, with faults planted in the driver."""

import json
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

ROW = "max_element/boost/int32/n:65536"


@pytest.fixture
def run_with(gate, perf_gate):
    def run(fault, *flags):
        suite = str(perf_gate.with_name("perf_suite"))
        preload = f"LD_PRELOAD={perf_gate.with_name('libclgauge_faults.so')}"
        # The sanitizer's runtime would otherwise insist on being loaded first.
        faulty = [preload, "ASAN_OPTIONS=verify_asan_link_order=0:detect_leaks=0"]
        return gate(
            "run",
            f"--baseline={shlex.quote(suite)}",
            f"--candidate={shlex.join(['env', *faulty, f'CLGAUGE_FAULT={fault}', suite])}",
            *flags,
            *["--", "--benchmark_filter=^max_element/boost/", "--types=int32", "--sizes=64K"],
        )

    return run


def test_a_large_slowdown_is_caught_and_the_saved_sides_make_a_report(run_with):
    result = run_with("slow:900", "--save_baseline=old.json", "--save_candidate=new.json")
    assert (result.returncode, result.verdicts) == (1, {ROW: "slower"})

    entry = json.loads(Path("new.json").read_text())["benchmarks"][0]
    assert entry["bytes_per_second"] * entry["real_time"] / 1e9 == pytest.approx(4 * 65536)
    report = Path(__file__).parents[2] / "scripts/report.py"
    subprocess.run([sys.executable, report, "old.json", "new.json"], check=True)
    assert "2 rows verified" in Path("report.html").read_text()


@pytest.mark.parametrize(("fault", "cause"), [("skip_kernels", "wrong"), ("segfault", "SIGSEGV")])
def test_a_broken_candidate_fails(run_with, fault, cause):
    result = run_with(fault)
    assert (result.returncode, result.verdicts) == (1, {ROW: "failed"})
    assert cause in result.rows[ROW]["note"]

"""Cases' rows, which have no type and no n, in the console, the JSON, the gate and the report."""

import re
import subprocess
import sys
from pathlib import Path

from programs import run, strict_json

REPORT = Path(__file__).parents[3] / "scripts" / "report.py"
KERNELS = """
#include "factor.h"
kernel void scale(global const REAL* x, global REAL* y) {
  y[get_global_id(0)] = FACTOR * x[get_global_id(0)];
}
kernel void plain(global const REAL* x, global REAL* y) {
  y[get_global_id(0)] = x[get_global_id(0)] + x[get_global_id(0)];
}
"""
CASE = """
format = 1
source = "scale.cl"
defines = {{ REAL = "{real}" }}
flops = "{size}"
[shape]
{shape}
[data]
x = {{ type = "{real}", size = "{size}" }}
y = {{ type = "{real}", size = "{size}", role = "output" }}
[reference]
kernel = "plain"
args = ["x", "y"]
global = ["{size}"]
[run.mine]
kernel = "scale"
args = ["x", "y"]
global = ["{size}"]
"""


def measure(folder, shape="", size="256", real="float", factor="2"):
    """Writes a case into `folder`, and its results to FOLDER.json."""
    Path(folder).mkdir()
    Path(folder, "scale.cl").write_text(KERNELS)
    Path(folder, "factor.h").write_text(f"#define FACTOR {factor}\n")
    Path(folder, "scale.toml").write_text(CASE.format(shape=shape, size=size, real=real))
    flags = ["--benchmark_repetitions=2", "--benchmark_min_time=0.001"]
    result = run("perf_suite", f"--case={folder}", f"--benchmark_out={folder}.json", *flags)
    assert result.status == 0, result.output
    result.document = strict_json(Path(f"{folder}.json").read_text())
    return result


def test_every_shape_reaches_the_table_the_file_and_the_report():
    result = measure("case", "n = [64, 128]\nrows = 4", "n * rows")
    line = (
        r"^scale/mine/n:(\d+)/rows:4 .* verified \(reference: kernel\)   [\d.]+ GFLOP/s, \w+-bound"
    )
    assert re.findall(line, result.stdout, re.M) == ["64", "128"]
    assert "Side by side" not in result.stdout
    entry = result.document["benchmarks"][0]
    assert entry["parameters"] == {"input": "random", "n": 64, "rows": 4}
    assert entry["reference_kind"] == "kernel"
    assert [kernel["name"] for kernel in entry["kernel_info"]] == ["scale"]
    subprocess.run([sys.executable, REPORT, "case.json"], check=True)
    page = Path("report.html").read_text()
    assert "scale: roofline" in page and "n:128 rows:4" in page


def test_a_case_with_doubles_gets_the_float64_peak(pocl, monkeypatch):
    monkeypatch.setenv("CLGAUGE_DEVICE", pocl["CLGAUGE_DEVICE"])
    assert measure("case", real="double").document["context"]["peaks"]["float64_flops_per_second"]


def test_the_gate_sees_an_edited_header_but_not_another_folder():
    measure("old"), measure("moved"), measure("edited", factor="(1 + 1)")
    same = run("perf_gate", "compare", "old.json", "moved.json").stdout
    assert "both sides ran the same kernel sources in 1 row" in same
    changed = run("perf_gate", "compare", "old.json", "edited.json").stdout
    assert "the kernel sources differ in 1 of 1 row: scale/mine\n" in changed

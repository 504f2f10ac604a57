"""Builds and runs users' projects."""

import json
import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
EXAMPLE = ROOT / "docs/example"
BUILD = Path(os.environ.get("CLGAUGE_BUILD_DIR", ROOT / "build")).resolve()
QUICK = ["--benchmark_repetitions=1", "--benchmark_min_time=0.001"]


def run(*command, status=0):
    """Returns all that the command printed. A `status` of None stands for any failure."""
    result = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    assert result.returncode != 0 if status is None else result.returncode == status, result.stdout
    return result.stdout


def build(source, folder, *flags):
    run("cmake", "-S", source, "-B", folder, *flags)
    run("cmake", "--build", folder)
    return folder


def timed_rows(suite, *flags):
    """The rows of a run that must hold, by name."""
    output = subprocess.check_output([suite, "--benchmark_format=json", *QUICK, *flags])
    rows = json.loads(output)["benchmarks"]
    return {row["run_name"].removesuffix("/manual_time"): row for row in rows}


def assert_example_works(folder):
    assert "[  PASSED  ] 3 tests" in run(folder / "example_verify", "--max_size=5000")
    assert set(timed_rows(folder / "example_perf", "--sizes=1000")) == {
        "saxpy/simple/float32/n:1000",
        *(f"transpose/tiled/float32/n:1000/tile:{tile}" for tile in (4, 8, 16)),
    }

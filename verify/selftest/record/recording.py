"""Runs perf_record, and reads what it has left."""

import os
import re
import subprocess
import sys
import tomllib
from dataclasses import dataclass
from pathlib import Path

import pytest
from programs import BUILD, Result, run, strict_json

PROGRAM = BUILD / "recorded_program"
FOLDER = Path("recording")
REPORT = Path(__file__).parents[3] / "scripts/report.py"

# Before a program's command, this puts watching_layer.cpp between the recording and the driver.
WATCHING_LAYER = str(BUILD / "libclgauge_watching_layer.so")
UNDER_WATCH = ["sh", "-c", 'OPENCL_LAYERS="$0:${OPENCL_LAYERS%%:*}" exec "$@"', WATCHING_LAYER]


@dataclass
class Recording(Result):
    @property
    def profile(self):
        return strict_json((FOLDER / "profile.json").read_text())

    @property
    def kernels(self):
        return {kernel["name"]: kernel for kernel in self.profile["kernels"]}

    @property
    def launches(self):
        return {name: kernel["count"] for name, kernel in self.kernels.items()}

    @property
    def trace(self):
        return strict_json((FOLDER / "trace.json").read_text())["traceEvents"]


def record(*command, flags=(), **options):
    result = run("perf_record", *flags, "--", *map(str, command), **options)
    return Recording(result.status, result.stdout, result.stderr)


def profile(*command, **options):
    return record(*command, flags=["--profile_only"], **options)


def record_python(script, prefix=(), env=None, **options):
    """Records a script that may use all of small_program.py."""
    pytest.importorskip("pyopencl")
    variables = {"PYTHONPATH": str(Path(__file__).parent)} | (env or {})
    script = "from small_program import *\n" + script
    return record(*prefix, sys.executable, "-c", script, env=variables, **options)


def record_k(source, script, **options):
    return record_python(f"k = build({source!r}).k\n{script}", **options)


def watched(**variables):
    """The variables that put watching_layer.cpp into every process."""
    log = os.path.abspath("watched.log")
    return {"OPENCL_LAYERS": WATCHING_LAYER, "WATCH_LOG": log} | variables


def watched_events():
    log = Path("watched.log")
    return log.read_text().splitlines() if log.exists() else []


def report_of(profile_file):
    subprocess.run([REPORT, profile_file], check=True)
    return Path("report.html").read_text()


def case(name, folder=FOLDER):
    return tomllib.loads((folder / f"{name}.toml").read_text())


def replay(folder):
    """Each row's error, or None."""
    quick = ["--benchmark_repetitions=1", "--benchmark_min_time=0.001"]
    result = run("perf_suite", f"--case={folder}", "--benchmark_out=rows.json", *quick)
    result.document = strict_json(Path("rows.json").read_text())
    assert result.status == bool(result.errors)
    return {name.removesuffix("/recorded"): result.errors.get(name) for name in result.rows}


def edit(path, old, new):
    text = path.read_text()
    assert re.search(old, text)
    path.write_text(re.sub(old, new, text))

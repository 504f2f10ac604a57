"""Runs the built programs, with or without a planted driver fault."""

import json
import os
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

BUILD = Path(os.environ.get("CLGAUGE_BUILD_DIR", Path(__file__).parents[3] / "build")).resolve()

# Later flags override these.
QUICK = [
    "--types=int32",
    "--sizes=1000",
    "--benchmark_repetitions=2",
    "--benchmark_min_time=0.001",
]


def preloading(library):
    return {
        "LD_PRELOAD": f"{BUILD / library}:{os.environ.get('LD_PRELOAD', '')}",
        # The library replaces no allocator, so AddressSanitizer need not come first.
        "ASAN_OPTIONS": f"{os.environ.get('ASAN_OPTIONS', '')}:verify_asan_link_order=0",
    }


def with_fault(fault, marker=None):
    """The variables that plant `fault`: in every process, or with `marker` only in the first."""
    variables = preloading("libclgauge_faults.so") | {"CLGAUGE_FAULT": fault}
    return variables | ({"CLGAUGE_FAULT_MARKER": str(marker)} if marker else {})


def as_gpu(**variables):
    """The variables that disguise the device; as_gpu.cpp lists the further ones."""
    return preloading("libclgauge_as_gpu.so") | variables


def start(program, *flags, env=None, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(
        [BUILD / program, *flags],
        env=os.environ | (env or {}),
        errors="replace",
        **pipes | options,
    )


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def strict_json(text):
    def refuse(constant):
        raise ValueError(f"{constant} is not JSON")

    return json.loads(text, parse_constant=refuse)


@dataclass
class Result:
    status: int
    stdout: str
    stderr: str
    document: dict | None = None

    @property
    def output(self):
        return self.stdout + self.stderr

    @property
    def rows(self):
        """The JSON's entries, by the name that the console gives their row."""
        rows = {}
        for entry in self.document["benchmarks"]:
            rows.setdefault(entry["run_name"].removesuffix("/manual_time"), []).append(entry)
        return rows

    @property
    def errors(self):
        failed = {name: row[0] for name, row in self.rows.items() if row[0].get("error_occurred")}
        return {name: entry["error_message"] for name, entry in failed.items()}

    @property
    def left_out(self):
        return {row["name"]: row["reason"] for row in self.document["context"]["left_out"]}


def finish(process):
    try:
        stdout, stderr = process.communicate(timeout=600)
    finally:
        process.kill()
    # A worker's findings do not reach the exit status.
    assert "Sanitizer" not in (stderr or "") and "runtime error:" not in (stderr or ""), stderr
    return Result(process.returncode, stdout or "", stderr or "")


def run(program, *flags, **options):
    return finish(start(program, *flags, **options))


def options_for_program_scope_variables():
    """A case's line. PoCL 3 has such variables only in OpenCL C 2.0, and later ones in 3.0."""
    is_old = "driver 3." in run("perf_suite", "--list_devices").stdout
    return f'options = "-cl-std={"CL2.0" if is_old else "CL3.0"}"\n'


def perf(rows, *flags, program="perf_suite", **options):
    """A short run of the rows that match. The result has the `document` that it saved, if any."""
    out = Path("out.json")
    out.unlink(missing_ok=True)
    flags = [*QUICK, f"--benchmark_filter={rows}", f"--benchmark_out={out}", *flags]
    result = run(program, *flags, **options)
    if out.exists():
        result.document = strict_json(out.read_text())
    return result


def planted(rows, *flags, **options):
    return perf(rows, "--types=float32", *flags, program="planted_perf", **options)

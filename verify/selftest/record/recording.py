"""Runs perf_record, and reads what it has left."""

from dataclasses import dataclass
from pathlib import Path

from programs import BUILD, Result, run, strict_json

PROGRAM = BUILD / "recorded_program"
FOLDER = Path("recording")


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

"""Runs rows of perf_suite under small_device.cpp, and returns what they launched."""

import os
from pathlib import Path

from programs import BUILD, perf


def perf_on_small_device(rows, *flags, **limits):
    """The run's result, and its launches as a set of (kernel, work-group size, work-groups)."""
    log = Path("launches.txt").resolve()
    log.write_text("")
    env = {f"SMALL_{name.upper()}": str(value) for name, value in limits.items()} | {
        "LD_PRELOAD": f"{BUILD / 'libclgauge_small_device.so'}:{os.environ.get('LD_PRELOAD', '')}",
        "SMALL_LAUNCH_LOG": str(log),
    }
    result = perf(rows, "--sizes=4500", "--benchmark_repetitions=1", *flags, env=env)
    lines = (line.split() for line in log.read_text().splitlines())
    # The kernel that tries a new device's guard zones is no part of a row.
    return result, {
        (name, int(size), int(count)) for name, size, count in lines if name != "overrun"
    }

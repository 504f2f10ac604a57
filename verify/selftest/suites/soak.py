#!/usr/bin/env python3
"""Checks that many short runs of perf_suite, error paths included, end with the right status and
no signal, and that its memory stays flat over many repetitions.

CLGAUGE_BUILD_DIR names the build (build/ by default), and CLGAUGE_DEVICE the device.
"""

import argparse
import itertools
import os
import sys
import tempfile
import time
from pathlib import Path

from programs import QUICK, finish, perf, start, with_fault

# The exit status, flags and fault of each kind of run.
RUNS = [
    (0, "", None),
    (0, "--timer=device", None),
    (0, "--timer=batch", None),
    (0, "--benchmark_enable_random_interleaving", None),
    (1, "--dump=dump", "skip_kernels:3"),
    (1, "", "flip_bit"),
    (1, "", "fail_allocation:2"),
    (1, "", "fail_first_use:5"),
    (1, "", "fail_build"),
    (1, "", "fail_one_launch:2"),
    (1, "", "lose_device:2"),
    (1, "", "segfault:1"),
    (1, "", "abort"),
    (1, "--timer=device", "backward_clock"),
    (2, "", "no_platform"),
    (2, "--sizes=2^40", None),
    (2, "--device=abacus", None),
]
ROWS = "^(copy_on_device/boost|zero_fill/(kernel|std))/"

# A leak of a few bytes a call, or of a few pages a repetition, is well past this.
MAX_GROWTH_KIB = 4096


def check_short_runs(count):
    for number, (status, flags, fault) in zip(range(1, count + 1), itertools.cycle(RUNS)):
        env = with_fault(fault) if fault else None
        result = perf(ROWS, "--work_group_sizes=32", *flags.split(), env=env)
        if result.status != status or (result.document is None) != (status == 2):
            sys.exit(f"run {number} ({flags} {fault}) ended with {result.status}:\n{result.output}")
    print(f"{count} runs ended with the right status and no signal")


def resident_kib(pid):
    fields = Path(f"/proc/{pid}/status").read_text().split()
    return int(fields[fields.index("VmRSS:") + 1])


def sample_memory(flags):
    """The resident memory of perf_suite and its worker together, while both run."""
    suite = start("perf_suite", *flags)
    samples = []
    while suite.poll() is None:
        try:
            [worker] = Path(f"/proc/{suite.pid}/task/{suite.pid}/children").read_text().split()
            samples.append(resident_kib(suite.pid) + resident_kib(worker))
        except (OSError, ValueError):
            pass  # One of them has not started, or has ended.
        time.sleep(0.02)
    result = finish(suite)
    if result.status != 0 or len(samples) < 10:
        sys.exit(f"{len(samples)} samples, and status {result.status}:\n{result.output}")
    return samples


def check_memory(repetitions):
    for row, timer in [
        ("max_element/boost", "wall"),
        ("max_element/boost", "device"),
        ("zero_fill/boost", "batch"),
        ("sort/boost", "wall"),
    ]:
        perf(f"^{row}/")  # The compiler's memory comes and goes before the repetitions.
        flags = [f"--benchmark_filter=^{row}/", f"--timer={timer}", "--benchmark_min_time=0.003"]
        samples = sample_memory([*QUICK, *flags, f"--benchmark_repetitions={repetitions}"])
        early, late = (samples[len(samples) * tenths // 10] for tenths in (3, 9))
        print(f"{row}, {timer} timer, {repetitions} repetitions: {early} KiB, then {late} KiB")
        if late - early > MAX_GROWTH_KIB:
            sys.exit("memory grows")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=200)
    parser.add_argument("--repetitions", type=int, default=1000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        check_short_runs(options.runs)
        check_memory(options.repetitions)


if __name__ == "__main__":
    main()

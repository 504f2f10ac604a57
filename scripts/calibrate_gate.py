#!/usr/bin/env python3
"""Measures how often perf_gate raises a false alarm and how often it catches a planted slowdown.

examples:
  scripts/calibrate_gate.py false-alarms --gates 100
  scripts/calibrate_gate.py planted --gates 20 --exact
  scripts/calibrate_gate.py planted --slowdown 3 --threshold 2% -- --device=gpu
  scripts/calibrate_gate.py stored RUNS/same-*.json
  scripts/calibrate_gate.py speed

Flags after -- go to perf_suite. docs/gate-method.md holds the results.
"""

import argparse
import itertools
import json
import os
import random
import shlex
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

RELAY = "--relay"
WORKER_CHANNEL = 3


@dataclass
class Outcome:
    rows: list[dict[str, Any]]
    status: int
    seconds: float

    def is_slower(self, prefix: str = "") -> bool:
        return any(r["verdict"] == "slower" and r["name"].startswith(prefix) for r in self.rows)

    def excludes_zero(self) -> bool:
        return any(
            r["interval"] and not r["interval"][0] <= 0 <= r["interval"][1] for r in self.rows
        )


@dataclass
class Experiment:
    options: argparse.Namespace
    suite_flags: list[str]
    scratch: Path

    def gate(self, command: str, *arguments: object) -> Outcome:
        report = self.scratch / "report.json"
        words = [self.options.build / "perf_gate", command, f"--json={report}", *arguments]
        report.unlink(missing_ok=True)
        start = time.monotonic()
        result = subprocess.run([str(word) for word in words], capture_output=True, text=True)
        seconds = time.monotonic() - start
        rows = json.loads(report.read_text())["rows"] if report.exists() else []
        if not rows or any(row["verdict"] in ("failed", "missing") for row in rows):
            sys.exit(f"the gate did not compare every row:\n{result.stdout}{result.stderr}")
        return Outcome(rows, result.returncode, seconds)

    def run_gates(self, baseline: list[str], candidate: list[str], rows: list[str]) -> None:
        options = self.options
        suite = str(options.build / "perf_suite")
        outcomes = []
        for number in range(1, options.gates + 1):
            outcome = self.gate(
                "run",
                f"--baseline={shlex.join([*baseline, suite])}",
                f"--candidate={shlex.join([*candidate, suite])}",
                f"--threshold={options.threshold}",
                f"--time_limit={options.time_limit}",
                *["--", "--types=int32", *rows, *self.suite_flags],
            )
            outcomes.append(outcome)
            summary = ", ".join(
                f"{row['verdict']} {row['change']:+.1%} ({row['candidate']['runs']} pairs)"
                for row in outcome.rows
            )
            print(f"gate {number}, {outcome.seconds:.1f} s: {summary}", flush=True)
        seconds = [outcome.seconds for outcome in outcomes]
        print(f"red: {sum(outcome.is_slower() for outcome in outcomes)} of {len(outcomes)} gates")
        print(f"an interval without zero: {sum(each.excludes_zero() for each in outcomes)} gates")
        judged = [row for outcome in outcomes for row in outcome.rows]
        print("rows:", dict(Counter(row["verdict"] for row in judged)))
        change = statistics.median(row["change"] for row in judged)
        pairs = statistics.median(row["candidate"]["runs"] for row in judged)
        print(f"median row: {change:+.1%} after {pairs:g} pairs")
        print(f"seconds a gate: median {statistics.median(seconds):.1f}, most {max(seconds):.1f}")

    def false_alarms(self) -> None:
        rows = "--benchmark_filter=^(max_element|copy_on_device)/boost/"
        self.run_gates([], [], [rows, "--sizes=2^12,2^16,2^20"])

    def slowed_by(self, percent: int) -> list[str]:
        """The words to put before a suite's command."""
        if self.options.exact:
            return [sys.executable, "-S", __file__, RELAY, str(1 + percent / 100)]
        library = self.options.build / "libclgauge_faults.so"
        return ["env", f"LD_PRELOAD={library}", f"CLGAUGE_FAULT=slow:{percent}"]

    def planted(self) -> None:
        rows = ["--benchmark_filter=^max_element/boost/", "--sizes=2^24"]
        self.run_gates(self.slowed_by(0), self.slowed_by(self.options.slowdown), rows)

    def scaled_copies(self, row: str, scale: float) -> dict[Path, Path]:
        copies = {}
        folder = Path(tempfile.mkdtemp(dir=self.scratch))
        for number, file in enumerate(self.options.files):
            results = json.loads(file.read_text())
            for entry in results["benchmarks"]:
                if entry["name"].startswith(row) and entry.get("aggregate_name") != "cv":
                    entry["real_time"] *= scale
            copies[file] = folder / f"{number}.json"
            copies[file].write_text(json.dumps(results))
        return copies

    def compare_splits(self, title: str, splits: list[list[Path]], scale: float) -> None:
        entries = json.loads(splits[0][0].read_text())["benchmarks"]
        names = sorted({entry["run_name"] for entry in entries})
        scaled = self.scaled_copies(self.options.row, scale)
        doubled = itertools.cycle([self.scaled_copies(name, 2) for name in names])
        alarms = caught = stopped = 0
        for split, one_row_doubled in zip(splits, doubled, strict=False):
            half = len(split) // 2
            start = ["compare", "--baseline", *map(str, split[:half]), "--candidate"]
            alarms += self.gate(*start, *split[half:]).status != 0
            caught += self.gate(*start, *map(scaled.get, split[half:])).is_slower(self.options.row)
            stopped += self.gate(*start, *map(one_row_doubled.get, split[half:])).status != 0
        total = len(splits)
        print(
            f"{title}, {total} splits: {alarms / total:.1%} false alarms; x{scale} caught in "
            f"{caught / total:.1%}; no pass in {stopped / total:.1%} with each row doubled in turn"
        )

    def stored(self) -> None:
        files = self.options.files
        if len(files) < 10:
            sys.exit("five files a side take at least ten runs of one unchanged program")
        pairs = [list(pair) for pair in itertools.permutations(files, 2)]
        self.compare_splits("1 a side, every ordered pair", pairs, 1.5)
        chance = random.Random(1)
        for count, scale in (2, 1.5), (3, 1.5), (5, 1.15):
            splits = [chance.sample(files, 2 * count) for _ in range(1000)]
            self.compare_splits(f"{count} a side, drawn at random", splits, scale)
        # Runs made one after another share the machine's drift, which a random draw hides.
        stretches = [files[start : start + 5] for start in range(len(files) - 4)]
        apart = [a + b for a, b in itertools.permutations(stretches, 2) if not set(a) & set(b)]
        self.compare_splits("5 a side, each side consecutive", apart, 1.15)

    def speed(self) -> None:
        chance = random.Random(1)
        files = [self.scratch / "old.json", self.scratch / "new.json"]
        for repetitions in 1, 9:
            for file in files:
                entries = [
                    {"name": f"row/{row}", "family_index": row, "per_family_instance_index": 0}
                    | {"run_name": f"row/{row}", "run_type": "iteration", "threads": 1}
                    | {"repetitions": repetitions, "repetition_index": index, "iterations": 100}
                    | {"real_time": chance.gauss(1000, 20), "cpu_time": 1000.0, "time_unit": "ns"}
                    for row in range(10_000)
                    for index in range(repetitions)
                ]
                file.write_text(json.dumps({"benchmarks": entries}, indent=2))
            before = children_cpu_seconds()
            seconds = statistics.median(self.gate("compare", *files).seconds for _ in range(5))
            cpu = (children_cpu_seconds() - before) / 5
            size = files[0].stat().st_size / 1e6
            print(f"10,000 rows x {repetitions}, {size:.0f} MB: {seconds:.2f} s, CPU {cpu:.2f} s")


def children_cpu_seconds() -> float:
    times = os.times()
    return times.children_user + times.children_system


def relay(scale: float, suite: list[str]) -> None:
    """Stands between perf_gate and a suite, and scales the times that the suite measures."""
    gate = socket.socket(fileno=os.dup(WORKER_CHANNEL))
    ours, theirs = socket.socketpair()
    os.dup2(theirs.fileno(), WORKER_CHANNEL)
    with subprocess.Popen(suite, pass_fds=[WORKER_CHANNEL]), ours, ours.makefile("rb") as answers:
        theirs.close()
        os.close(WORKER_CHANNEL)
        requests = gate.makefile("rb")
        for answer in map(json.loads, answers):
            if "seconds" in answer:
                answer["seconds"] *= scale
            gate.sendall(json.dumps(answer).encode() + b"\n")
            if not (request := requests.readline()):
                break
            ours.sendall(request)


def parse(arguments: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument(
        "--build",
        type=lambda folder: Path(folder).resolve(),
        default=Path(__file__).resolve().parents[1] / "build",
        help="the folder with perf_gate, perf_suite and libclgauge_faults.so",
    )
    experiments = parser.add_subparsers(dest="experiment", required=True)
    same = experiments.add_parser("false-alarms", help="run: a build against itself, six rows")
    planted = experiments.add_parser("planted", help="run: max_element/boost at 2^24, slowed")
    for live, gates, time_limit in (same, 100, "20s+"), (planted, 20, "36s"):
        live.add_argument("--gates", type=int, default=gates)
        live.add_argument("--threshold", default="5%")
        live.add_argument("--time_limit", default=time_limit)
    planted.add_argument("--slowdown", type=int, default=10, help="in percent")
    planted.add_argument(
        "--exact",
        action="store_true",
        help="scale the measured times instead of delaying the driver, which busy cores prolong",
    )
    stored = experiments.add_parser("stored", help="compare: runs of one unchanged program")
    stored.add_argument("files", nargs="+", type=Path, help="in the order that they were run")
    stored.add_argument("--row", default="max_element/16777216", help="the start of a row to slow")
    experiments.add_parser("speed", help="compare: two files of 10,000 rows")
    return parser.parse_args(arguments)


def main() -> None:
    if sys.argv[1:2] == [RELAY]:
        return relay(float(sys.argv[2]), sys.argv[3:])
    dashes = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    options = parse(sys.argv[1:dashes])
    with tempfile.TemporaryDirectory() as scratch:
        experiment = Experiment(options, sys.argv[dashes + 1 :], Path(scratch))
        try:
            getattr(experiment, options.experiment.replace("-", "_"))()
        except OSError as error:
            sys.exit(str(error))


if __name__ == "__main__":
    main()

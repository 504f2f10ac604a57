#!/usr/bin/env python3
"""Measures how often perf_gate raises a false alarm and how often it catches a planted slowdown.

examples:
  scripts/calibrate_gate.py false-alarms --gates 100
  scripts/calibrate_gate.py planted --slowdown 100 --busy
  scripts/calibrate_gate.py planted --slowdown 3 --threshold 2% -- --device=gpu
  scripts/calibrate_gate.py bisect
  scripts/calibrate_gate.py stored RUNS/same-*.json
  scripts/calibrate_gate.py speed

Flags after -- go to perf_suite; a --benchmark_filter among them replaces the experiment's rows.
docs/results.md holds the results.
"""

import argparse
import contextlib
import itertools
import json
import os
import random
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
RELAY = Path(__file__).with_name("lib") / "slow_one_row.py"


@dataclass
class Outcome:
    rows: list[dict[str, Any]]
    status: int
    seconds: float
    output: str

    def is_slower(self, prefix: str = "") -> bool:
        return any(r["verdict"] == "slower" and r["name"].startswith(prefix) for r in self.rows)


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
        return Outcome(rows, result.returncode, seconds, result.stdout)

    def suite(self, *rows: str) -> list[str]:
        has_own_rows = any(flag.startswith("--benchmark_filter") for flag in self.suite_flags)
        program = str(self.options.build / "perf_suite")
        return [program, *([] if has_own_rows else rows), *self.suite_flags]

    def run_gate(self, baseline: list[str], candidate: list[str]) -> Outcome:
        flags = [f"--baseline={shlex.join(baseline)}", f"--candidate={shlex.join(candidate)}"]
        flags.append(f"--threshold={self.options.threshold}")
        if self.options.time_limit:
            flags.append(f"--time_limit={self.options.time_limit}")
        with busy_process() if self.options.busy else contextlib.nullcontext():
            outcome = self.gate("run", *flags)
        verdicts = dict(Counter(row["verdict"] for row in outcome.rows))
        print(f"exit {outcome.status} after {outcome.seconds:.1f} s: {verdicts}", flush=True)
        return outcome

    def false_alarms(self) -> None:
        rows = "--benchmark_filter=^(max_element|copy_on_device)/boost/"
        suite = self.suite(rows, "--types=int32", "--sizes=2^12,2^16,2^20")
        summarize([self.run_gate(suite, suite) for _ in range(self.options.gates)])

    def planted(self) -> None:
        suite = self.suite("--benchmark_filter=max_element")
        names = subprocess.check_output([*suite, "--benchmark_list_tests"], text=True).split()
        random.shuffle(names)
        outcomes, caught = [], 0
        for name in itertools.islice(itertools.cycle(names), self.options.gates):
            # Both sides get a relay, so that its cost is no difference between them.
            baseline, candidate = (
                [sys.executable, "-S", str(RELAY), name, str(scale), *suite]
                for scale in (1, 1 + self.options.slowdown / 100)
            )
            outcomes.append(self.run_gate(baseline, candidate))
            caught += outcomes[-1].is_slower(name)
            [row] = [row for row in outcomes[-1].rows if row["name"] == name]
            print(f"  {name}: {row['verdict']} after {row['candidate']['runs']} pairs")
        print(f"the planted row was slower in {caught} of {len(outcomes)} gates")
        summarize(outcomes)

    def bisect(self) -> None:
        rows = "--benchmark_filter=^(fma|launch)/", "--types=float64,int32", "--sizes=2^18"
        suite = shlex.join([*self.suite(*rows), "--kernel_dir={}/built"])
        build = "mkdir -p built && cpp fma.cl >/dev/null && cp fma.cl built"
        found = 0
        for _ in range(self.options.gates):
            repository = Path(tempfile.mkdtemp(dir=self.scratch))
            culprit = make_history(repository)
            flags = f"--repository={repository}", f"--build={build}", f"--suite={suite}"
            outcome = self.gate("bisect", "HEAD~31..HEAD", *flags)
            is_named = f"The first bad commit: {culprit}" in outcome.output
            found += is_named
            change = outcome.rows[0]["change"]
            print(f"named: {is_named}, {change:+.1%}, after {outcome.seconds:.1f} s", flush=True)
            if not is_named:
                print(f"it was {culprit}:\n{outcome.output}", flush=True)
        print(f"the commit was named in {found} of {self.options.gates} bisections")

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


@contextlib.contextmanager
def busy_process() -> Iterator[None]:
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as process:
        try:
            yield
        finally:
            process.kill()


def summarize(outcomes: list[Outcome]) -> None:
    rows = [row for outcome in outcomes for row in outcome.rows if row["change"] is not None]
    seconds = [outcome.seconds for outcome in outcomes]
    print(f"non-zero exits: {sum(each.status != 0 for each in outcomes)} of {len(outcomes)} gates")
    print("rows:", dict(Counter(row["verdict"] for row in rows)))
    print(f"pairs a row: mean {statistics.mean(row['candidate']['runs'] for row in rows):.1f}")
    print(f"seconds a gate: median {statistics.median(seconds):.1f}, most {max(seconds):.1f}")


def make_history(repository: Path) -> str:
    """32 commits: one slows a kernel, and the middle one does not build. Returns the former."""
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
    git = ["git", "-C", str(repository), *identity]
    subprocess.run([*git, "init", "--quiet"], check=True)
    fast = (ROOT / "common/ops/fma.cl").read_text()
    # 15% more steps. Multiplying by zero keeps them out of the result, but not out of the program.
    store = "vstore16(a + b + c + d,"
    slow = fast.replace(
        store,
        "const VECTOR(T) sum = a + b + c + d;\n"
        "for (int step = 0; step < STEPS * 15 / 100; ++step) {\n"
        "  a = a * factor + addend, b = b * factor + addend;\n"
        "  c = c * factor + addend, d = d * factor + addend;\n"
        "}\nvstore16(sum + (T)0 * (a + b + c + d),",
    )
    broken = 15
    first_slow = random.choice([at for at in range(1, 32) if at not in (broken, broken + 1)])
    for number in range(32):
        kernel = slow if number >= first_slow else fast
        (repository / "fma.cl").write_text("#error\n" if number == broken else kernel)
        subprocess.run([*git, "add", "."], check=True)
        subprocess.run([*git, "commit", "--quiet", "--allow-empty", f"-m{number}"], check=True)
    culprit = f"HEAD~{31 - first_slow}"
    return subprocess.check_output([*git, "rev-parse", culprit], text=True).strip()


def parse(arguments: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument(
        "--build",
        type=lambda folder: Path(folder).resolve(),
        default=ROOT / "build",
        help="the folder with perf_gate and perf_suite",
    )
    experiments = parser.add_subparsers(dest="experiment", required=True)
    same = experiments.add_parser("false-alarms", help="run: a build against itself, six rows")
    planted = experiments.add_parser("planted", help="run: one of max_element's 24 rows slowed")
    for live, gates in (same, 100), (planted, 20):
        live.add_argument("--gates", type=int, default=gates)
        live.add_argument("--threshold", default="5%")
        live.add_argument("--time_limit")
        live.add_argument("--busy", action="store_true", help="beside a process that spins")
    planted.add_argument("--slowdown", type=float, default=10, help="in percent")
    bisect = experiments.add_parser("bisect", help="bisect: 32 commits, one of which slows fma")
    bisect.add_argument("--gates", type=int, default=10)
    stored = experiments.add_parser("stored", help="compare: runs of one unchanged program")
    stored.add_argument("files", nargs="+", type=Path, help="in the order that they were run")
    stored.add_argument("--row", default="max_element/16777216", help="the start of a row to slow")
    experiments.add_parser("speed", help="compare: two files of 10,000 rows")
    return parser.parse_args(arguments)


def main() -> None:
    dashes = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    options = parse(sys.argv[1:dashes])
    with tempfile.TemporaryDirectory() as scratch:
        experiment = Experiment(options, sys.argv[dashes + 1 :], Path(scratch))
        try:
            getattr(experiment, options.experiment.replace("-", "_"))()
        except (OSError, subprocess.CalledProcessError) as error:
            sys.exit(str(error))


if __name__ == "__main__":
    main()

"""The files and flags that perf_gate takes, and those that it refuses."""

import json
import math
import random
import subprocess
from pathlib import Path

import pytest
from result_files import aggregate, entry, failure, write

REPETITIONS = [entry("a", time) for time in (1800, 2000, 2200)]
AGGREGATES = [
    aggregate("a", name, time)
    for name, time in {"mean": 2000, "median": 2000, "stddev": 200, "cv": math.nan}.items()
]
COMPLEXITY_FIT = [
    {"name": "f", "run_type": "aggregate", "aggregate_name": name, key: value}
    for name, key, value in [("BigO", "big_o", "N"), ("RMS", "rms", 1)]
]
COUNTERS = dict.fromkeys(["rms", "big_o", "skipped", "error_occurred", "aggregate_name"], 1.0)


def document(*entries, **context):
    return json.dumps({"context": context, "benchmarks": entries}, indent=1)


@pytest.fixture
def against(gate):
    def compare(content, *flags):
        Path("new.json").write_bytes(content if isinstance(content, bytes) else content.encode())
        return gate("compare", write("old.json", entry("a", 1000)), "new.json", *flags)

    return compare


SAME_RESULT = {
    "byte-order mark and CRLF": "\ufeff" + document(*REPETITIONS).replace("\n", "\r\n"),
    "aggregates too": document(*REPETITIONS, *AGGREGATES),
    "aggregates only": document(*AGGREGATES),
    "bare non-finite": document(*REPETITIONS, x=[math.inf, -math.inf, math.nan], y='\\" NaN\\'),
    "negative NaN": document(*AGGREGATES).replace("NaN", "-NaN"),
    "complexity": document(*REPETITIONS, *COMPLEXITY_FIT),
    "raw escape": document(*REPETITIONS, label="ESC[1m").replace("ESC", "\x1b"),
    "not UTF-8": document(*REPETITIONS, label="?").encode().replace(b"?", b"\xb5"),
    "counters with our names": document(*(each | COUNTERS for each in REPETITIONS)),
    "counters that repeat a key": document(*REPETITIONS).replace(
        '"ns"', '"ns", "real_time": 5.0, "name": 1.0, "time_unit": 2.0, "run_type": 3.0'
    ),
    "mixed units": document(
        entry("a", 1.8, time_unit="us"),
        entry("a", 2e-3, time_unit="ms"),
        entry("a", 2.2e-6, time_unit="s"),
    ),
}


@pytest.mark.parametrize("form", SAME_RESULT)
def test_forms_of_one_result(against, form):
    clean = against(document(*REPETITIONS)).rows["a"]
    rows = against(SAME_RESULT[form]).rows
    assert list(rows) == ["a"] and rows["a"]["change"] == pytest.approx(1)
    assert rows["a"]["interval"] == pytest.approx(clean["interval"])


def test_names_are_kept_as_they_are(against):
    twins = [entry("NaN/inf", 1, family_index=index) for index in (1, 2)]
    assert list(against(document(entry("a", 1000), *twins)).rows) == ["a", "NaN/inf", "NaN/inf #2"]


def test_one_failed_repetition_fails_the_row(against):
    assert against(document(failure("a", "wrong"), *REPETITIONS)).verdicts == {"a": "failed"}


def test_cpu_time(against):
    row = against(document(entry("a", 1000, cpu_time=3)), "--metric=cpu_time").rows["a"]
    assert row["change"] == pytest.approx(2)


@pytest.mark.parametrize("name", ["perf_suite.json", "saved_by_gate.json"])
def test_files_of_the_first_release_open_whole(gate, name):
    file = Path(__file__).with_name("release_0.1.0") / name
    stored = json.loads(file.read_text())
    medians = {
        each["run_name"]: pytest.approx(each["real_time"] / 1e9)
        for each in stored["benchmarks"]
        if each.get("aggregate_name") == "median"
    }
    rows = gate("compare", file, file).rows
    times = {row["name"]: row["baseline"]["seconds"] for row in rows.values() if row["change"] == 0}
    assert len(times) == 2 and times == medians
    for left_out in stored["context"]["left_out"]:
        assert left_out["reason"] in rows[left_out["name"]]["note"]


REFUSED = {
    "empty": " \n",
    "cut short": document(*REPETITIONS)[:-20],
    "not JSON": "name,iterations,real_time\n",
    'no "benchmarks"': "[1, 2]",
    "holds no row": document(),
    "not an object with a name": document(7),
    "not shaped like": document(entry("a", 1, time_unit=9)),
    "has no real_time": document({"name": "a", "run_type": "iteration"}),
    "old layout": document({"name": "a_stddev", "real_time": 1, "time_unit": "ns"}),
    "'days'": document(entry("a", 1, time_unit="days")),
    "no repetition, mean or median": document(aggregate("a", "stddev", 1)),
    "newer perf_gate": document(*REPETITIONS, clgauge_schema=2),
    "UTF-16": document(*REPETITIONS).encode("utf-16"),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_bad_files_are_named_with_the_cause(against, cause):
    result = against(REFUSED[cause])
    assert result.returncode == 2 and "new.json" in result.stderr and cause in result.stderr


def test_damaged_files_never_crash_it(against):
    chance = random.Random(1)
    statuses = set()
    for _ in range(100):
        text = list(document(*REPETITIONS, *AGGREGATES))
        text[chance.randrange(len(text))] = chance.choice('{}[]",:-0e\\Nn')
        result = against("".join(text))
        assert result.returncode in (0, 1) or "new.json" in result.stderr + result.stdout
        statuses.add(result.returncode)
    assert {1, 2} <= statuses <= {0, 1, 2}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("a.json .", "Is a directory"),
        ("a.json absent.json", "absent.json: No such file"),
        ("a.json", "either two files"),
        ("a.json a.json --baseline a.json", "either two files"),
        ("a.json a.json --threshold=0.05", "write 5% or 0.05%"),
        ("a.json a.json --threshold=2,5%", "expected a percentage"),
        ("a.json a.json --threshold=-5", "expected a percentage"),
        ("a.json a.json --threshold=nan", "expected a percentage"),
        ("a.json a.json --threshold=(=5", "not a regular expression"),
        ("a.json a.json --confidence=100", "below 100%"),
        ("a.json a.json --json --strict", "--json needs a value"),
        ("a.json a.json --treshold=5", "--treshold"),
        ("a.json a.json --junit=absent/x.xml", "cannot write absent/x.xml"),
        ("a.json a.json --json=./a.json", "already reads or writes"),
        ("a.json a.json --markdown=link.json", "already reads or writes"),
        ("a.json a.json --markdown=x --junit=./x", "already reads or writes"),
    ],
)
def test_bad_arguments_are_refused_and_nothing_is_lost(gate, arguments, cause):
    before = Path(write("a.json", entry("a", 1))).read_text()
    Path("link.json").symlink_to("a.json")
    result = gate("compare", *arguments.split())
    assert result.returncode == 2 and cause in result.stderr
    assert Path("a.json").read_text() == before


@pytest.mark.parametrize(
    ("arguments", "text"),
    [("--help", "Examples:"), ("run --help", "--time_limit"), ("--version", "perf_gate 0.")],
)
def test_help_and_version(perf_gate, arguments, text):
    assert text in subprocess.check_output([perf_gate, *arguments.split()], text=True)

"""Each wrong implementation in planted.cpp must fail both suites, for its own reason."""

import json
import shlex
from pathlib import Path

import numpy as np
import pytest
from programs import planted, run

WRONG = {
    "twice/does_nothing": "(never written)",
    "twice/drops_last": "wrong: 1 of",
    "twice/writes_past_end": "was written outside its",
    "twice/writes_before_start": "first at index -1",
    "twice/works_once": "(never written)",
    "twice/yields_nan": "got nan",
    "twice/changes_input": "argument 1 (input) was changed",
    "roughly/strays": "wrong: 1 of",
    "roughly/yields_nan": "got nan",
    "roughly/works_once": "(never written)",
    "twice_in_place/drops_last": "wrong: 1 of",
    "twice_in_place/writes_past_end": "was written outside its",
    "twice_in_place/works_once": "argument 1 (in place) is wrong",
    "keep_positive/writes_past_result": "was written outside its",
    "keep_positive/miscounts": "argument 3 (position) is wrong",
    "positive_first/loses_a_key": "differ in every allowed order",
    "positive_first/swaps_across": "argument 1 (in place) is wrong",
    "max_element/does_nothing": "(never written)",
}
# These give the right answer on random data.
WRONG_ON = {"max_element/drops_last": "ascending", "max_element/last_of_equals": "equal"}
RIGHT = {name.split("/")[0] + "/right" for name in WRONG}
DROPS_LAST = "twice/drops_last/float32/n:1000"


def any_of(names):
    return f"^({'|'.join(names)})/"


def test_perf_fails_the_wrong_and_times_the_right():
    result = planted(any_of([*WRONG, *RIGHT]))
    assert result.status == 1
    errors = {name.removesuffix("/float32/n:1000"): text for name, text in result.errors.items()}
    assert errors.keys() == WRONG.keys()
    for name, cause in WRONG.items():
        assert cause in errors[name], name
    assert f"Rows: {len(RIGHT)} verified, {len(WRONG)} failed" in result.stdout


@pytest.mark.parametrize(("name", "pattern"), WRONG_ON.items())
def test_perf_checks_the_position(name, pattern):
    result = planted(any_of([name, "max_element/right"]), f"--input={pattern}")
    [(row, message)] = result.errors.items()
    assert result.status == 1 and row.startswith(name) and "(position) is wrong" in message


def test_perf_checks_what_the_last_timed_call_left():
    assert planted("^twice/needs_poison/").status == 1
    assert run("planted_perf", "--benchmark_filter=needs_poison", "--sizes=9", "--once").status == 0


def test_verify_fails_the_wrong_and_passes_the_right():
    operations = {name.split("/")[0] for name in RIGHT}
    # The sanitizer would come before the guard zones, which are tested here.
    flags = ["--no_sanitize", "--types=float32", "--max_size=1100", "--gtest_filter="]
    flags[-1] += ":".join(f"{name}.*" for name in operations) + "-*needs_poison*"
    assert run("planted_verify", *flags, "--gtest_output=json:tests.json").status == 1
    failures = {
        f"{suite['name']}/{test['name'].removesuffix('_float32')}": test.get("failures")
        for suite in json.loads(Path("tests.json").read_text())["testsuites"]
        for test in suite["testsuite"]
    }
    assert {name for name, found in failures.items() if not found} == RIGHT
    for name, cause in (WRONG | dict.fromkeys(WRONG_ON, "(position) is wrong")).items():
        assert any(cause in failure["failure"] for failure in failures[name]), name
    assert run("planted_verify", *flags, "--gtest_filter=twice*.right_*").status == 0


@pytest.mark.parametrize(
    "command",
    [
        ["planted_perf", "--benchmark_filter=twice/drops_last"],
        ["planted_verify", "--gtest_filter=twice.drops_last*"],
    ],
)
def test_a_mismatch_gives_the_facts_and_a_command_that_repeats_it(command):
    def line_with(text, result):
        assert result.status == 1
        return next(line for line in result.stdout.splitlines() if text in line)

    first = run(*command, "--sizes=1000", "--seed=77", "--input=negative")
    facts = line_with("1 of 1000 elements differ, first at index 999: got ", first)
    assert ", expected -" in facts and f"{DROPS_LAST}/input:negative" in first.stdout
    again = run(*shlex.split(line_with("reproduce: ", first))[1:])
    assert line_with("elements differ", again) == facts


@pytest.mark.parametrize("mode", [[], ["--once"]])
def test_dump_saves_only_the_failing_rows_data(mode):
    flags = ["--benchmark_filter=^twice/(drops_last|right)/", "--sizes=1000", "--dump=a b/c"]
    result = run("planted_perf", *flags, *mode)
    assert result.status == 1 and "Rows: 1 verified, 1 failed" in result.stdout
    [folder] = Path("a b/c").iterdir()
    assert f"data saved in '{folder}'" in result.stdout
    given, expected, got = (
        np.load(folder / f"{name}.npy") for name in ("1-input", "2-expected", "2-output")
    )
    assert np.array_equal(expected, 2 * given)
    assert np.flatnonzero(got != expected).tolist() == [999]


@pytest.mark.parametrize(
    "text",
    [
        "twice/drops_last  off by one\n",
        "\ufeff^twice/drops_last/\toff by one\r\n",
        "# Driver 1.2\r\n\r\n  drops_.*/n:1000$ # off by one",
        f"{DROPS_LAST}/manual_time off by one\n",
    ],
)
def test_a_known_failure_shows_as_failed_but_leaves_the_status(text):
    Path("known.txt").write_bytes(text.encode())
    result = planted("^twice/(drops_last|right)/", "--known_failures=known.txt")
    assert result.status == 0 and "FAILED (known: off by one)\n" in result.stdout
    assert list(result.errors) == [DROPS_LAST]


def test_a_run_in_which_every_row_is_excused_does_not_pass():
    Path("known.txt").write_text(".* the driver is broken\n")
    result = planted("^twice/drops_last/", "--sizes=7,8", "--known_failures=known.txt")
    assert result.status == 2 and "no row was verified" in result.stderr
    assert "known.txt:1: .* excused 2 rows" in result.stdout and len(result.errors) == 2


def test_known_failures_excuse_no_other_row_and_point_out_one_that_passes():
    Path("known.txt").write_text("drops_last off by one\ntwice/right fixed since\n")
    result = planted("^twice/(drops_last|right|yields_nan)/", "--known_failures=known.txt")
    assert result.status == 1 and "1 verified, 1 failed, 1 failed as known" in result.stdout
    assert "verified, though listed as a known failure" in result.stdout
    assert "drops_last excused 1 row\nknown.txt:2: twice/right excused 0 rows" in result.stdout

    flags = ["--known_failures=known.txt", "--sizes=9", "--gtest_filter=twice.d*last*:twice.right*"]
    result = run("planted_verify", *flags)
    assert result.status == 0 and "known failure: off by one" in result.stdout
    assert "passed, though listed as a known failure" in result.stdout
    assert "known.txt:1: drops_last excused 5 rows" in result.stdout


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"# rows\ndrops_last\n", "known.txt:2: 'drops_last' needs a reason"),
        (b"drops_( why\n", "known.txt:1: 'drops_(' is not a regular expression"),
        (b"a known bug in sort/boost\n", "known.txt:1: the pattern 'a' would excuse nearly"),
        (b"on this driver sort fails\n", "the pattern 'on' would excuse nearly"),
        (b"sort/boost| loses keys\n", "the pattern 'sort/boost|' would excuse nearly"),
        ("drops_last why\n".encode("utf-16"), "save it as UTF-8"),
        (b"# rows\rdrops_last why\r", "save it with LF or CRLF"),
        (b"#" * 2**21, "over the limit"),
    ],
    ids=["no reason", "bad pattern", "prose", "short word", "trailing bar", "UTF-16", "CR", "huge"],
)
def test_a_bad_file_of_known_failures_is_refused(content, cause):
    Path("known.txt").write_bytes(content)
    result = planted("^twice/", "--known_failures=known.txt")
    assert result.status == 2 and cause in result.stderr

"""The verdicts of perf_gate compare."""

import math
from pathlib import Path

import numpy as np
import pytest
from result_files import entry, failure, write, write_runs
from scipy import stats

STEADY = [100, 100.2, 99.8, 100.1, 99.9]


def scaled(factor):
    return [time * factor for time in STEADY]


def test_every_verdict_worst_first(gate):
    old = write_runs("baseline", **dict.fromkeys("abcdefg", STEADY))
    new = write_runs(
        "candidate",
        a=scaled(1.03),
        b=scaled(0.8),
        c=scaled(1.1),
        d=scaled(1.5),
        e=[70, 130, 90, 110, 100],
        f=STEADY,
        h=STEADY,
    )
    result = gate("compare", *old, *new, write("broken.json", failure("f", "wrong sum")))
    assert result.returncode == 1
    assert list(result.verdicts) == list("fgdcehba")
    assert " ".join(result.verdicts.values()) == (
        "failed missing slower slower inconclusive new faster same"
    )
    assert "wrong sum" in result.stdout


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("verdict", "shift", "alpha"), [("slower", 1, 0.01 / 3), ("inconclusive", 0, 0.05)]
)
def test_interval_is_students_and_a_verdict_shares_its_error_rate(
    gate, seed, verdict, shift, alpha
):
    random = np.random.default_rng(seed)
    before, after = (random.normal(5, 0.1, (3, random.integers(3, 8))) for _ in range(2))
    after[0] += shift
    old = write_runs("baseline", **dict(zip("abc", np.exp(before), strict=True)))
    new = write_runs("candidate", **dict(zip("abc", np.exp(after), strict=True)))
    change = after[0].mean() - before[0].mean()
    error = change / stats.ttest_ind(after[0], before[0]).statistic
    bounds = stats.t.interval(1 - alpha, len(before[0]) + len(after[0]) - 2, change, error)
    row = gate("compare", *old, *new, "--noise=0").rows["a"]
    assert row["verdict"] == verdict
    assert row["interval"] == pytest.approx(np.expm1(bounds))


def test_repetitions_of_one_process_are_not_taken_for_independent_runs(gate):
    old = write("old.json", *(entry("a", time) for time in STEADY * 20))
    new = write("new.json", *(entry("a", time) for time in scaled(1.12) * 20))
    result = gate("compare", old, new)
    assert (result.returncode, result.verdicts) == (0, {"a": "inconclusive"})
    visible = math.expm1(stats.norm.isf(0.005) * 0.05 * math.sqrt(2))
    assert result.rows["a"]["smallest_visible_slowdown"] == pytest.approx(visible)
    assert "could see +20.0%; needs about 5 runs a side" in result.stdout
    assert gate("compare", old, new, "--strict").returncode == 1
    assert gate("compare", old, new, "--noise=1%").verdicts == {"a": "slower"}


def test_runs_that_agree_may_still_share_a_drift(gate):
    def runs(side, times):
        files = [
            write(f"{side}{time}.json", *(entry("a", time * step) for step in (0.97, 1, 1.03)))
            for time in times
        ]
        return [f"--{side}", *files]

    files = *runs("baseline", STEADY), *runs("candidate", scaled(1.06))
    row = gate("compare", *files).rows["a"]
    assert row["verdict"] == "inconclusive"
    assert row["smallest_visible_slowdown"] == pytest.approx(math.expm1(2.5 * 0.03))
    assert gate("compare", *files, "--noise=0").verdicts == {"a": "slower"}


def test_scattered_repetitions_widen_the_interval(gate):
    old = write("old.json", *(entry("a", time) for time in [70, 100, 130]))
    new = write("new.json", *(entry("a", time) for time in [105, 150, 195]))
    assert gate("compare", old, new).verdicts == {"a": "inconclusive"}


@pytest.mark.parametrize(
    ("flags", "slower"),
    [
        ([], "ab"),
        (["--threshold=12"], ""),
        (["--threshold", " 12.5 %"], ""),
        (["--threshold=^a$=12%"], "b"),
        (["--threshold=.=12%", "--threshold=b=0.5%", "--threshold=50"], "b"),
    ],
)
def test_thresholds(gate, flags, slower):
    old = write_runs("baseline", **{"a/manual_time": STEADY, "b": STEADY})
    new = write_runs("candidate", **{"a/manual_time": scaled(1.1), "b": scaled(1.09)})
    result = gate("compare", *flags, *old, *new)
    assert "".join(name for name, kind in result.verdicts.items() if kind == "slower") == slower
    assert result.returncode == bool(slower)


def test_a_threshold_that_matches_nothing_is_pointed_out(gate):
    file = write("a.json", entry("a", 1))
    assert "pattern: typo" in gate("compare", "--threshold", "typo=9%", file, file).stdout


def test_known_failures_excuse_only_failures(gate):
    Path("known.txt").write_bytes(b"\xef\xbb\xbf# drivers\r\n^a$  loses the last element\r\n")
    old = write("old.json", entry("a/manual_time", 1), entry("b", 1))
    broken = write("broken.json", failure("a/manual_time", "wrong"), entry("b", 1))
    assert gate("compare", old, broken).returncode == 1
    excused = gate("compare", old, broken, "--known_failures=known.txt")
    assert (excused.returncode, excused.verdicts["a"]) == (0, "failed")
    assert "known.txt:2: ^a$ excused 1 row" in excused.stdout
    assert "loses the last element" in excused.stdout
    slow = write("slow.json", entry("a/manual_time", 3), entry("b", 1))
    passing = gate("compare", old, slow, "--known_failures=known.txt")
    assert (passing.returncode, passing.verdicts["a"]) == (1, "slower")
    assert "passes, but is listed" in passing.stdout


def test_mending_a_row_passes(gate):
    old = write("old.json", failure("a", "wrong sum"), entry("b", 1))
    result = gate("compare", old, write("new.json", entry("a", 1), entry("b", 1.01)))
    assert (result.returncode, result.verdicts["a"]) == (0, "inconclusive")
    assert "the baseline failed: wrong sum" in result.stdout


def test_missing_rows_show_why_and_can_be_allowed(gate):
    old = write("old.json", entry("a", 1), entry("b/manual_time", 1), entry("c", 1))
    skipped = entry("c", 0, skipped=True, skip_message="no fp64")
    new = write("new.json", entry("a", 1), skipped, left_out=[{"name": "b", "reason": "too big"}])
    result = gate("compare", old, new, "--allow_missing=b")
    assert result.returncode == 1
    assert result.rows["b"]["note"] == "the candidate left it out: too big; allowed to be missing"
    assert result.rows["c"]["note"] == "the candidate left it out: no fp64"
    assert gate("compare", old, new, "--allow_missing=b|c").returncode == 0


def test_devices_must_agree_and_drivers_need_not(gate):
    old = write("old.json", entry("a", 1), device="H100", driver="570")
    updated = write("updated.json", entry("a", 1.01), device="H100", driver="580")
    other = write("other.json", entry("a", 1.02), device="A100")
    result = gate("compare", old, updated)
    assert result.returncode == 0 and "driver changed: 570 -> 580" in result.stdout
    for files in [old, other], ["--baseline", old, other, "--candidate", updated]:
        result = gate("compare", *files)
        assert result.returncode == 2 and "'A100' for other.json" in result.stderr
        assert gate("compare", *files, "--allow_different_devices").returncode == 0


def test_no_row_in_common(gate):
    files = write("old.json", entry("a", 1)), write("new.json", entry("b", 1))
    result = gate("compare", *files)
    assert result.returncode == 2 and "no row in common" in result.stderr
    allowed = gate("compare", *files, "--allow_no_common_rows")
    assert (allowed.returncode, allowed.verdicts) == (1, {"a": "missing", "b": "new"})


def test_a_copy_is_not_another_run(gate):
    first, copy = write("first.json", entry("a", 1)), write("copy.json", entry("a", 1))
    result = gate("compare", "--baseline", first, copy, "--candidate", first)
    assert result.returncode == 2 and "hold the same run" in result.stderr

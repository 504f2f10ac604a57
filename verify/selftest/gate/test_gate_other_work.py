"""Rows that keep their names although their data or their checks have changed."""

import json
import shlex

import pytest
from result_files import entry, write
from test_gate_run import FAKE

X = {"name": "x", "role": "input", "bytes": 65536}
Y = {"name": "y", "role": "output", "bytes": 65536, "absolute": 0.001}
SCRATCH = {"name": "partial", "role": "scratch", "bytes": 4096}
CASE = {"input": "random"}


def run_file(path, time, *arrays):
    return write(path, entry("a", time, arrays=arrays), entry("a", time))


def suite(seconds, row, **opened):
    variables = {"FAKE_ROW": row, "FAKE_OPENED": opened}
    words = [f"{name}={shlex.quote(json.dumps(value))}" for name, value in variables.items()]
    return " ".join([*words, FAKE, f"a={seconds}"])


@pytest.mark.parametrize(
    ("arrays", "difference"),
    [
        ([X | {"bytes": 8192}, Y], "x holds 8.00 KiB instead of 64.0 KiB"),
        ([X, Y | {"bytes": 1 << 20}], "y holds 1.00 MiB instead of 64.0 KiB"),
        ([X | {"bytes": 8192}, X | {"name": "padding", "bytes": 57344}, Y], "x holds 8.00 KiB"),
        ([X, Y | {"role": "scratch"}], "the outputs hold 0"),
        ([X, Y | {"absolute": 1}], "the absolute tolerance of y is 1 instead of 0.001"),
        ([X, Y | {"name": "out", "relative": 1e-6}], "relative tolerance of out is 1e-06"),
        ([X, Y | {"absolute_elsewhere": 2}], "the absolute tolerance of y is 2 instead of 0"),
        ([X, Y | {"any_order": True}], "y may now come in any order"),
    ],
)
def test_other_data_or_a_looser_check_is_not_faster(gate, arrays, difference):
    files = run_file("old.json", 100, X, Y), run_file("new.json", 10, *arrays)
    result = gate("compare", *files)
    assert (result.returncode, result.verdicts) == (1, {"a": "not comparable"})
    assert difference in result.rows["a"]["note"] and result.rows["a"]["change"] is None
    assert gate("compare", *files, "--allow_missing=^a$").returncode == 0


@pytest.mark.parametrize(("change", "status"), [({"absolute": 1}, 1), ({"bytes": 1 << 20}, 0)])
def test_only_more_data_excuse_a_slowdown(gate, change, status):
    files = run_file("old.json", 100, X, Y), run_file("new.json", 1000, X, Y | change)
    assert gate("compare", *files, "--allow_missing=^a$").returncode == status
    sides = suite(0.001, {}, arrays=[X, Y]), suite(0.01, {}, arrays=[X, Y | change])
    live = gate("run", "--baseline", sides[0], "--candidate", sides[1], "--allow_missing=^a$")
    assert (live.returncode, live.verdicts) == (
        status,
        {"a": "slower" if status else "not comparable"},
    )


@pytest.mark.parametrize(
    "arrays",
    [
        [Y, X, SCRATCH],
        [X | {"name": "in"}, Y | {"name": "out"}],
        [X | {"bytes": 65600}, X | {"name": "table", "bytes": 256}, Y],
        [X, Y | {"absolute": 0}],
        [X, Y | {"absolute": 0.0011}],
        [],
    ],
)
def test_harmless_edits_stay_comparable(gate, arrays):
    files = run_file("old.json", 100, X, Y), run_file("new.json", 10, *arrays)
    assert gate("compare", *files).verdicts == {"a": "faster"}


@pytest.mark.parametrize(
    ("row", "before", "after", "verdict"),
    [
        (CASE, {"arrays": [X, Y]}, {"arrays": [X, Y | {"absolute": 1}]}, "not comparable"),
        (CASE, {"arrays": [X, Y], "bytes": 800}, {"arrays": [X, Y], "bytes": 100}, "faster"),
        (CASE, {"bytes": 800}, {"arrays": [X, Y], "bytes": 100}, "not comparable"),
        (CASE, {"bytes": 800}, {"arrays": [X, Y], "bytes": 800}, "faster"),
        (CASE | {"type": "int32"}, {"bytes": 800}, {"bytes": 100}, "faster"),
    ],
)
def test_a_live_run_and_its_saved_sides_agree(gate, row, before, after, verdict):
    sides = f"--baseline={suite(8, row, **before)}", f"--candidate={suite(1, row, **after)}"
    result = gate("run", *sides, "--save_baseline=old.json", "--save_candidate=new.json")
    assert result.verdicts == gate("compare", "old.json", "new.json").verdicts == {"a": verdict}
    assert (result.rows["a"]["candidate"]["runs"] == 1) == (verdict == "not comparable")


def test_rows_that_filters_pair_are_compared_with_a_note(gate):
    small, large = entry("a/n:1", 1, arrays=[X]), entry("a/n:8", 8, arrays=[X | {"bytes": 8 << 16}])
    file = write("run.json", small, large)
    [row] = gate("compare", file, "--baseline_filter=n:1", "--candidate_filter=n:8").rows.values()
    assert row["verdict"] == "slower" and "x holds 512 KiB" in row["note"]


def test_one_side_may_not_mix_different_work(gate):
    exact, loose = (
        run_file("exact.json", 9, X, Y),
        run_file("loose.json", 8, X, Y | {"relative": 1}),
    )
    for files in (exact, loose), (loose, exact):
        result = gate("compare", "--baseline", exact, "--candidate", *files)
        assert result.returncode == 2 and "not runs of one build" in result.stderr

"""Stored results that say too little, or mean different things, must give no pass."""

import math
from pathlib import Path

import pytest
from result_files import entry, failure, write, write_runs

STEADY = [100, 100.2, 99.8, 100.1, 99.9]


def repeated(path, times):
    return write(path, *(entry("a", time) for time in times))


def test_a_stray_repetition_hides_no_slowdown(gate):
    old = repeated("old.json", [*STEADY, 700])
    new = repeated("new.json", [10 * time for time in STEADY])
    assert gate("compare", old, new).verdicts == {"a": "slower"}


def test_a_row_that_may_have_doubled_is_named(gate):
    result = gate("compare", repeated("old.json", [50, 100, 150]), repeated("new.json", [160]))
    assert (result.returncode, result.rows["a"]["may_hide_slowdown"]) == (2, True)
    assert "a large slowdown is not ruled out for: a" in result.stdout


def test_a_stray_file_hides_no_slowdown(gate):
    old = write_runs("baseline", a=[*STEADY, 9000])
    assert gate("compare", *old, *write_runs("candidate", a=[220, 221, 222])).returncode == 2


def test_a_baseline_that_failed_in_one_file_is_compared_by_the_others(gate):
    old = *write_runs("baseline", a=STEADY), write("broken.json", failure("a", "crash"))
    assert gate("compare", *old, *write_runs("candidate", a=[300])).verdicts == {"a": "slower"}


def test_a_baseline_that_failed_in_one_repetition_is_compared_by_the_others(gate):
    old = write("old.json", failure("a", "crash"), entry("a", 100), entry("b", 1))
    result = gate("compare", old, write("new.json", entry("a", 300), entry("b", 1)))
    assert (result.returncode, result.verdicts["a"]) == (1, "slower")


def many_rows(path, scales, spread):
    """A row for each of `scales`, whose repetitions have that coefficient of variation."""
    steps = 1 - spread, 1, 1 + spread
    rows = enumerate(scales)
    return write(path, *(entry(f"r{at}", scale * step) for at, scale in rows for step in steps))


@pytest.mark.parametrize("slower", [500, 150])
def test_rows_that_move_one_way_are_evidence_for_each_other(gate, slower):
    old = many_rows("old.json", [1] * 500, 0.005)
    new = many_rows("new.json", [1.3] * slower + [1.01] * (500 - slower), 0.005)
    result = gate("compare", old, new)
    assert (result.returncode, list(result.verdicts.values()).count("slower")) == (1, slower)


def test_noisy_rows_that_all_look_slower_give_no_verdict(gate):
    result = gate(
        "compare", many_rows("old.json", [1] * 50, 0.08), many_rows("new.json", [1.4] * 50, 0.08)
    )
    assert result.returncode == 2
    assert (
        "INCOMPLETE: 50 inconclusive; 50 of 50 rows look slower, typically by 40%" in result.stdout
    )


@pytest.mark.parametrize(("slower", "status"), [(60, 2), (8, 0)])
def test_a_part_of_the_rows_that_is_clearly_slower_gives_no_verdict(gate, slower, status):
    old = write("old.json", *(entry(f"r{at}", 1) for at in range(300)))
    new = write("new.json", *(entry(f"r{at}", 1.3 if at < slower else 1) for at in range(300)))
    result = gate("compare", old, new)
    assert result.returncode == status
    assert ("60 of 300 rows look slower" in result.stdout) == (status == 2)


def test_a_pass_of_unsettled_rows_says_how_little_it_shows(gate):
    old = many_rows("old.json", [1] * 50, 0.08)
    result = gate("compare", old, many_rows("new.json", [1.25, 0.8] * 25, 0.08))
    assert "PASSED: 50 inconclusive; that rules out only large slowdowns" in result.stdout
    assert 0.5 < max(row["interval"][1] for row in result.rows.values()) < 1


def test_a_side_that_failed_everywhere(gate):
    good, failed = write("good.json", entry("a", 1)), write("failed.json", failure("a", "crash"))
    result = gate("compare", failed, good)
    assert result.returncode == 2 and "nothing was compared" in result.stdout
    Path("known.txt").write_text("^a$ crashes\n")
    result = gate("compare", good, failed, "--known_failures=known.txt")
    assert result.returncode == 2 and "no row of the candidate was verified" in result.stdout


@pytest.mark.parametrize(
    "context",
    [{"interrupted": True}]
    + [
        {"left_out": [{"name": "b", "reason": reason}]}
        for reason in ("the run was interrupted", "interrupted", "the gate did not time it")
    ],
)
def test_an_interrupted_run_on_either_side(gate, context):
    cut_off = write("cut_off.json", entry("a", 1), **context)
    whole = write("whole.json", entry("a", 1.01), entry("b/manual_time", 1))
    for files in (cut_off, whole), (whole, cut_off):
        result = gate("compare", *files, "--allow_missing=b")
        assert (result.returncode, result.verdicts["b"]) == (2, "inconclusive")
        assert "run was interrupted" in result.stdout and result.rows["b"]["note"]


def test_files_that_do_not_fit_together_are_pointed_out_and_fail_under_strict(gate):
    old = write_runs("baseline", a=STEADY)
    new = write_runs("candidate", a=[time + 1 for time in STEADY])
    assert gate("compare", *old, *new, "--strict").returncode == 0
    for extra, note in [
        (old[1], "one run is on both sides"),
        (write("lacking.json", entry("b", 1)), "timed in only 5 of 6 files"),
        (write("updated.json", entry("a", 101.3), driver="580"), "580 in updated.json"),
    ]:
        result = gate("compare", *old, *new, extra)
        assert (result.returncode, result.verdicts["a"]) == (0, "same") and note in result.stdout
        result = gate("compare", *old, *new, extra, "--strict")
        assert (result.returncode, result.verdicts["a"]) == (1, "inconclusive")


@pytest.mark.parametrize(
    ("before", "after", "status"),
    [(0, 0, 0), (5, 0, 0), (0, 5, 2), (5, math.nan, 2), (5, -1, 2), (5, 1e300, 2)],
)
def test_a_row_without_a_usable_time_is_unjudged_alone(gate, before, after, status):
    old = write("old.json", entry("a", 1), entry("b", before))
    result = gate("compare", old, write("new.json", entry("a", 1.01), entry("b", after)))
    assert result.returncode == status and "cannot be judged" in result.rows["b"]["note"]
    slow = write("slow.json", entry("a", 3), entry("b", after))
    assert gate("compare", old, slow).verdicts == {"a": "slower", "b": "inconclusive"}


def test_threads_are_not_compared_across_the_release_that_stopped_dividing_by_them(gate):
    def run(version, time, threads=4):
        return write(f"{version}.json", entry("a", time, threads=threads), library_version=version)

    result = gate("compare", run("v1.8.5", 1), run("v1.9.0", 4))
    assert result.returncode == 2 and "stopped dividing" in result.stderr
    assert gate("compare", run("v1.9.0", 1), run("v1.10.1", 4)).returncode == 1
    assert gate("compare", run("v1.8.5", 1, 1), run("v1.9.0", 4, 1)).returncode == 1


def test_other_caches_mean_another_processor(gate):
    old, new = (
        write(f"{size}.json", entry("a", size), caches=[{"level": 2, "size": size << 20}])
        for size in (1, 2)
    )
    result = gate("compare", old, new)
    assert result.returncode == 2 and "'L2 1.00 MiB' for 1.json" in result.stderr
    assert gate("compare", old, new, "--allow_different_devices").returncode == 1


def test_a_first_file_that_names_no_device_hides_no_other_device(gate):
    old = write("plain.json", entry("a", 1)), write("gpu.json", entry("a", 2), device="H100")
    new = write("cpu.json", entry("a", 3), device="EPYC")
    result = gate("compare", "--baseline", *old, "--candidate", new)
    assert result.returncode == 2 and "devices differ" in result.stderr


@pytest.mark.parametrize(
    ("other", "cause"),
    [({"board": "Radeon PRO W7900"}, "boards differ"), ({"compute_units": 42}, "units differ")],
)
def test_cards_that_share_a_name_are_told_apart(gate, other, cause):
    card = {"device": "gfx1100", "board": "Radeon RX 7900 XTX", "compute_units": 48}
    old = write("old.json", entry("a", 1), **card)
    new = write("new.json", entry("a", 1.01), **card | other)
    result = gate("compare", old, new)
    assert result.returncode == 2 and cause in result.stderr
    assert gate("compare", old, new, "--allow_different_devices").returncode == 0
    assert (
        gate("compare", write("older.json", entry("a", 1), device="gfx1100"), new).returncode == 0
    )


def test_checks_that_a_side_had_to_skip_are_named(gate):
    whole = write("whole.json", entry("a", 1))
    blind = write("blind.json", entry("a", 1.01), skipped_checks="guard zones")
    assert "skipped" not in gate("compare", whole, whole).stdout
    for files, who in [
        ([blind, whole], "the baseline"),
        (["--baseline", whole, "--candidate", whole, blind], "the candidate"),
        ([blind, blind], "both sides"),
    ]:
        assert f"note: {who} skipped checks: guard zones" in gate("compare", *files).stdout

"""Each check can fail, and passes what is right. The rows are those of planted_checks.cpp."""

import pytest
from programs import planted, run


def outcomes(result):
    """Each row's error or "verified", by its operation and implementation."""
    return {
        f"{entry['operation']}/{entry['implementation']}": entry.get("error_message", "verified")
        for entry, *_ in result.rows.values()
    }


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--absolute=1", "so wide that all zeros would pass"),
        ("--relative=1 --types=int64", "so wide that all zeros would pass"),
        ("--absolute=inf", "negative or not finite"),
        ("--relative=nan", "negative or not finite"),
        ("--absolute=-1", "negative or not finite"),
    ],
)
def test_a_tolerance_that_accepts_zeros_is_refused(flags, cause):
    result = planted("^copy_within/zeros/", *flags.split())
    assert result.status == 1 and cause in outcomes(result)["copy_within/zeros"]
    flags = ["--gtest_filter=copy_within.zeros*", "--sizes=1000", "--input=random", *flags.split()]
    result = run("planted_verify", *flags)
    assert result.status == 1 and cause in result.stdout


def test_a_tolerance_that_covers_a_few_values_by_chance_leaves_the_row_unverified():
    result = planted("^copy_within/zeros/", "--absolute=1", "--sizes=1")
    [reason] = result.left_out.values()
    assert result.status == 2 and "all zeros would pass" in reason


@pytest.mark.parametrize(("absolute", "status"), [(2, 0), (1.5, 1)])
def test_a_tolerance_on_integers_is_honoured_exactly(absolute, status):
    result = planted("^copy_within/adds_two/", "--types=int64", f"--absolute={absolute}")
    assert result.status == status, result.output


def test_an_implementations_tolerance_is_its_own():
    found = outcomes(planted("^copy_within/.*loosen", "--types=int64"))
    assert found["copy_within/loosens_own_tolerance"] == "verified"
    assert "1000 of 1000 elements differ" in found["copy_within/runs_after_loosening"]


def test_no_check_passes_without_the_work():
    causes = {
        "copy_within/keeps_nothing": "keep() belongs in reference()",
        "copy_within/remembers": "gave its answer for the old ones",
        "copy_within/remembers_half": "on new inputs, argument 2 (output) is wrong: 500 of",
        "copy_within/prepared_once": "(never written)",
        "mostly_zeros/writes_one": "999 of 1000 elements differ",
        "all_nan/does_nothing": "(never written)",
        "nudge/does_nothing": "so wide that the unchanged input would pass",
        "no_output/does_nothing": "nothing can be checked",
        "answer/changes_expected": "got 7, expected 42",
        "no_bytes/answers": "bytes() or flops() is negative or not finite",
        "near_any_order/repeats_one": "differ in every allowed order",
    }
    found = outcomes(planted(f"^({'|'.join(causes)})/", "--types=float32,int32"))
    for name, cause in causes.items():
        assert cause in found[name], name


def test_what_is_right_passes():
    rows = "^(all_nan|near_any_order|compact|per_group)/right/"
    result = planted(rows, "--types=all", "--sizes=1000,20000")
    assert result.status == 0 and "Rows: 14 verified" in result.stdout, result.output


def test_a_call_may_be_prepared_from_its_data():
    result = planted("^(copy_within/prepared|minus_first/right)/")
    assert result.status == 0 and "Rows: 2 verified" in result.stdout, result.output


def test_the_tests_also_find_a_remembered_answer():
    flags = ["--gtest_filter=copy_within.remembers_float32", "--sizes=100"]
    result = run("planted_verify", *flags)
    assert result.status == 1 and ".prepares_from_inputs = true" in result.stdout


@pytest.mark.parametrize("typed", ["NaNs", "nans"])
def test_an_input_with_capitals_can_be_chosen(typed):
    result = planted("^same/maps_only/", f"--input={typed}")
    assert list(result.rows) == ["same/maps_only/float32/n:1000/input:NaNs"]


@pytest.mark.parametrize(
    "flags",
    [
        [],
        ["--options=-cl-std=CL1.1", "--language=110"],
        ["--options=-D T=uchar", "--size_of_t=1"],
        ['--options=-w -DT="unsigned short" -DUNUSED', "--size_of_t=2"],
    ],
)
def test_the_users_build_options_win(flags):
    result = planted("^build_facts/", "--types=int32", *flags)
    assert result.status == 0, result.output


def test_a_compilers_warning_is_shown():
    result = planted("^build_facts/", "--types=int32", "--options=-DWARNS")
    assert result.status == 0 and "a planted warning" in result.stderr


def test_a_swept_row_that_does_not_fit_is_left_out_and_a_fixed_one_fails():
    result = planted("^same/(swept|too_wide)/", "--group=1,1M")
    assert list(result.left_out) == ["same/swept/float32/n:1000/group:1048576"]
    assert outcomes(result)["same/swept"] == "verified"
    assert "the device takes at most" in outcomes(result)["same/too_wide"]

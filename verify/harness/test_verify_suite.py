"""verify_suite must never pass without having checked."""

import pytest
from programs import run, with_fault

FILL = ["--gtest_filter=zero_fill.kernel_int32", "--work_group_sizes=32", "--sizes=1000"]


def test_with_no_device_it_fails_and_can_still_list():
    env = with_fault("no_platform")
    result = run("verify_suite", *FILL, env=env)
    assert result.status == 2 and "CL_PLATFORM_NOT_FOUND_KHR" in result.stderr
    result = run("verify_suite", *FILL, "--gtest_list_tests", env=env)
    assert result.status == 0 and "kernel_int32" in result.stdout


@pytest.mark.parametrize(
    ("flag", "cause"),
    [
        ("--frobnicate", "--frobnicate"),
        ("--gtest_frobnicate", "--gtest_frobnicate"),
        ("--device=abacus", "no device matches abacus"),
        ("--gtest_filter=no_such_test", "no test matches"),
        ("--sizes=2^40", "every case is left out"),
        ("--calls=0", "--calls=0"),
    ],
)
def test_what_cannot_be_done_exits_2_with_the_cause(flag, cause):
    result = run("verify_suite", *FILL, flag)
    assert result.status == 2 and cause in result.stderr


def test_calls_sets_how_often_each_case_is_checked():
    env = with_fault("skip_kernels:2")
    assert run("verify_suite", *FILL, env=env).status == 0
    result = run("verify_suite", *FILL, "--calls=3", env=env)
    assert result.status == 1 and " --calls=3" in result.stdout


def test_a_known_defect_skips_unless_strict_and_excuses_no_driver_error(pocl):
    flags = ["--gtest_filter=max_element.boost_int32", "--sizes=16777217", "--input=ascending"]
    result = run("verify_suite", *flags, env=pocl)
    assert result.status == 0 and "known defect" in result.stdout and "SKIPPED" in result.stdout
    assert run("verify_suite", *flags, "--strict", env=pocl).status == 1
    result = run("verify_suite", *flags, env=pocl | with_fault("fail_one_launch"))
    assert result.status == 1 and "CL_OUT_OF_RESOURCES" in result.stdout


def test_a_known_defect_may_be_a_count_that_opencl_refuses(pocl):
    result = run("verify_suite", "--gtest_filter=search.boost_int32", "--sizes=0", env=pocl)
    assert result.status == 0 and "known defect" in result.stdout

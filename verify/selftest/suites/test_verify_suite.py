"""verify_suite must never pass without having checked."""

import signal
from pathlib import Path
from xml.etree import ElementTree

import pytest
from programs import finish, run, start, wait_until, with_fault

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
        ("--gtest_repeat=0", "nothing was verified"),
        ("--gtest_filter=zero_fill.[bs]*", "no test matches"),
        ("--gtest_output=xml:/dev/full", "No space left"),
        ("--gtest_output=xml:/dev/null/tests.xml", "cannot write"),
        ("--calls=0", "--calls=0"),
    ],
)
def test_what_cannot_be_done_exits_2_with_the_cause(flag, cause):
    result = run("verify_suite", *FILL, flag)
    assert result.status == 2 and cause in result.stderr


def test_calls_sets_how_often_each_case_is_checked():
    env = with_fault("skip_kernels:3")
    assert run("verify_suite", *FILL, env=env).status == 0
    result = run("verify_suite", *FILL, "--calls=4", env=env)
    assert result.status == 1 and " --calls=4" in result.stdout


def test_a_known_defect_skips_unless_strict_and_excuses_no_driver_error(pocl):
    flags = ["--gtest_filter=max_element.boost_int32", "--sizes=9,16777217", "--input=ascending"]
    result = run("verify_suite", *flags, env=pocl)
    assert result.status == 0 and "known defect" in result.stdout and "SKIPPED" in result.stdout
    assert run("verify_suite", *flags, "--strict", env=pocl).status == 1
    result = run("verify_suite", *flags, env=pocl | with_fault("fail_one_launch"))
    assert result.status == 1 and "CL_OUT_OF_RESOURCES" in result.stdout


def test_a_known_defect_may_be_a_count_that_opencl_refuses(pocl):
    result = run("verify_suite", "--gtest_filter=search.boost_int32", "--sizes=0", env=pocl)
    assert "known defect" in result.stdout
    assert result.status == 2 and "nothing was verified" in result.stderr


def test_an_empty_shard_passes_only_if_another_has_a_test():
    env = {"GTEST_TOTAL_SHARDS": "2", "GTEST_SHARD_INDEX": "1"}
    assert run("verify_suite", *FILL, env=env).status == 0
    for mistyped in "zero_fil.*", "zero_fill.*-a-b:*fill*", "zero_fill.[bs]*", "zero_fill\\.*":
        result = run("verify_suite", f"--gtest_filter={mistyped}", env=env)
        assert result.status == 2 and "no test matches" in result.stderr
    env["GTEST_SHARD_INDEX"] = "0"
    assert run("verify_suite", *FILL, "--sizes=2^40", env=env).status == 2


def test_cases_that_lack_memory_are_named_and_do_not_pass_for_checked():
    flags = ["--gtest_filter=zero_fill.std_int32", "--sizes=9,2^40"]
    result = run("verify_suite", *flags)
    assert result.status == 0 and "[  SKIPPED ] 1 test" in result.stdout
    assert f"left out zero_fill/std/int32/n:{2**40}: needs" in result.stdout
    result = run("verify_suite", *flags, "--strict")
    assert result.status == 2 and "for lack of memory" in result.stderr


def outcomes():
    """Each test's failure message, or None, from the XML."""
    cases = ElementTree.parse("tests.xml").iterfind(".//testcase")
    return {case.get("name"): case.findtext("failure") for case in cases}


XML = ["--sizes=1000", "--input=random", "--work_group_sizes=32", "--gtest_output=xml:tests.xml"]


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("skip_kernels", "(never written)"),
        ("short_copy", "1 of 1000 elements differ"),
        ("flip_bit", "1 of 1000 elements differ"),
        ("short_read", "argument 1 (output)"),
        ("short_write", "argument 1 (output)"),
        ("fail_allocation", "CL_MEM_OBJECT_ALLOCATION_FAILURE"),
        ("fail_first_use", "CL_MEM_OBJECT_ALLOCATION_FAILURE"),
        ("fail_build", "planted_build_fault"),
        ("fail_one_launch", "CL_OUT_OF_RESOURCES"),
        ("lose_device", "CL_DEVICE_NOT_AVAILABLE"),
        ("segfault", "died of SIGSEGV"),
        ("abort", "died of SIGABRT"),
        ("exit", "exited with status 0"),
        ("clean_exit", "exited with status 0"),
        ("hang", "timed out"),
    ],
)
def test_a_fault_fails_its_test_and_the_others_go_on(fault, message):
    rows = "copy_on_device.boost" if fault in ("short_copy", "flip_bit") else "zero_fill.kernel"
    flags = [
        f"--gtest_filter={rows}_int32:{rows}_int64",
        f"--timeout={3 if fault == 'hang' else 99}",
    ]
    result = run("verify_suite", *XML, *flags, env=with_fault(fault, Path("struck").absolute()))
    struck, spared = outcomes().values()
    assert result.status == 1 and message in struck and "reproduce: " in struck and spared is None


@pytest.mark.parametrize("fault", ["no_platform", "segfault_at_start", "hang_at_start"])
def test_a_run_that_cannot_start_writes_a_report_in_which_nothing_passed(fault):
    timeout = "--timeout=0.2" if fault == "hang_at_start" else "--timeout=99"
    assert run("verify_suite", *FILL, *XML, timeout, env=with_fault(fault)).status == 2
    cases = ElementTree.parse("tests.xml").findall(".//testcase")
    assert {case.get("result") for case in cases} <= {"skipped", "completed"}
    assert all(case.get("result") == "skipped" or case.findtext("failure") for case in cases)
    assert any(case.findtext("failure") for case in cases)


def test_tests_do_not_move_to_another_device_after_a_failure():
    flags = ["--gtest_filter=twice.does_nothing*:twice.right*"]
    assert run("planted_verify", *XML, *flags, env=with_fault("swap_device")).status == 1
    assert "device has changed" in outcomes()["right_float32"]


def test_a_signal_ends_the_run_with_its_report():
    marker = Path("struck").absolute()
    suite = start(
        "verify_suite", *XML, "--gtest_filter=zero_fill.*", env=with_fault("hang", marker)
    )
    wait_until(marker.exists)
    suite.send_signal(signal.SIGTERM)
    assert finish(suite).status == 128 + signal.SIGTERM
    assert outcomes()["boost_int32"] is None and "interrupted" in outcomes()["kernel_int32"]

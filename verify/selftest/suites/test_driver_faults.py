"""No fault of a driver may end in a green run, a false number or a crash."""

import shutil
from pathlib import Path

import pytest
from programs import BUILD, perf, planted, run, strict_json, with_fault

FILLS = "^zero_fill/(boost|kernel)/"
FILL = "zero_fill/boost/int32/n:1000"
KERNEL = "zero_fill/kernel/int32/n:1000/wg:32"
COPY = "copy_on_device/boost/int32/n:1000"
ONE_GROUP_SIZE = "--work_group_sizes=32"


def with_one_fault(fault, rows, *flags):
    """Only the first worker meets the fault, and each row has a twin that comes later."""
    env = with_fault(fault, Path("struck").absolute())
    return perf(rows, "--sizes=1000,1001", ONE_GROUP_SIZE, *flags, env=env)


def kind_of_failure(message):
    if message.startswith(("CL_", "timestamps")):
        return "device_error"
    if message.startswith(("died", "exited")):
        return "crashed"
    return "hung" if message == "timed out" else "wrong"


def assert_only_failure(result, row, message):
    assert result.status == 1, result.output
    assert list(result.errors) == [row]
    assert message in result.errors[row]
    assert message in result.stdout and f"FAILED {row}\n" in result.stdout
    [entry] = result.rows[row]
    assert entry["name"].endswith("/FAILED") and entry["failure"] == kind_of_failure(message)
    assert entry["real_time"] == 0 and "bytes_per_second" not in entry
    assert result.rows[row.replace("n:1000", "n:1001")][0]["real_time"] > 0


@pytest.mark.parametrize(
    ("fault", "row", "message"),
    [
        ("skip_kernels", KERNEL, "1000 of 1000 elements differ, first at index 0: got -1 (never"),
        ("short_copy", COPY, "1 of 1000 elements differ, first at index 999"),
        ("short_read", FILL, "argument 1 (output)"),
        ("short_write", FILL, "argument 1 (output)"),
        ("flip_bit", COPY, "1 of 1000 elements differ, first at index 500"),
        ("fail_allocation", FILL, "CL_MEM_OBJECT_ALLOCATION_FAILURE"),
        ("fail_first_use", FILL, "CL_MEM_OBJECT_ALLOCATION_FAILURE"),
        ("lose_device:2", KERNEL, "CL_DEVICE_NOT_AVAILABLE"),
        ("segfault:2", KERNEL, "died of SIGSEGV"),
        ("abort:2", KERNEL, "died of SIGABRT"),
        ("exit:2", KERNEL, "exited with status 0"),
    ],
)
def test_a_fault_fails_its_row_and_no_other(fault, row, message):
    result = with_one_fault(fault, "^copy_on_device/boost/" if row == COPY else FILLS)
    assert_only_failure(result, row, message)


def test_a_failed_build_shows_its_log():
    result = with_one_fault("fail_build", "^zero_fill/kernel/")
    assert_only_failure(result, KERNEL, "CL_BUILD_PROGRAM_FAILURE")
    assert "planted_build_fault" in result.stdout


# With no min_time, launch 0 is the first check, 1 to 9 are the repetitions and 10 the last check.
@pytest.mark.parametrize("launch", [1, 5, 9, 10])
@pytest.mark.parametrize(
    ("fault", "message"),
    [("fail_one_launch", "CL_OUT_OF_RESOURCES"), ("skip_kernels", "(never written)")],
)
def test_a_fault_partway_through_a_row_takes_all_its_times(fault, message, launch):
    flags = ["--benchmark_repetitions=9", "--benchmark_min_time=0"]
    assert_only_failure(with_one_fault(f"{fault}:{launch}", FILLS, *flags), KERNEL, message)


def test_a_call_that_never_returns_times_out_however_long_the_repetition():
    perf("^zero_fill/kernel/", ONE_GROUP_SIZE)  # So that no compilation counts against the limit.
    flags = [ONE_GROUP_SIZE, "--timeout=1", "--benchmark_min_time=1h"]
    result = perf("^zero_fill/kernel/", *flags, env=with_fault("hang:1"))
    assert "timed out" in result.output and result.status != 0


def test_rows_after_a_hang_run_in_a_fresh_process():
    assert_only_failure(with_one_fault("hang", FILLS, "--timeout=5"), KERNEL, "timed out")


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("backward_clock", "timestamps run backwards"),
        ("stopped_clock", "timestamps stand still"),
        ("racing_clock", "timestamps are impossible"),
    ],
)
def test_impossible_timestamps_give_no_time(fault, message):
    result = with_one_fault(fault, "^zero_fill/boost/", "--timer=device")
    assert_only_failure(result, f"{FILL}/timer:device", message)


def test_a_failed_restore_of_data_in_place_fails_the_row():
    result = planted("^twice_in_place/right/", env=with_fault("flip_bit"))
    assert result.status == 1 and "was not restored" in result.stdout


def test_rows_do_not_move_to_another_device_after_a_failure():
    result = planted("^twice/(does_nothing|right)/", env=with_fault("swap_device"))
    assert "device has changed" in result.errors["twice/right/float32/n:1000"]


def test_what_a_driver_prints_stays_out_of_json():
    result = perf("^zero_fill/boost/", "--benchmark_format=json", env=with_fault("chatter"))
    assert result.status == 0 and "chatters" in result.stderr
    assert strict_json(result.stdout)["benchmarks"] == result.document["benchmarks"]


def run_that_cannot_start(*flags, env):
    Path("old.json").write_text("earlier results")
    result = perf(FILLS, "--benchmark_out=old.json", *flags, env=env)
    assert result.status == 2, result.output
    assert {file.name: file.read_text() for file in Path().iterdir()} == {
        "old.json": "earlier results"
    }
    return result.stderr


@pytest.mark.parametrize(
    ("fault", "timeout", "message"),
    [
        ("no_platform", 120, "CL_PLATFORM_NOT_FOUND_KHR"),
        ("segfault_at_start", 120, "while looking for the device, the process died of SIGSEGV"),
        ("hang_at_start", 0.2, "while looking for the device, timed out"),
        ("mistyped", 120, "expected NAME or NAME:NUMBER"),
    ],
)
def test_a_run_that_cannot_start_leaves_the_old_file(fault, timeout, message):
    assert message in run_that_cannot_start(f"--timeout={timeout}", env=with_fault(fault))


def test_an_unwritable_kernel_cache_is_named(pocl):
    folder = Path("old.json/cache").absolute()  # Not even root can make a folder in a file.
    assert "POCL_CACHE_DIR" in run_that_cannot_start(env=pocl | {"POCL_CACHE_DIR": str(folder)})


@pytest.mark.parametrize("flag", ["--list_devices", "--device=gpu"])
def test_an_nvidia_library_without_an_icd_file_gets_advice(flag, monkeypatch):
    if "| gpu |" in run("perf_suite", "--list_devices").stdout:
        pytest.skip("a GPU is set up here")
    shutil.copy(BUILD / "libclgauge_faults.so", "libnvidia-opencl.so.1")  # Any library will do.
    monkeypatch.setenv("LD_LIBRARY_PATH", str(Path.cwd()), prepend=":")
    result = run("perf_suite", flag)
    assert result.status == (0 if flag == "--list_devices" else 2)
    assert "echo libnvidia-opencl.so.1 > /etc/OpenCL/vendors/nvidia.icd" in result.output

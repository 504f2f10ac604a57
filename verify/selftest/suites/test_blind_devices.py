"""Devices and drivers that hide something from a check, or report it in their own way."""

import shutil
from pathlib import Path

import pytest
from case_files import TWICE_CL, changed, timed, write_twice
from programs import BUILD, run, with_fault


def own_cache():
    return {"XDG_CACHE_HOME": str(Path("cache").absolute())}


@pytest.mark.parametrize(
    ("fault", "skipped"),
    [("drop_overruns", "accesses outside an array"), ("no_icd", "work left on other queues")],
)
def test_results_say_which_checks_cannot_work(fault, skipped):
    case = write_twice()
    variables = own_cache() | with_fault(fault)
    result = timed(case, env=variables)
    assert result.status == 0 and f"Not checked here: {skipped}" in result.stdout, result.output
    assert result.document["context"]["skipped_checks"].startswith(skipped)
    result = run("verify_suite", f"--case={case}", "--n=8", env=variables)
    assert result.status == 0 and f"Not checked here: {skipped}" in result.stdout
    result = timed(case, env=own_cache())
    assert "Not checked" not in result.output and "skipped_checks" not in result.document["context"]


def test_the_table_of_a_driver_without_cl_khr_icd_is_left_alone():
    result = timed(write_twice(), "--timer=device", env=with_fault("no_icd"))
    [message] = result.errors.values()
    assert "linked without an ICD loader" in message


def test_an_amd_card_is_known_by_its_board():
    result = timed(write_twice(), "--device=board 7", env=with_fault("amd_board:7"))
    assert result.document["context"]["board"] == "Board 7"
    assert "board" not in timed("twice.toml").document["context"]


def test_a_tuning_that_the_compiler_refuses_for_its_local_memory_is_left_out():
    tuning = ["[8]  # of the run", '["GROUP"]', "[data]", "[tune]\nGROUP = 8\n[data]"]
    result = timed(write_twice(*tuning), env=with_fault("refuse_local_memory"))
    assert "too much local memory" in result.left_out["twice/added/n:100/GROUP:8"], result.output


@pytest.mark.skipif(not shutil.which("oclgrind"), reason="this needs Oclgrind")
@pytest.mark.parametrize("log", [[], ["--log", "oclgrind.log"]])
def test_a_report_of_oclgrind_fails_the_row(log):
    def on_oclgrind(kernel):
        suite = [BUILD / "verify_suite", f"--case={write_twice(kernel=kernel)}", "--n=16"]
        variables = {"CLGAUGE_DEVICE": "oclgrind"}
        return run(shutil.which("oclgrind"), "--data-races", *log, *suite, env=variables)

    if "asan" in str(BUILD):
        pytest.skip("Oclgrind must be loaded first, and so must AddressSanitizer")
    assert on_oclgrind(TWICE_CL).status == 0
    race = "local volatile int shared; shared = get_local_id(0);\n"
    start = "kernel void added(global const int* x, global int* y, int n) {"
    result = on_oclgrind(changed(TWICE_CL, start, start + race))
    assert result.status == 1, result.output
    assert "reports, the first: Write-write data race at local memory" in result.stdout
    assert "data race" in (Path(log[1]).read_text() if log else result.stderr)

"""perf_gate run on the real perf_suite. The margins are wide enough for a loaded machine."""

import shlex
from pathlib import Path

import pytest
from programs import BUILD, run, strict_json, with_fault


def suite_with(fault):
    variables = [f"{name}={value}" for name, value in with_fault(fault).items()]
    return shlex.join(["env", *variables, str(BUILD / "perf_suite")])


@pytest.mark.parametrize(
    ("fault", "status", "verdict"),
    [("slow:0", 0, "same"), ("slow:1500", 1, "slower"), ("flip_bit", 1, "failed")],
)
def test_the_gate_is_red_only_if_something_was_planted(fault, status, verdict):
    result = run(
        *["perf_gate", "run", "--threshold=200%", "--json=report.json"],
        *[f"--baseline={suite_with('slow:0')}", f"--candidate={suite_with(fault)}", "--"],
        *["--benchmark_filter=^copy_on_device/boost/int32/", "--sizes=1000"],
    )
    [row] = strict_json(Path("report.json").read_text())["rows"]
    assert (result.status, row["verdict"]) == (status, verdict), result.output

"""A recording keeps launches that take other paths, and names the lines that none reaches."""

import pytest
from programs import run
from recording import FOLDER, case, edit, record_k, replay

STEPS = """x = noise(64)
for step in range(40): launch(k, 64, x, numpy.int32(step))"""


def kernel(body):
    return f"kernel void k(global float* y, int t) {{\nconst int i = get_global_id(0);\n{body}\n}}"


def failing_cases():
    return {name for name, error in replay(FOLDER).items() if error}


@pytest.mark.parametrize(
    "body",
    [
        "y[i] += t % 2 ? 1.5f : 2.5f;",
        "if (t % 2) y[i] += 1.5f; else y[i] += 2.5f;",
        "switch (t % 2) { case 0: y[i] += 1.5f; break; default: y[i] += 2.5f; }",
    ],
)
def test_an_edit_of_either_step_fails(body):
    result = record_k(kernel(body), STEPS)
    [further] = result.kernels["k"]["further_cases"]
    assert further["file"].removesuffix(".toml") in result.stderr
    assert (result.kernels["k"]["unreached_lines"], failing_cases()) == ({}, set())
    edit(FOLDER / "sources/k/kernel.cl", r"1\.5f", "1.6f")
    assert len(failing_cases()) == 1
    edit(FOLDER / "sources/k/kernel.cl", r"2\.5f", "2.6f")
    assert len(failing_cases()) == 2


def test_a_mode_that_is_used_once_gets_a_case():
    script = "x = noise(64)\nfor n in range(40): launch(k, 64, x, numpy.int32(n == 10))"
    result = record_k(kernel("y[i] += 1;\nif (t == 1) y[i] *= 3;"), script)
    assert len(result.kernels["k"]["further_cases"]) == 1
    edit(FOLDER / "sources/k/kernel.cl", "= 3", "= 4")
    assert len(failing_cases()) == 1


def test_a_step_counter_does_not_hide_a_mode_that_comes_late():
    source = "kernel void k(global float* y, int t, int flush) { *y += t + (flush ? 1 : 2); }"
    script = """x = noise(1)
for t in range(200): launch(k, 1, x, numpy.int32(t), numpy.int32(t % 10 == 9))"""
    recorded = record_k(source, script).kernels["k"]
    files = [each["file"] for each in (recorded["case"], *recorded["further_cases"])]
    shares = [case(file.removesuffix(".toml"))["reference"]["share"] for file in files]
    assert len(shares) == 2 and min(shares) > 0 and sum(shares) == pytest.approx(1, abs=1e-3)


def test_launches_that_take_one_path_give_one_case():
    result = record_k(kernel("if (t >= 0) y[i] += t + 1;"), STEPS)
    assert "further_cases" not in result.kernels["k"] and "Unchecked" not in result.stderr


def test_the_lines_that_no_launch_reaches_are_named():
    source = """float twice(float x) {
      if (x > 1e9f)
        return 0;  // never
      return 2 * x;
    }
    bool is_large(float x) {
      return x > 1;  // never
    }
    enum { MODE = 1 };
    kernel void k(global float* y, int t) {
      local float shared[1];
      const int weights[3] = {[MODE ? 1 : 2] = 4};
      if (MODE == 2) y[0] = weights[0];
      y[get_global_id(0)] += t > 50 && is_large(t);
      shared[0] = y[get_global_id(0)];
      barrier(CLK_LOCAL_MEM_FENCE);
      if (t < 0) {
        shared[0] = 1;  // never
        shared[0] += 2;  // never
      }
      for (int i = 0; i < t - 100; ++i)
        shared[0] += i;  // never
      switch (t / 100) {
        case 0: shared[0] += 1; break;
        case 1: shared[0] = 7;  // never
          break;  // never
      }
      y[get_global_id(0)] = t >= 0 ? twice(shared[0])
                                   : 5;  // never
      if (t >= 0) return;
      y[0] = 0;  // never
    }"""
    result = record_k(source, "launch(k, 64, noise(64), numpy.int32(3))")
    [(file, stretches)] = result.kernels["k"]["unreached_lines"].items()
    named = [line for first, last in stretches for line in range(first, last + 1)]
    assert named == [at + 1 for at, line in enumerate(source.splitlines()) if "never" in line]
    assert file == "sources/k/kernel.cl" and f"{file}:3, 7, 18-19, 22," in result.stderr


def test_without_clang_the_lines_are_said_to_be_unknown():
    result = record_k(kernel("y[i] += t % 2 ? 1 : 2;"), STEPS, env={"CLGAUGE_CLANG": "/none"})
    assert result.status == 0 and "unreached_lines" not in result.kernels["k"]
    assert f"unknown: {result.kernels['k']['why_lines_are_unknown']}" in result.stderr


def test_further_cases_are_sanitized_and_follow_a_newer_recording():
    body = "y[i] += 1;\nif (t == 1) y[i] += isinf(y[i + OFFSET]);"
    result = record_k(kernel(body.replace("OFFSET", "64")), STEPS, flags=["--sanitize"])
    assert result.status == 1 and "stray access" in result.stderr, result.stderr
    once = "launch(k, 64, noise(64), numpy.int32(0))"
    record_k(kernel(body.replace("OFFSET", "0")), once, flags=["-o", "newer"])
    mended = run("verify_suite", f"--case={FOLDER}", "--kernel_dir=newer")
    assert mended.status == 0 and "has no such case" not in mended.stdout, mended.output

"""An exported case runs without clgauge, and tells a right result from a wrong one."""

import os
import subprocess
from pathlib import Path

import pytest
from programs import run
from sanitized_cases import write_case

EXAMPLES = Path(__file__).parents[3] / "cases"


def exported(*flags):
    result = run("perf_suite", "--export_case=bug report", *flags)
    assert result.status == 0 and "your data" in result.stdout, result.output
    strict = ["-std=c99", "-Wall", "-Wextra", "-Wpedantic", "-Werror"]
    subprocess.run(
        ["/usr/bin/cc", *strict, "main.c", "-o", "reproduce", "-lOpenCL"],
        cwd="bug report",
        check=True,
    )
    return Path("bug report")


def reproduce(*words):
    variables = {name: value for name, value in os.environ.items() if name != "LD_PRELOAD"}
    done = subprocess.run(
        ["./reproduce", *words], cwd="bug report", env=variables, capture_output=True, text=True
    )
    return done.returncode, done.stdout


def spoil(old, new):
    source = Path("bug report/kernel-0.cl")
    assert old in source.read_text()
    source.write_text(source.read_text().replace(old, new))


@pytest.mark.parametrize(
    ("name", "flags", "old", "new"),
    [
        ("matrix_product", ["--n=33"], "= sums[i][j];", "= 1.001f * sums[i][j];"),
        ("image_blur", ["--width=20", "--height=9"], "get_global_id(1)", "get_global_id(1) / 2"),
        ("dequantize", ["--count=5"], "scale_of(own) *", "-scale_of(own) *"),
    ],
)
def test_examples_pass_and_fail_once_spoiled(name, flags, old, new):
    folder = exported(f"--case={EXAMPLES / name}.toml", *flags)
    assert "_plain" not in (folder / "kernel-0.cl").read_text()
    status, output = reproduce()
    assert status == 0 and "PASSED" in output, output
    spoil(old, new)
    status, output = reproduce()
    assert status == 1 and "MISMATCH" in output and ", expected " in output, output


def test_every_kind_of_argument_and_only_the_source_that_is_reached():
    start = """constant int secret_table[] = {1, 2}; constant int used[] = {3}, beside = 4;
      constant struct one { int a; } constant_one = {1};
      int secret(void);
      __attribute__((noinline)) int secret(void) { return secret_table[1]; }
      int helper(void) { return used[0]; }"""
    body = """t[l] = x[i]; SYNC;
      #pragma unroll 2
      for (int k = 0; k < 2; ++k) y[i] = t[l] + helper() - 3 + (none != 0) + pair.y - 63;
      if (i < 96) y[i] += part[i] - x[i + 32];
      if (i < 4) any[3 - i] = i + 1;"""
    case = write_case(
        {"k": body},
        start=start,
        parameters=", local int* t, global int* none, char2 pair, global int* part, "
        "global int* any",
        arguments=', {local = 256}, {null = true}, [34, 63], {data = "x", offset = 128}, "any"',
        data='any = { type = "int", size = 4, fill = 0, role = "scratch" }',
        top="options = '-cl-mad-enable'",
    )
    source = (exported(f"--case={case}") / "kernel-0.cl").read_text()
    assert "secret" not in source and "noinline" not in source and "#pragma unroll 2" in source
    assert reproduce("0")[0] == 0
    assert reproduce("99")[0] == 2
    spoil("any[3 - i]", "((global int*)x)[3 - i]")
    assert "MISMATCH: x " in reproduce()[1]


def test_an_output_in_any_order():
    case = write_case({"k": "y[i] = x[n - 1 - i];"})
    Path(case).write_text(Path(case).read_text().replace('"output"', '"output", any_order = true'))
    exported(f"--case={case}")
    assert reproduce()[0] == 0
    spoil("n - 1 - i", "i / 2")
    assert reproduce()[0] == 1


@pytest.mark.parametrize(
    ("flags", "env", "cause"),
    [
        (["--export_case=new"], {}, "needs a --case"),
        (["--export_case=new", "--case=k.toml", "--n=64,128"], {}, "takes one row"),
        (["--export_case=.", "--case=k.toml"], {}, "exists already"),
        (["--export_case=new", "--case=k.toml"], {"CLGAUGE_CLANG": "missing"}, "missing"),
    ],
)
def test_what_cannot_be_exported_leaves_no_folder(flags, env, cause):
    write_case({"k": ""})
    result = run("perf_suite", *flags, env=env)
    assert result.status == 2 and cause in result.stderr, result.output
    assert not Path("new").exists() and Path("k.toml").exists()

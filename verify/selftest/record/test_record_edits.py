"""A recording tells rounding from a fault, in an edited kernel and on another device."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from programs import run
from recording import FOLDER, case, edit, record_k, record_python, replay

# A Fourier transform of a pure tone. All but one of its results are rounding errors around zero.
TONE = """kernel void k(global const float* x, global TYPE* y) {
  const int bin = get_global_id(0);
  float sum = 0;
  for (int i = 0; i < 256; ++i) sum += x[i] * cospi(bin * i % 256 / 128.f);
  y[bin] = SCALED(sum);
}"""
LAUNCH_TONE = """x = buffer(numpy.cos(numpy.arange(256) * 6 * numpy.pi / 256).astype("f4"))
launch(k, 128, x, zeros(128, "{}"))"""


def error_with(old, new):
    source = FOLDER / "sources/k/kernel.cl"
    recorded = source.read_text()
    edit(source, old, new)
    error = replay(FOLDER)["k"]
    source.write_text(recorded)
    return error


@pytest.mark.parametrize(
    ("element", "dtype", "scaled"),
    [("float", "f4", "sum"), ("ulong", "u8", "(long)(sum * 0x1p32f)")],
)
def test_another_order_of_a_sum_passes_and_a_small_error_fails(element, dtype, scaled):
    source = TONE.replace("TYPE", element).replace("SCALED(sum)", scaled)
    record_k(source, LAUNCH_TONE.format(dtype))
    assert error_with(r"i = 0; i < 256; \+\+i", "i = 255; i >= 0; --i") is None
    assert "y is wrong" in error_with("  y", "  sum *= 1.001f; y")
    assert "y is wrong" in error_with("  y", "  sum += bin == 9 ? 0.01f : 0; y")
    # Its results jump with each change of its inputs, which is no rounding.
    assert "y is wrong" in error_with("  y", "  sum += as_uint(x[1]) % 16 + 1; y")


def test_an_exported_recording_excuses_the_same_rounding():
    record_k(TONE.replace("TYPE", "float").replace("SCALED", ""), LAUNCH_TONE.format("f4"))
    assert run("perf_suite", f"--case={FOLDER}", "--export_case=report").status == 0
    subprocess.run(["/usr/bin/cc", "main.c", "-lOpenCL"], cwd="report", check=True)
    edit(Path("report/kernel-0.cl"), r"i = 0; i < 256; \+\+i", "i = 255; i >= 0; --i")
    assert subprocess.run(["./a.out"], cwd="report", check=False).returncode == 0
    edit(Path("report/kernel-0.cl"), r"y\[bin\] =", "y[bin] = 0.01f +")
    assert subprocess.run(["./a.out"], cwd="report", check=False).returncode == 1


def test_a_huge_result_does_not_excuse_errors_in_small_ones():
    source = """kernel void k(global const float* x, global float* y) {
      const int i = get_global_id(0);
      y[i] = x[i] * (i == 0 ? 1e30f : 3);
    }"""
    record_k(source, "launch(k, 64, noise(64), zeros(64))")
    assert "y is wrong" in error_with(": 3", ": 3.003f")


def test_garbage_in_an_unused_channel_does_not_excuse_errors_in_the_others():
    source = """kernel void k(global const float4* x, global float4* y) {
      const int i = get_global_id(0);
      y[i] = x[i] * 3;
      y[i].w = 1e30f * (i > 0 ? x[i].w : x[i].w - rint(x[i].w * 1e5f) * 1e-5f);
    }"""
    record_k(source, "launch(k, 64, noise(256), zeros(256))")
    assert "y is wrong" in error_with(r"\* 3", "* 4")


def test_a_rounding_step_in_one_channel_does_not_excuse_errors_in_packed_pixels():
    source = """kernel void k(global const float* x, global uint* y) {
      const uint level = fabs(x[get_global_id(0)]) * 255;
      y[get_global_id(0)] = 0xFF000000 | level << 16 | level;
    }"""
    script = "x = buffer((numpy.arange(256) / 255).astype('f4')); launch(k, 256, x, zeros(256))"
    record_k(source, script)
    assert "y is wrong" in error_with(r"16 \| level", "16")


def test_a_rough_native_function_is_excused_only_if_the_precise_one_is_right():
    source = """kernel void k(global const float* x, global float* y) {
      y[get_global_id(0)] = 2 * native_exp(x[get_global_id(0)]);
    }"""
    result = record_k(source, "launch(k, 64, noise(64), zeros(64))")
    assert "uses native_* functions" in result.stderr
    # A case's macro comes before the macros that make the functions precise.
    recorded = (FOLDER / "k.toml").read_text()

    def error_if_off_by(factor):
        macro = f'defines = {{ native_exp = {{ text = "{factor}f * exp" }} }}\n'
        (FOLDER / "k.toml").write_text(macro + recorded)
        return replay(FOLDER)["k"]

    assert error_if_off_by(1.002) is None
    assert "y is wrong" in error_with("2 ", "2.002f ")
    assert "y is wrong" in error_if_off_by(1.1)


FILTERS = """#include "common.h"
kernel void brighten(global float* y) {
  y[get_global_id(0)] = GAIN * y[get_global_id(0)];
}
kernel void lift(global float* y) {
  y[get_global_id(0)] += 0.25f;
}
"""


@pytest.fixture
def tree():
    """Records a program that reads its kernels from a folder, and returns a checkout of that."""
    Path("installed").mkdir()
    Path("installed/filters.cl").write_text(FILTERS)
    Path("installed/common.h").write_text("#define GAIN 1.5f\n")
    record_python(
        """program = build(open("installed/filters.cl").read(), "-I installed")
for kernel in program.all_kernels(): launch(kernel, 64, noise(64))
launch(build("kernel void own(global float* y) { *y = 7; }").own, 1, zeros(1))"""
    )
    return Path(shutil.move("installed", "the checkout/data/kernels"))


def failures_with(folder):
    result = run("verify_suite", f"--case={FOLDER}", f"--kernel_dir={folder}", "--gtest_brief=1")
    assert result.status in (0, 1), result.output
    return set(re.findall(r"FAILED  \] (\w+)\.recorded", result.stdout))


def test_one_flag_points_a_recording_at_a_checkout(tree):
    assert case("brighten")["source"] == case("lift")["source"] == "sources/filters/filters.cl"
    assert failures_with("the checkout") == set()
    edit(tree / "filters.cl", r"GAIN \* (.*);", r"\1 / (1 / GAIN);")
    assert failures_with("the checkout") == set()
    edit(tree / "common.h", "1.5f", "1.502f")
    assert failures_with("the checkout") == {"brighten"}
    edit(tree / "filters.cl", r"0\.25f", "y[64]")
    assert failures_with(".") == {"brighten", "lift"}

    result = run("verify_suite", f"--case={FOLDER}", "--kernel_dir=the checkout")
    assert re.search(r"kernels/filters.cl:6: stray access", result.stdout), result.output
    assert "no file in 'the checkout' is like its source" in result.stdout


def test_a_header_is_followed_through_a_link_to_its_folder(tree):
    Path("outside").mkdir()
    shutil.move(tree / "common.h", "outside")
    Path("the checkout/include").symlink_to(Path("outside").resolve())
    Path("outside/circle").symlink_to(Path("the checkout").resolve())
    assert failures_with("the checkout") == set()
    edit(Path("outside/common.h"), "1.5f", "9")
    assert failures_with("the checkout") == {"brighten"}


def test_a_header_that_the_edit_adds_is_found_in_any_folder(tree):
    Path("the checkout/include").mkdir()
    Path("the checkout/include/new.h").write_text("#define STEP 0.25f\n")
    edit(tree / "filters.cl", r"(?s)^(.*)0\.25f", r'#include "new.h"\n\1STEP')
    assert failures_with("the checkout") == set()


def test_an_unedited_checkout_has_the_recordings_source_hash(tree):
    def source_hash(*flags):
        quick = ["--benchmark_repetitions=1", "--benchmark_min_time=0.001"]
        result = run(
            "perf_suite", f"--case={FOLDER}/lift.toml", "--benchmark_format=json", *quick, *flags
        )
        return json.loads(result.stdout)["benchmarks"][0]["source_hash"]

    assert source_hash() == source_hash("--kernel_dir=the checkout")
    edit(tree / "common.h", "1.5f", "9")
    assert source_hash() != source_hash("--kernel_dir=the checkout")


def test_of_similar_files_the_one_with_the_kernel_is_taken_even_if_it_was_rewritten():
    source = "kernel void NAME(global float* y) {\nconst int i = get_global_id(0);\ny[i] += 1;\n}\n"
    record_k(source.replace("NAME", "k"), "launch(k, 64, noise(64))")
    Path("tree").mkdir()
    for name in ("k", "other"):
        Path(f"tree/{name}.cl").write_text(source.replace("NAME", name))
    assert failures_with("tree") == set()
    Path("tree/k.cl").write_text("kernel void k(global float* all) { all[get_global_id(0)] += 2; }")
    assert failures_with("tree") == {"k"}
    Path("tree/stale.cl").write_text(source.replace("NAME", "k"))
    assert "stale.cl" in run("verify_suite", f"--case={FOLDER}", "--kernel_dir=tree").stderr


def test_an_export_keeps_what_a_shared_declaration_needs():
    source = """constant int A = 2; constant int B = A + 1, C = 5; constant int UNUSED = 1;
    kernel void k(global int* y) { *y = C; }"""
    record_k(source, "launch(k, 1, zeros(1))")
    assert run("perf_suite", f"--case={FOLDER}", "--export_case=report").status == 0
    assert "UNUSED" not in Path("report/kernel-0.cl").read_text()


def test_two_versions_of_a_file_in_a_checkout_are_refused(tree):
    shutil.copytree(tree, "the checkout/build")
    assert failures_with("the checkout") == set()
    # The same lines, in another order.
    edit(tree / "filters.cl", r"(?s)(  y\[[^\n]*GAIN[^\n]*\n)(.*)(  y.*0.25f;\n)", r"\3\2\1")
    result = run("verify_suite", f"--case={FOLDER}", "--kernel_dir=the checkout")
    assert result.status == 2 and "build/filters.cl" in result.stderr, result.output


@pytest.mark.parametrize("folder", ["data/kernels", "include"])
def test_a_stale_copy_does_not_stand_for_a_header_that_was_rewritten(tree, folder):
    for each in ("build", "include"):
        Path("the checkout", each).mkdir()
    shutil.move(tree / "common.h", "the checkout/build")
    Path("the checkout", folder, "common.h").write_text("#define HALF 0.5f\n#define GAIN HALF\n")
    result = run("verify_suite", f"--case={FOLDER}", "--kernel_dir=the checkout")
    assert result.status == 2 and "build/common.h" in result.stderr, result.output


def test_an_export_notices_a_lost_store_of_zero_in_fixed_point():
    source = """kernel void k(global const float* x, global long* y) {
      y[get_global_id(0)] = (long)((x[get_global_id(0)] - 0.5f) * 0x1p32f);
    }"""
    record_k(source, "launch(k, 2, buffer(numpy.array([0.5, 9], 'f4')), zeros(2, 'i8'))")
    assert run("perf_suite", f"--case={FOLDER}", "--export_case=report").status == 0
    subprocess.run(["/usr/bin/cc", "main.c", "-lOpenCL"], cwd="report", check=True)
    assert subprocess.run(["./a.out"], cwd="report", check=False).returncode == 0
    edit(Path("report/kernel-0.cl"), r"y\[get", "if (get_global_id(0) > 0) y[get")
    assert subprocess.run(["./a.out"], cwd="report", check=False).returncode == 1


def test_a_found_header_does_not_stand_for_a_source_that_is_not_found(tree):
    (tree / "filters.cl").unlink()
    result = run("verify_suite", f"--case={FOLDER}/lift.toml", "--kernel_dir=the checkout")
    assert result.status == 2 and "is like its source" in result.stdout, result.output


def test_an_embedded_source_is_found_by_its_lines():
    source = FILTERS.replace('#include "common.h"', "#define GAIN 2")
    record_python(f"launch(build({source!r}).lift, 64, noise(64))")
    Path("tree").mkdir()
    Path("tree/other.cl").write_text(TONE)
    Path("tree/mine.cl").write_text(source.replace("  y", "\t/* Stripped. */ y"))
    assert failures_with("tree") == set()
    edit(Path("tree/mine.cl"), r"0\.25f", "0.26f")
    assert failures_with("tree") == {"lift"}


@pytest.mark.parametrize(("gain", "failures"), [("2.0f", set()), ("2.01f", {"k"})])
def test_a_new_recordings_kernels_run_on_the_old_ones_data(gain, failures):
    source = "kernel void k(global float* y) { y[get_global_id(0)] *= GAIN; }"
    record_python(f"launch(build({source!r}, '-DGAIN=2').k, 64, noise(64))")
    script = f"launch(build({source!r}, '-DGAIN={gain}').k, 32, noise(32))"
    record_python(script, flags=["-o", "newer"])
    assert failures_with("newer") == failures
    Path("newer/k.toml").unlink()
    result = run("verify_suite", f"--case={FOLDER}", "--kernel_dir=newer")
    assert result.status == 2 and "has no such case" in result.stdout


def test_the_kernels_that_differ_on_a_trusted_device_come_in_the_order_of_their_launch():
    # Only the program's own build has the macro, as if its driver were at fault.
    source = """#ifndef FAULT
      #define FAULT 0
      #endif
      #define I get_global_id(0)
      kernel void first(global float* y) { y[I] += 1 + FAULT; }
      kernel void rounds(global float* y) { y[I] *= 1.5f + FAULT * 2e-7f; }
      kernel void strays(global float* y, global float* x) {
        y[I] = FAULT + 2 + isinf(x[I + 1]); }"""
    script = f"""p = build({source!r})
launch(p.first, 1, noise(1)); launch(p.rounds, 64, noise(64))
launch(p.strays, 1 << 16, noise(1 << 16), noise(1 << 16))"""
    drivers = {"POCL_DEVICES": "pthread basic"}
    program = ["env", "POCL_DEVICES=pthread", "POCL_EXTRA_BUILD_FLAGS=-DFAULT=1"]
    if len(run("perf_suite", "--list_devices", env=drivers).stdout.splitlines()) < 2:
        pytest.skip("this needs PoCL, to have two devices")
    result = record_python(script, prefix=program, env=drivers, flags=["--reference_device=0"])
    assert result.status == 1 and "2 of 3 kernels differ" in result.stderr, result.stderr
    assert re.search(
        r"Kernel first:\ny is wrong.*suspect a driver.*"
        r"Kernel strays:.*kernel itself.*reads x\[65536\]",
        result.stderr,
        re.DOTALL,
    ), result.stderr
    assert result.kernels["rounds"]["on_reference_device"]["verdict"] == "agrees"


def test_a_device_is_not_compared_with_itself():
    source = "kernel void k(global float* y) { *y = 1; }"
    result = record_k(source, "launch(k, 1, zeros(1))", flags=["--reference_device=0"])
    assert result.status == 2 and "that very device" in result.stderr


def test_a_reference_device_is_looked_for_before_the_program_runs():
    result = run("perf_record", "--reference_device=none_such", "--", "touch", "ran")
    assert result.status == 2 and "no device matches none_such" in result.stderr
    assert not Path("ran").exists() and not FOLDER.exists()

"""A recorded case fails once its kernel is spoiled, and a faulty launch never passes."""

import re

import pytest
from programs import run
from recording import FOLDER, case, edit, record_k, record_python, replay, report_of

# This differs between any two processes, where a real race would show only now and then.
ACCIDENT = "uint accident(global void* buffer) { return (ulong)buffer / 128 % 1000003; }\n"


def error_after_edit(old, new):
    assert replay(FOLDER) == {"k": None}
    edit(FOLDER / "sources/k/kernel.cl", old, new)
    return replay(FOLDER)["k"] or ""


RELU = """kernel void k(global const float* x, global TYPE* y) {
  const int i = get_global_id(0);
  if (x[i] > 0) y[i] = 100 * x[i];
  else y[i] = 0;
}"""


@pytest.mark.parametrize("element", ["float", "int"])
@pytest.mark.parametrize(("size", "role"), [(256, "output"), (300, "inout")])
def test_a_lost_store_of_what_was_there_already_fails(element, size, role):
    record_k(RELU.replace("TYPE", element), f"launch(k, 256, noise(256), zeros({size}))")
    assert case("k")["data"]["y"]["role"] == role
    assert "y is wrong" in error_after_edit(r"else y\[i\] = 0;", "")


def test_without_clang_a_lost_store_still_fails():
    script = "launch(k, 256, noise(256), zeros(300))"
    record_k(RELU.replace("TYPE", "int"), script, env={"CLGAUGE_CLANG": "missing"})
    assert "y is wrong" in error_after_edit(r"else y\[i\] = 0;", "")


def test_integers_that_are_read_and_start_as_zeros_are_pointed_out():
    source = """kernel void k(global const float* x, global int* y) {
      const int i = get_global_id(0);
      y[i] = 0;
      y[i] += 100 * x[i];
    }"""
    result = record_k(source, "launch(k, 64, noise(64), zeros(64))")
    assert "but y starts as zeros" in result.stderr


def test_a_kernel_that_only_clears_what_was_clear_gets_a_case():
    record_k(
        "kernel void k(global int* y) { y[get_global_id(0)] = 0; }", "launch(k, 64, zeros(64))"
    )
    assert "y is wrong" in error_after_edit(r"y\[get_global_id\(0\)\]", "y[0]")


def test_an_edit_that_relies_on_the_programs_zeros_fails():
    record_k(RELU.replace("TYPE", "float"), "launch(k, 256, noise(256), zeros(300))")
    assert "y is wrong" in error_after_edit(r"y\[i\] = 100", "y[i] += 100")


def test_an_output_that_the_launch_leaves_as_it_was_is_checked():
    source = """kernel void k(global float* y, global int* flags) {
      y[get_global_id(0)] += 1;
      flags[get_global_id(0)] = 0;
    }"""
    record_k(source, "launch(k, 64, noise(64), zeros(64))")
    assert "flags is wrong" in error_after_edit(r"flags\[.*", "")


def test_an_output_that_is_read_keeps_its_data_even_if_they_count_for_nothing():
    # On another device the suite's poison is NaN, which a product with zero keeps.
    source = """kernel void k(global const float* x, global float* y, float beta) {
      y[get_global_id(0)] = x[get_global_id(0)] + beta * y[get_global_id(0)];
    }"""
    record_k(source, "launch(k, 64, noise(64), zeros(64), numpy.float32(0))")
    assert (FOLDER / case("k")["data"]["y"]["file"]).read_bytes() == bytes(256)
    edit(FOLDER / "k.toml", 'driver = "', 'driver = "older ')
    assert replay(FOLDER) == {"k": None}


@pytest.mark.parametrize("values_each", [1, 3])
def test_values_in_any_order_stay_with_their_keys(values_each):
    source = f"""{ACCIDENT}
    kernel void k(global const float* x, global float* value, global int* key, global int* other) {{
      const int i = get_global_id(0), at = (i + accident(key)) % 10007;
      key[at] = i;
      for (int j = 0; j < {values_each}; ++j) value[{values_each} * at + j] = x[i] + j;
      other[(i + 2 * accident(key)) % 10007] = i;
    }}"""
    arrays = f"noise(10007), zeros({values_each} * 10007), zeros(10007), zeros(10007)"
    check = record_k(source, f"launch(k, 10007, {arrays})").kernels["k"]["case"]["check"]
    assert "other in any order" in check and check.count("in the order of") == 1
    error = error_after_edit(r"key\[at\] = i;", "key[at] = i < 2 ? i ^ 1 : i;")
    assert "are not in the same order" in error


def test_only_kernels_that_reach_float_atomics_get_a_tolerance():
    source = """
    void add(global float* sum, float value);
    #define ADD(sum, value) \\
      add(sum, value)
    #define JOIN(a, b) a##b
    void add(global float* sum, float value) {
    #ifdef NEVER_DEFINED
      if (value > 0) {
    #else
      if (value != 0) {
    #endif
        atomic_xchg(sum, *sum + value);
      }
    }
    void add_twice(global float* sum) { ADD(sum, 2); }
    kernel void by_macro(global float* y) { ADD(y + get_global_id(0), 1); }
    kernel void by_pasting(global float* y) { JOIN(add_, twice)(y + get_global_id(0)); }
    // It needs no atomic_xchg.
    kernel void plain(global float* y) { y[get_global_id(0)] *= 1.5f; }
    """
    script = f"for kernel in build({source!r}).all_kernels(): launch(kernel, 64, noise(64))"
    result = record_python(script)
    tolerant = {name for name in result.kernels if "tolerance" in case(name)["data"]["y"]}
    assert tolerant == {"by_macro", "by_pasting"}
    # The last bit of one expected value.
    expected = FOLDER / case("plain")["data"]["y"]["expected"]
    saved = expected.read_bytes()
    expected.write_bytes(bytes([saved[0] ^ 1]) + saved[1:])
    assert "y is wrong" in replay(FOLDER / "plain.toml")["plain"]


def expect_fault(result, text):
    fault = case("k")["reference"]["fault"]
    assert text in fault and fault in result.stderr
    assert (result.status, result.kernels["k"]["case"]["fault"]) == (0, fault)
    assert replay(FOLDER / "k.toml")["k"]
    assert "k.toml, fault: " in report_of(FOLDER / "profile.json")


def test_a_kernel_that_writes_out_of_bounds_keeps_a_case_that_cannot_pass():
    source = "kernel void k(global float* y) { y[get_global_id(0)] = 5; }"
    result = record_k(source, "launch(k, 65, noise(256).get_sub_region(0, 256))")
    expect_fault(result, "y was written outside")
    assert result.profile["coverage"] == 0


def test_a_kernel_whose_results_vary_cannot_pass_by_luck():
    source = ACCIDENT + "kernel void k(global int* y) { y[get_global_id(0)] = accident(y); }"
    expect_fault(record_k(source, "launch(k, 64, zeros(64))"), "not reproducible")
    got = int.from_bytes((FOLDER / case("k")["data"]["y"]["expected"]).read_bytes()[:4], "little")
    edit(FOLDER / "sources/k/kernel.cl", r"accident\(y\)", str(got))
    assert "not reproducible" in replay(FOLDER)["k"]
    edit(FOLDER / "k.toml", "fault = .*", "")
    assert replay(FOLDER) == {"k": None}


def test_a_change_to_read_only_memory_is_named_even_in_a_minor_kernel():
    source = """kernel void k(global float* a) { a[get_global_id(0)] += 1; }
    kernel void major(global float* a) { a[get_global_id(0)] += 1; }"""
    script = f"""
program = build({source!r})
launch(program.major, 1 << 22, noise(1 << 22))
for flags in (0, 0, 0, cl.mem_flags.READ_ONLY):
    launch(program.k, 64, noise(64, flags))
"""
    result = record_python(script, flags=["--coverage=0.01%"])
    expect_fault(result, "launch 4 of k changes a, which was made with CL_MEM_READ_ONLY")


def test_an_image_that_is_read_and_written_is_named():
    source = """kernel void k(read_only image2d_t from, write_only image2d_t to) {
      const int2 at = (int2)(get_global_id(0), get_global_id(1));
      write_imagef(to, at, 2 * read_imagef(from, at));
    }"""
    script = """
form = cl.ImageFormat(cl.channel_order.RGBA, cl.channel_type.FLOAT)
image = cl.Image(context, cl.mem_flags.COPY_HOST_PTR, form, (8, 8), hostbuf=numpy.ones(256, "f4"))
launch(k, (8, 8), image, image)
"""
    expect_fault(record_k(source, script), "launch 1 of k reads one image as from and writes it as")


def test_kernels_without_a_case_share_a_line_and_warnings_stay_off_the_table():
    source = "#warning planted\n" + "".join(
        f"kernel void k{number}(global int* y) {{ y[0] = 1; }}" for number in range(5)
    )
    script = f"for k in build({source!r}).all_kernels(): launch(k, 1, zeros(1, 'i4'))"
    result = record_python(script, flags=["--kernels=k0"])
    assert re.search(r"^4 kernels +[\d.]+%  not among --kernels$", result.stderr, re.M)
    assert result.kernels["k3"]["why_no_case"] == "not among --kernels"
    timed = run("perf_suite", f"--case={FOLDER}", "--benchmark_repetitions=1")
    assert timed.status == 0 and "warning" not in timed.output


def test_sanitizing_a_program():
    source = """kernel void right(global float* y) { y[get_global_id(0)] = 1; }
      kernel void strays(global const float* x, global float* y) {
        y[get_global_id(0)] = x[get_global_id(0)] + (isnan(x[get_global_id(0) + 1]) > 1);
      }"""
    script = f"p = build({source!r}); launch(p.right, 64, zeros(64))\n"
    result = record_python(script, flags=["--sanitize"])
    assert result.status == 0 and "1 clean, 0 with findings" in result.stderr
    script += "launch(p.strays, 64, noise(64), zeros(64))"
    result = record_python(script, flags=["--sanitize", "-o", "second"])
    assert result.status == 1 and "1 clean, 1 with findings" in result.stderr
    assert re.search(r"kernel.cl:3: stray access .* reads x\[64\]", result.stderr)


def test_a_program_that_is_sanitized_in_part_says_so():
    source = "kernel void k(global float* y) { barrier(0); y[get_global_id(0)] = 1; }"
    result = record_k(source, "launch(k, 64, zeros(64))", flags=["--sanitize"])
    assert result.status == 0 and "In 1 of the sanitized kernels, only a part" in result.stderr
    assert "work-groups" in result.kernels["k"]["sanitizer"]["limits"][0]

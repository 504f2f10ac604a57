"""Recordings, and exports of them, take each kind of image, SVM pointers and ragged launches."""

import subprocess

import pytest
from programs import run
from recording import FOLDER, PROGRAM, case, edit, record, record_k, record_python, replay


def expect_case_to_tell_right_from_wrong(result, old, new):
    assert result.profile["coverage"] == 1, result.stderr
    checked = run("verify_suite", f"--case={FOLDER}", "--strict")
    assert checked.status == 0, checked.output
    assert run("perf_suite", f"--case={FOLDER}", "--export_case=report").status == 0
    subprocess.run(
        ["/usr/bin/cc", "-Wall", "-Werror", "main.c", "-lOpenCL"], cwd="report", check=True
    )
    assert subprocess.run(["./a.out"], cwd="report", check=False).returncode == 0
    edit(FOLDER / "sources/k/kernel.cl", old, new)
    assert "is wrong" in replay(FOLDER)["k"]


@pytest.mark.parametrize(
    ("code", "declared", "shape"),
    [
        (0x10F4, "image1d_t", [9]),
        (0x10F6, "image1d_buffer_t", [9]),
        (0x10F5, "image1d_array_t", [9, 3]),
        (0x10F3, "image2d_array_t", [9, 3, 2]),
    ],
)
def test_each_kind_of_image(code, declared, shape):
    result = record(PROGRAM, "images", code, *shape)
    pixels = case("k")["data"]["y"]
    assert (pixels["image_type"], pixels["image"]) == (declared, shape)
    expect_case_to_tell_right_from_wrong(result, r"2 \*", "3 *")

    edit(FOLDER / "sources/k/kernel.cl", r"3 \* read_imagef\(x, ", "2 * read_imagef(x, 1 + ")
    assert "stray access in an image" in run("verify_suite", f"--case={FOLDER}").stdout


def test_an_image_may_share_its_buffer_with_a_pointer_only_while_it_is_read():
    source = """kernel void k(read_only image1d_buffer_t x, global float4* all, int first) {
      all[first + get_global_id(0)] = 2 * read_imagef(x, (int)get_global_id(0));
    }"""
    script = """all = noise(256)
form = cl.ImageFormat(cl.channel_order.RGBA, cl.channel_type.FLOAT)
x = cl.Image(context, cl.mem_flags.READ_WRITE, form, (8,), buffer=all)
launch(k, 8, x, all, numpy.int32({}))"""
    expect_case_to_tell_right_from_wrong(record_k(source, script.format(8)), r"2 \*", "3 *")
    result = record_k(source, script.format(0), flags=["-o", "overlapping"])
    assert result.status == 2 and "an image over a buffer that another" in result.stderr


def test_svm_pointers_into_the_middle_of_an_allocation():
    result = record(PROGRAM, "svm_pointers")
    first, second = case("k")["run"]["recorded"]["args"]
    assert (first["offset"], second["offset"], first["data"]) == (12, 132, second["data"])
    expect_case_to_tell_right_from_wrong(result, r"2 \*", "3 *")

    edit(FOLDER / "sources/k/kernel.cl", r"(?s)global const(.*)3 \*", r"constant\1 2 *")
    assert run("verify_suite", f"--case={FOLDER}", "--strict").status == 0
    edit(FOLDER / "sources/k/kernel.cl", r"i - 3", "i - 4")
    assert "reads x[-4]" in run("verify_suite", f"--case={FOLDER}").stdout


def test_a_smaller_last_work_group():
    source = "kernel void k(global int* y) { y[get_global_id(0)] = 2 * get_local_size(0); }"
    script = f"""k = build({source!r}, "-cl-std=CL2.0").k
k(queues[0], (21,), (8,), zeros(21, "i4")).wait()"""
    result = record_python(script)
    if "INVALID_WORK_GROUP_SIZE" in result.stderr or "BUILD_PROGRAM_FAILURE" in result.stderr:
        pytest.skip("this device has only whole work-groups")
    assert case("k")["run"]["recorded"]["round_up"] is False
    expect_case_to_tell_right_from_wrong(result, "get_local_size", "get_enqueued_local_size")


def test_a_device_without_smaller_work_groups_leaves_such_a_case_out():
    record_k(
        "kernel void k(global int* y) { y[get_global_id(0)] = 7; }", "launch(k, 21, zeros(21))"
    )
    edit(FOLDER / "k.toml", r"local = \[1\]", "local = [8]\nround_up = false")
    assert "needs -cl-std=CL2.0" in run("perf_suite", f"--case={FOLDER}").stderr
    edit(FOLDER / "k.toml", "round_up", 'options = "-cl-std=CL2.0"\nround_up')
    if "pthread" not in run("perf_suite", "--list_devices").stdout:
        pytest.skip("this needs PoCL 3, which has only whole work-groups")
    assert "cannot make the last work-group smaller" in run("perf_suite", f"--case={FOLDER}").output

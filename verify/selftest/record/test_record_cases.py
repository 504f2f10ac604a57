"""The cases that perf_record saves, and its reasons for those that it does not."""

import os
import shutil
import signal
import sys
from pathlib import Path

import pytest
from programs import finish, run, start
from recording import (
    FOLDER,
    PROGRAM,
    UNDER_WATCH,
    case,
    edit,
    record,
    record_python,
    replay,
    watched,
    watched_events,
)


def test_every_kind_of_argument_replays_from_a_moved_folder():
    result = record(PROGRAM, "arguments")
    assert result.stdout == run("recorded_program", "arguments").stdout
    assert "4 cases cover 100.0% of the kernel time" in result.stderr
    moved = Path("elsewhere/it's here")
    moved.parent.mkdir()
    FOLDER.rename(moved)
    assert replay(moved) == dict.fromkeys(["aliases", "linked", "shrink", "values"])

    values = case("values", moved)
    assert values["options"] == "-D BIAS_HEADER=bias -I sources/arguments/_include-2"
    sources = {file.name: file for file in (moved / "sources/arguments").rglob("*.*")}
    assert sorted(sources) == ["arguments.cl", "bias.h", "factor.h", "real.h"]
    launch = values["run"]["recorded"]
    assert launch["args"][:3] == [
        *({"data": n, "cast": True} for n in ("in", "out")),
        {"local": 64},
    ]
    assert launch["args"][4:] == [[1, -2], {"bytes": "0000000000fcffff"}, {"null": True}]
    assert (launch["global"], launch["local"], launch["offset"]) == ([128], [16], [64])
    given, out = values["data"]["in"], values["data"]["out"]
    assert (out["type"], out["role"], "role" in given) == ("float", "inout", False)
    assert ("tolerance" in out, out["tolerance_elsewhere"]["relative"]) == (False, 1e-4)

    aliases = case("aliases", moved)
    part = {"data": "whole", "offset": 2048, "size": 1024}
    assert aliases["run"]["recorded"]["args"] == ["whole", "whole", part, "apart"]
    assert (moved / aliases["data"]["apart"]["expected"]).stat().st_size == 1024
    assert "tolerance_elsewhere" not in aliases["data"]["whole"]

    # A last bit passes after an edit, and on another device. A real error fails there too.
    factor = sources["factor.h"]
    edit(factor, r"1\.1f", "1.10001f")
    assert replay(moved / "values.toml") == {"values": None}
    edit(moved / "values.toml", r', source_hash = "\w+"', "")
    assert "elements differ" in replay(moved / "values.toml")["values"]
    edit(moved / "values.toml", r'driver = "', 'driver = "older ')
    assert replay(moved / "values.toml") == {"values": None}
    edit(factor, r"1\.10001f", "1.11f")
    assert "elements differ" in replay(moved / "values.toml")["values"]


def test_the_case_is_a_typical_launch_that_changes_something():
    record(PROGRAM, "warm_up")
    launch = case("add")["run"]["recorded"]
    assert (launch["args"], launch["global"]) == (["data", 2], [1 << 20])
    assert len(os.listdir(FOLDER / "data")) == 2
    assert sorted(os.listdir(FOLDER)) == [
        "add.toml",
        "data",
        "profile.json",
        "sources",
        "trace.json",
    ]


def test_results_that_vary_get_the_narrowest_check_or_a_fault():
    result = record(PROGRAM, "varying")
    assert {name for name, error in replay(FOLDER).items() if error} == {"arbitrary"}
    assert case("any_order")["data"]["out"]["any_order"]
    rounding = case("rounding")["data"]
    assert rounding["out"]["tolerance"]["relative"] == pytest.approx(1e-5)
    assert rounding["exact"].keys() == {"type", "role", "expected"}
    assert result.kernels["arbitrary"]["case"]["fault"].startswith("not reproducible")
    assert result.profile["coverage"] == pytest.approx(1 - result.kernels["arbitrary"]["share"])


def test_floats_are_found_in_plain_bytes_and_in_structs():
    record(PROGRAM, "untyped")
    untyped = case("untyped")
    data = untyped["data"]
    assert (data["floats"]["type"], data["pixels"]["type"]) == ("float", "uchar")
    assert data["pixels"]["tolerance_elsewhere"] == {"absolute": 1}
    assert (data["counts"]["type"], "tolerance_elsewhere" in data["counts"]) == ("int", False)
    assert list(untyped["packed_struct"][data["pairs"]["type"]].values()) == ["uint", "float"]


@pytest.mark.parametrize(
    ("scenario", "status"), [("threads", 0), ("forks", 0), ("killed", 128 + signal.SIGKILL)]
)
def test_threads_children_and_crashes_give_cases(scenario, status):
    result = record(PROGRAM, scenario)
    assert (result.status, result.profile["coverage"]) == (status, 1)
    assert result.kernels["add"]["case"]["check"] == "exact"


def test_a_binary_keeps_its_source_only_if_it_was_compiled_in_the_recording():
    assert record(PROGRAM, "cached_binary").profile["coverage"] == 1
    shutil.rmtree(FOLDER)
    result = record(PROGRAM, "cached_binary")
    assert (result.status, result.kernels["add"]["why_no_case"][:9]) == (2, "no source")


@pytest.mark.parametrize(
    ("words", "flags", "reason"),
    [
        (["svm_list"], [], "follow pointers in shared virtual memory"),
        (["callbacks"], [], "callback"),
        (["user_event"], [], "user events"),
        (["server"], [], "may be waiting for the program"),
        (["add", 3], ["--max_bytes=2000"], "--max_bytes"),
        (["warm_up"], ["--max_bytes=100KB"], "usual size, 1048576 / 16, was saved: too large"),
        (["add", 3], ["--kernels=other"], "--kernels"),
        (["empty_launches", 3, 3], [], "changed any data"),
    ],
)
def test_a_kernel_without_a_case_has_a_reason(words, flags, reason):
    result = record(PROGRAM, *words, flags=flags)
    [kernel] = result.kernels.values()
    assert reason in kernel["why_no_case"] and kernel["why_no_case"] in result.stderr
    assert (result.status, result.profile["coverage"]) == (2, 0)
    assert sorted(os.listdir(FOLDER)) == ["profile.json", "trace.json"]


def test_an_interrupted_program_still_gives_its_cases():
    process = start("perf_record", "--", PROGRAM, "pause")
    process.stdout.readline()
    process.terminate()
    assert finish(process).status == 128 + signal.SIGTERM
    assert replay(FOLDER) == {"add": None}


def test_a_real_program():
    pytest.importorskip("pyopencl")
    script = """
import numpy, pyopencl, pyopencl.array
queue = pyopencl.CommandQueue(pyopencl.create_some_context(interactive=False))
values = pyopencl.array.to_device(queue, numpy.arange(4096, dtype=numpy.float32))
print((2 * values + 1).get().sum())
"""
    result = record(sys.executable, "-c", script)
    assert (result.stdout, result.profile["coverage"]) == ("16777216.0\n", 1)
    assert replay(FOLDER) == dict.fromkeys(result.kernels)


def record_kernel(source, launches):
    """Records `k(x, y, z)` of 4,096 floats each, launched that often on the same buffers."""
    record_python(f"""
arrays = [buffer(numpy.full(4096, at, "f4")) for at in (0.3, 1, 2)]
kernel = build({source!r}).k
for _ in range({launches}):
    launch(kernel, 4096, *arrays)
""")
    return case("k")["data"]


def test_an_output_that_later_launches_find_right_is_still_checked():
    source = """kernel void k(global float* x, global float* y, global float* z) {
      const int i = get_global_id(0);
      if (y[i] == 1) for (volatile int slow = 0; slow < 300; ++slow) {}
      y[i] += 1;
      z[i] = 2 * x[i];
    }"""
    record_kernel(source, 70)
    edit(FOLDER / "sources/k/kernel.cl", r"z\[i\] = 2 \* x\[i\];", "")
    assert "z is wrong" in replay(FOLDER)["k"]


def test_atomic_float_sums_are_never_exact_and_integers_in_floats_always():
    source = """kernel void k(global float* x, global float* y, global float* z) {
      const int i = get_global_id(0);
      atomic_xchg(y + i, y[i] + x[i]);
      z[i] = as_float(i + 1);
    }"""
    data = record_kernel(source, 1)
    assert "tolerance" in data["y"] and not {"tolerance", "tolerance_elsewhere"} & set(data["z"])


@pytest.mark.parametrize("send", [os.kill, os.killpg])
def test_a_signal_reaches_the_program_once(send):
    # Each signal adds a byte to the pipe, even if Python runs the handler only once for two.
    script = """
import os, select, signal, time
reader, writer = os.pipe2(os.O_NONBLOCK)
signal.set_wakeup_fd(writer)
signal.signal(signal.SIGUSR1, lambda *_: None)
time.sleep(0.2)
print("ready", flush=True)
select.select([reader], [], [])
time.sleep(0.5)
print(len(os.read(reader, 9)))
"""
    process = start("perf_record", "--", sys.executable, "-c", script, start_new_session=True)
    process.stdout.readline()
    send(process.pid, signal.SIGUSR1)
    assert finish(process).stdout == "1\n"


ADD_ONE = "kernel void k(global float* y) { y[get_global_id(0)] += 1; }"


@pytest.mark.parametrize("is_room_for_large", [True, False])
def test_many_small_sizes_do_not_hide_the_usual_one(is_room_for_large):
    script = f"""
k, small, large = build({ADD_ONE!r}).k, zeros(1024), zeros(1 << 22)
for size in range(1, 600):
    launch(k, size, small)
for size in range((1 << 22) - 60, 1 << 22):
    launch(k, size, large)
"""
    result = record_python(script, flags=[] if is_room_for_large else ["--max_bytes=1M"])
    sizes = result.kernels["k"]["work_sizes"]
    assert (len(sizes), sizes[0]["global"][0] > 1 << 21) == (64, True)
    if is_room_for_large:
        assert case("k")["run"]["recorded"]["global"][0] > 1 << 21
    else:
        assert "no launch near its usual size" in result.kernels["k"]["why_no_case"]


def test_equal_buffers_are_stored_once():
    source = "kernel void k(global float* x, global float* y) { y[get_global_id(0)] += x[0]; }"
    record_python(f"launch(build({source!r}).k, 64, noise(64), noise(64))")
    assert len(os.listdir(FOLDER / "data")) == 2


def test_data_that_do_not_fit_are_read_only_once():
    # The buffer alone fits, but not together with what the launch makes of it.
    result = record(*UNDER_WATCH, PROGRAM, "add", 200, flags=["--max_bytes=2000"], env=watched())
    assert "too large" in result.kernels["add"]["why_no_case"]
    # One read is the program's own.
    assert watched_events().count("recorded_program reads") == 3


def test_a_kernel_that_no_longer_uses_shared_virtual_memory_gets_a_case():
    assert record(PROGRAM, "without_shared_virtual_memory").profile["coverage"] == 1


def test_names_outside_ascii_get_a_case():
    source = "kernel void größe(global float* maß) { maß[get_global_id(0)] += 1; }"
    record_python(f"launch(build({source!r}).all_kernels()[0], 64, noise(64))")
    assert replay(FOLDER) == {"größe": None}


def test_cards_of_one_name_are_told_apart():
    source = ADD_ONE + ADD_ONE.replace(" k(", " other(")
    script = f"""
program = build({source!r})
for device, kernel in zip(range(len(queues)), (program.other, program.k)):
    launch(kernel, 64, noise(64), device=device)
"""
    variables = watched(POCL_DEVICES="pthread pthread")
    result = record_python(script, prefix=UNDER_WATCH, env=variables)
    if "k" not in result.kernels:
        pytest.skip("this needs PoCL, to have two devices")
    assert [device["board"] for device in result.profile["devices"]] == ["card-0", "card-1"]
    assert "gfx1100 (card-1) was idle" in result.stderr
    replays = {event for event in watched_events() if event.startswith("perf_record launches")}
    replays = {event for event in replays if "clgauge_" not in event}
    assert replays == {"perf_record launches other on card-0", "perf_record launches k on card-1"}


def test_headers_are_saved_unedited_and_mean_what_they_did():
    guarded = "#ifndef H{0}\n#define H{0} {0}\n{1}#endif\n"
    files = {
        f"tree/lib/h{at}.h": guarded.format(
            at, "".join(f'#include "h{other}.h"\n' for other in range(max(0, at - 3), at))
        )
        for at in range(25)
    } | {
        # The program's own text includes a file of the name that it would get itself.
        "tree/lib/kernel.cl": '#include "h24.h"\n#include "../up.h"\n#include <same.h>\n'
        "#if __has_include(<here.h>)\n#include <here.h>\n#endif\n"
        "kernel void k(global float* y) { y[get_global_id(0)] += H1 + UP + SAME + NEXT + HERE; }\n",
        "tree/up.h": "#define UP 10\n",
        "tree/lib/same.h": "#define SAME 100\n#include_next <same.h>\n",
        "tree/more/same.h": "#define NEXT 1000\n",
        "here.h": "#define HERE 10000\n",
    }
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)
    record_python("""
launch(build('#include "kernel.cl"', "-I tree/lib -I tree/more").k, 64, noise(64))""")
    shutil.rmtree("tree")
    os.remove("here.h")
    assert replay(FOLDER) == {"k": None}
    assert set(files.values()) <= {file.read_text() for file in FOLDER.glob("sources/**/*.*")}

"""The rows that a case makes, and the references that they are checked against."""

import json
import re
from pathlib import Path

import numpy
import pytest
from case_files import (
    EXAMPLES,
    REFERENCE,
    RUN_ARGS,
    TWICE_CL,
    X,
    changed,
    command,
    failure,
    timed,
    verified,
    write_twice,
)
from programs import BUILD, run

SOURCE = 'source = "twice.cl"\n'


def with_tuning(table, where):
    return write_twice("[data]", f"[tune]\n{table}\n[data]", SOURCE, f"{SOURCE}where = {where}\n")


def listed(case, *flags):
    result = run("perf_suite", f"--case={case}", "--benchmark_list_tests", *flags)
    assert result.status == 0, result.output
    return [line.removesuffix("/manual_time") for line in result.stdout.splitlines()]


def test_shapes_are_swept_and_tuning_takes_the_first_that_is_allowed():
    case = with_tuning("B = [3, 2, 1]\nA = [4, 5, 6]", '["n % B == 0", "A * B != 8"]')
    assert listed(case) == ["twice/added/n:100/B:2/A:5"]
    assert listed(case, "--n=9,7") == ["twice/added/n:9/B:3/A:4", "twice/added/n:7/B:1/A:4"]
    assert listed(case, "--A=4,6") == ["twice/added/n:100/B:1/A:4", "twice/added/n:100/B:2/A:6"]
    result = timed(case, "--B=3,5")
    assert list(result.rows) == ["twice/added/n:100/B:5/A:4"]
    assert result.left_out == {"twice/added/n:100/B:3/A:4": "`where` needs n % B == 0"}


def test_sizes_as_flags_take_them_and_a_condition_of_one_run():
    case = write_twice(
        "n = 100", 'n = ["1K", "2^3..2^4"]', "[run.added]", '[run.added]\nwhere = "n > 8"'
    )
    assert listed(case) == ["twice/added/n:1024", "twice/added/n:16"]


def test_a_kernel_file_that_is_a_raw_string_with_old_line_ends():
    Path("two.h").write_text("#pragma once\r#define TWO 2\r")
    verified(
        write_twice(kernel='R"(\n#include "two.h"' + TWICE_CL.replace("2 *", "TWO *") + ')"\n')
    )


def test_a_billion_combinations_are_not_listed():
    table = "".join(f"{name} = {list(range(1, 1001))}\n" for name in "ABC")
    case = with_tuning(table, '["A == 1000", "B + C == 1500"]')
    assert listed(case) == ["twice/added/n:100/A:1000/B:500/C:1000"]


def test_a_tuning_that_spoils_shared_code_does_not_spoil_the_reference():
    kernel = "#if MODE == 0\n#error\n#endif\n#define get_global_id(d) (get_global_id(d) * STEP)\n"
    tuning = 'defines = { STEP = "MODE" }\n[tune]\nMODE = [0, 1, 2]\n[shape]'
    case = write_twice(
        "[shape]", tuning, '"output"', '"output", fill = 0', kernel=kernel + TWICE_CL
    )
    assert "y is wrong" in failure(case, "--MODE=2")
    verified(case, "--MODE=1")


def test_the_tests_try_the_edge_shapes_that_where_allows():
    kernel = TWICE_CL.replace(
        "(0) < n) y[get_global_id(0)] = x", "(0) < n / 4 * 4) y[get_global_id(0)] = x"
    )
    verified(write_twice(kernel=kernel))
    result = run("verify_suite", "--case=twice.toml")
    assert result.status == 1 and "twice/added/n:1" in result.output
    assert re.search(r"--n=1\b.*--case=twice.toml", result.output), result.output
    assert run("verify_suite", "--case=twice.toml", "--n=8").status == 0
    write_twice(SOURCE, f'{SOURCE}where = "n % 4 == 0"\n', kernel=kernel)
    assert run("verify_suite", "--case=twice.toml").status == 0


def test_results_name_the_kind_of_reference():
    def kind(case):
        [entries] = verified(case).values()
        return entries[0]["reference_kind"]

    assert kind(write_twice()) == "kernel"
    assert kind(write_twice('"plain"', '"added"')) == "same kernel"
    script = "assert shape == {'n': 100}\nsave('y', 2 * load('x'))"
    assert kind(write_twice(REFERENCE, command(script))) == "command"
    numpy.save("x", numpy.arange(100, dtype="i4").reshape(10, 10))
    (2 * numpy.arange(100, dtype="i4")).tofile("y.bin")
    from_files = [X, '{ file = "x.npy" }', '"output"', '"output", expected = "y.bin"', REFERENCE]
    assert kind(write_twice(*from_files, "")) == "files"
    recording = '[reference]\nrecording = { device = "abacus", driver = "1" }\n'
    assert kind(write_twice(*from_files, recording)) == "recording"
    numpy.save("x", numpy.arange(1, 101, dtype="i4"))
    assert "100 of 100 elements differ" in failure("twice.toml")


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("save('y', 3 * load('x'))", "y is wrong"),
        ("raise SystemExit('no luck')", "failed:\nno luck"),
        ("pass", "wrote no y.npy"),
        ("save('y', 2.0 * load('x'))", "it holds float64"),
        ("save('y', 2 * load('x')[1:])", "has 99"),
    ],
)
def test_a_reference_command_that_is_wrong(script, cause):
    assert cause in failure(write_twice(REFERENCE, command(script)))


@pytest.mark.parametrize(
    ("pairs", "cause"),
    [
        (['"y", "n"]', '"y", "n - 1"]'], "after the reference kernel, y is wrong.*never written"),
        (['"y", "n"]', '"y", "n + 1"]'], "after the reference kernel, y was written outside"),
        (['"y", "n"]', '"y", 0]', '"output"', '"inout"'], "the reference changes no output"),
        (['"output"', '"output", tolerance = { absolute = 5000 }'], "all zeros would pass"),
        ([RUN_ARGS, '["x", "y", "n + 1"]'], "^y was written outside its 100 elements"),
        ([RUN_ARGS, '["x", "y", "n - 1"]'], r"first at index 99: got \S+ \(never written\)"),
        (["range = [-1000, 1000]", "fill = 0"], "all that is expected is zero"),
        (['size = "n", range', 'size = "n - 1", range'], "^y is wrong: 1 of 100 .* index 99"),
        (['["n"]  # of the run', "[0]"], "never written"),
    ],
)
def test_two_kernels_that_agree_on_nothing_do_not_pass(pairs, cause):
    assert re.search(cause, failure(write_twice(*pairs)))


def test_several_launches_with_scratch_memory_and_a_sub_buffer():
    first = '[[run.added]]\nkernel = "added"\nargs = ["x", "twice", "n"]\nglobal = "n"\nlocal = 8\n'
    pairs = [
        "y = {",
        'twice = { type = "int", size = "n + 1024", role = "scratch" }\ny = {',
        REFERENCE,
        command("save('y', 4 * load('x'))"),
        RUN_ARGS,
        '[{ data = "twice", offset = 4096 }, "y", "n"]',
        "[run.added]",
    ]
    moved = first.replace('"twice",', '{ data = "twice", offset = 4096, size = "4 * n" },')
    verified(write_twice(*pairs, moved + "[[run.added]]"))
    assert "y is wrong" in failure(write_twice(*pairs, first + "[[run.added]]"))


def test_includes_follow_the_kernel_folder_and_keep_their_lines():
    Path("lib").mkdir()
    Path("lib/factor.h").write_text(
        '#pragma once\n#include "other.h"\nconstant int factor = TWO;\n'
    )
    Path("lib/other.h").write_text('#include "factor.h"\n#define TWO 2\n')
    start = '/*\n#include "twice.cl" */\n#include <factor.h>\n#if 0\n#include "factor.h"\n#endif\n'
    start += '#include "lib/factor.h"\n'
    kernel = start + TWICE_CL.replace("2 *", "factor *")
    case = write_twice(SOURCE, SOURCE + 'options = "-I lib"\n', kernel=kernel)
    [before] = verified(case).values()
    Path("lib/other.h").write_text("#define TWO (1 + 1)\n")
    [after] = verified(case).values()
    assert before[0]["source_hash"] != after[0]["source_hash"]
    Path("trial/lib").mkdir(parents=True)
    Path("trial/lib/factor.h").write_text("\nconstant int other = typo;\n")
    Path("trial/twice.cl").write_text(kernel.replace('#include "lib/factor.h"', "oops;"))
    message = failure(case, "--kernel_dir=trial")
    assert "lib/factor.h:2:" in message and "twice.cl:7:" in message, message


def test_units_that_are_linked_and_a_header_that_a_macro_names():
    Path("double.cl").write_text("int doubled(int x) { return FACTOR * x; }\n")
    Path("double.h").write_text("int doubled(int x);\n")
    kernel = '#define NAME "double.h"\n#include NAME\n' + changed(
        TWICE_CL, "2 * x[get_global_id(0)]", "doubled(x[get_global_id(0)])"
    )
    link = 'link = [{ source = "double.cl", options = "-DFACTOR=%d" }]\n'
    typed = ['"y", "n"]', '"y", { type = "int", value = "n" }]']
    verified(write_twice(SOURCE, SOURCE + link % 2, *typed, kernel=kernel))
    assert "y is wrong" in failure(write_twice(SOURCE, SOURCE + link % 3, *typed, kernel=kernel))


def test_a_new_case_runs_as_it_is_printed():
    Path("scale.cl").write_text("""
        typedef float real;
        kernel void scale_plain(global const T* from, global T* to, real by, int rows, int cols) {
          const int x = get_global_id(0), y = get_global_id(1);
          if (x < cols && y < rows) to[y * cols + x] = by * from[y * cols + x];
        }
        kernel void scale(global const T* from, global T* to, real by, int rows, int cols) {
          const int x = get_global_id(0), y = get_global_id(1);
          if (x < cols && y < rows) to[y * cols + x] = from[y * cols + x] * by * (STEP / STEP);
        }""")
    Path("scale.toml").write_text(run("perf_suite", "--new_case=scale.cl").stdout)
    assert list(verified("scale.toml", "--rows=8", "--cols=16")) == [
        "scale/scale/cols:16/rows:8/STEP:8"
    ]
    Path("scale.cl").write_text(
        "#if ON\nkernel void k(global int* a, global int* b) { b[0] = a[0]; }\n#endif"
    )
    result = run("perf_suite", "--new_case=scale.cl", "--new_case_options=-DON")
    assert 'options = "-DON"' in result.stdout and re.findall(
        r"(\w) = .*output", result.stdout
    ) == ["b"]
    Path("scale.cl").write_text("kernel void broken(global int* x) { *x = typo; }")
    result = run("perf_suite", "--new_case=scale.cl")
    assert (result.status, result.stdout) == (2, "") and "scale.cl:1:" in result.stderr


def test_the_gate_finds_a_slowdown_in_a_header():
    for side, delay in [("old", ""), ("new", "for (volatile int k = 0; k < 20000; ++k) {}")]:
        Path(side).mkdir()
        write_twice(kernel='#include "delay.h"\n' + TWICE_CL.replace("int n) {", "int n) { DELAY"))
        for name in ("twice.toml", "twice.cl"):
            Path(name).rename(f"{side}/{name}")
        Path(f"{side}/delay.h").write_text(f"#define DELAY {delay}\n")
    sides = [f"'{BUILD / 'perf_suite'}' --case={side}" for side in ("old", "new")]
    result = run(
        "perf_gate", "run", "--baseline", sides[0], "--candidate", sides[1], "--json=g.json"
    )
    assert result.status == 1, result.output
    assert [row["verdict"] for row in json.loads(Path("g.json").read_text())["rows"]] == ["slower"]


def test_the_tutorial_works_as_it_is_printed():
    page = (EXAMPLES.parent / "docs/tutorial.md").read_text()
    kernel, case = (re.search(f"```{kind}\n(.*?)```", page, re.S)[1] for kind in ("c", "toml"))
    Path("smooth.cl").write_text(kernel)
    guessed = run("perf_suite", "--new_case=smooth.cl").stdout.split("\n", 1)[1]
    assert guessed == changed(case, "(n + STEP - 1) / STEP", "n")
    Path("smooth.toml").write_text(case)
    assert list(verified("smooth.toml")) == ["smooth/smooth/n:1048576/STEP:8"]


def test_a_rate_of_local_memory_is_not_one_of_the_devices_memory():
    for key, path in [("bytes", "device"), ("local_bytes", "local")]:
        case = write_twice(SOURCE, f'{SOURCE}{key} = "64 * n"\n')
        [[entry]] = verified(case, "--cache=cold").values()
        assert (entry["data_path"], "share_of_limit" in entry) == (path, path == "device")


@pytest.mark.parametrize(("work", "unit"), [("", r"GB/s\*"), ("bytes = 0\n", "time")])
def test_the_summary_gives_each_case_its_own_unit_and_baseline(work, unit):
    second = REFERENCE.replace("[reference]", "[run.first]") + "[run.added]"
    output = timed(write_twice(SOURCE, SOURCE + work, "[run.added]", second)).stdout
    line = rf"^Side by side\ntwice/n:100 +{unit}  first [^(]+  added [^(]+ \([\d.]+x first\)$"
    assert re.search(line, output, re.M), output

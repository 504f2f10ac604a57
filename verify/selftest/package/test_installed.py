"""Users' projects against an installed copy that has since been moved."""

import json
import os
import re
import shutil
from pathlib import Path

import numpy
import pytest
from projects import BUILD, EXAMPLE, QUICK, ROOT, assert_example_works, build, run, timed_rows


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    run("cmake", "--install", BUILD, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved here")


def build_against(prefix, source):
    # Unoptimised, which halves the time.
    flags = [f"-DCMAKE_PREFIX_PATH={prefix}", "-DCMAKE_BUILD_TYPE=None"]
    return build(source, prefix.parent / f"build of {source.name}", *flags)


@pytest.fixture(scope="module")
def example(prefix):
    return build_against(prefix, prefix / "share/doc/clgauge/docs/example")


@pytest.fixture(scope="module")
def consumer(prefix):
    return build_against(prefix, Path(__file__).parent / "consumer")


@pytest.fixture
def edited(tmp_path):
    """The flag that loads the example's kernels with one change."""

    def edit(name, old, new):
        for kernel in EXAMPLE.glob("*.cl"):
            shutil.copy(kernel, tmp_path)
        text = (tmp_path / name).read_text()
        assert old in text
        (tmp_path / name).write_text(text.replace(old, new))
        return f"--kernel_dir={tmp_path}"

    return edit


@pytest.mark.parametrize(
    "program",
    ["perf_suite", "verify_suite", "perf_gate", "perf_tune", "perf_record", "clgauge-report"],
)
def test_each_program_names_the_release(prefix, program):
    release = re.search(r"clgauge VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[1]
    assert release in run(prefix / "bin" / program, "--version")


def test_perf_record_finds_its_layer_and_its_suite(prefix, tmp_path):
    program = [BUILD / "recorded_program", "add", "3"]
    run(prefix / "bin/perf_record", "-o", tmp_path / "cases", "--", *program)
    assert (tmp_path / "cases/add.toml").exists()


def test_the_package_names_neither_tree_nor_its_first_place(prefix):
    files = list(prefix.glob("lib*/**/cmake/clgauge/*"))
    assert files
    for file in files:
        for place in (ROOT, BUILD, prefix.parent):
            # A checkout at /clgauge must not be mistaken for the end of lib/clgauge.
            assert not re.search(rf"(?<!\w){re.escape(str(place))}/", file.read_text()), file


def test_the_installed_cases_work(prefix):
    case = prefix / "share/clgauge/cases/sparse_product.toml"
    assert set(timed_rows(prefix / "bin/perf_suite", f"--case={case}")) == {
        "sparse_product/lanes/LANES:4"
    }


def test_a_header_is_embedded_with_its_kernel(consumer, tmp_path):
    command = [consumer / "features_verify", "--gtest_filter=blend.*", "--sizes=100", "--taps=3"]
    for kernel in (Path(__file__).parent / "consumer").glob("*.cl"):
        shutil.copy(kernel, tmp_path)
    run(*command, f"--kernel_dir={tmp_path}")
    (tmp_path / "start.h").write_text("#define START 1\n")
    assert "is wrong" in run(*command, f"--kernel_dir={tmp_path}", status=1)


def test_the_example_works(example):
    assert_example_works(example)


def test_a_project_without_a_build_type_is_optimised(prefix, tmp_path):
    flags = [f"-DCMAKE_PREFIX_PATH={prefix}", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"]
    run("cmake", "-S", EXAMPLE, "-B", tmp_path, "-DCMAKE_BUILD_TYPE=", *flags)
    entries = json.loads((tmp_path / "compile_commands.json").read_text())
    [command] = [entry["command"] for entry in entries if entry["file"].endswith("saxpy.cpp")]
    assert " -O3 " in command


def test_the_tutorial_shows_the_example_as_it_is():
    tutorial = (ROOT / "docs/tutorial-cpp.md").read_text()
    for name in ("saxpy.cpp", "saxpy.cl"):
        assert (EXAMPLE / name).read_text() in tutorial
    assert len((EXAMPLE / "saxpy.cpp").read_text().splitlines()) <= 30


@pytest.mark.parametrize(
    ("operation", "old", "new"),
    [("saxpy", "i < n", "i + 1 < n"), ("transpose", "= tile[x][y]", "= tile[y][x]")],
)
def test_a_planted_bug_fails_both_suites(example, edited, operation, old, new):
    flags = [edited(f"{operation}.cl", old, new), "--sizes=1000", "--types=float32"]
    assert f"[  FAILED  ] {operation}." in run(example / "example_verify", *flags, status=1)
    output = run(example / "example_perf", *QUICK, *flags, status=1)
    assert re.search(f"{operation}/.*FAILED", output) and "expected" in output


@pytest.mark.skipif(
    not shutil.which("oclgrind") or "-fsanitize" in os.environ.get("CXXFLAGS", ""),
    reason="needs Oclgrind, and a build without sanitizers",
)
def test_oclgrind_finds_a_race_and_an_uninitialised_value(example, edited):
    suite = [example / "example_verify", "--sizes=70", "--input=random", "--tile=4"]
    command = [ROOT / "verify/oclgrind/run", *suite]
    assert "[  PASSED  ] 3 tests" in run(*command)
    for old, new, report in [
        ("CLK_LOCAL_", "CLK_GLOBAL_", "data race"),
        ("= tile[x][y]", "= tile[x][y] + 0 * tile[x][TILE]", "Uninitialized value"),
    ]:
        assert report in run(*command, edited("transpose.cl", old, new), status=1)


def test_the_gate_finds_a_slower_and_a_wrong_kernel(prefix, example, edited, tmp_path):
    suite = example / "example_perf"

    def verdicts(old, new):
        candidate = tmp_path / "candidate"
        flag = edited("saxpy.cl", old, new)
        candidate.write_text(f"#!/bin/sh\nexec '{suite}' \"$@\" '{flag}'\n")
        candidate.chmod(0o755)
        sides = ["--baseline", suite, "--candidate", candidate]
        rows = ["--", "--benchmark_filter=saxpy", "--sizes=4096"]
        report = tmp_path / "gate.json"
        run(prefix / "bin/perf_gate", "run", *sides, "--json", report, *rows, status=1)
        return [row["verdict"] for row in json.loads(report.read_text())["rows"]]

    assert verdicts("+ y[i]", "- y[i]") == ["failed"]
    assert verdicts("if (", "for (volatile int k = 0; k < 10000; ++k) {}\nif (") == ["slower"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("x[i] +", "typo[i] +", r"(?s)BUILD_PROGRAM_FAILURE.*saxpy\.cl:3:.*typo"),
        ("ulong n", "ulong n, int more", "kernel saxpy takes 5 arguments, but was given 4"),
        ("void saxpy", "void other", "saxpy.cl has no kernel named saxpy"),
    ],
)
def test_a_mistake_in_a_kernel_gets_a_short_error(example, edited, old, new, message):
    flags = [edited("saxpy.cl", old, new), "--benchmark_filter=saxpy", "--sizes=64"]
    output = run(example / "example_perf", *QUICK, *flags, status=1)
    assert re.search(message, output) and len(output.splitlines()) < 30, output


def test_a_kernel_folder_must_hold_the_users_kernel(example, edited, tmp_path):
    flag = edited("saxpy.cl", "saxpy", "saxpy")
    (tmp_path / "saxpy.cl").rename(tmp_path / "saxpy_new.cl")
    output = run(example / "example_verify", flag, "--sizes=64", status=1)
    assert str(tmp_path / "saxpy.cl") in output


def test_a_duplicate_name_gets_one_line_with_both_places(consumer):
    [line] = run(consumer / "duplicate", status=2).splitlines()
    assert re.search(r"answer/twin is registered twice: at .*cpp:13 and at .*cpp:20", line)


def test_a_missing_reference_is_the_only_compiler_error(consumer):
    output = run("cmake", "--build", consumer, "--target", "no_reference", status=None)
    [error] = [line for line in output.splitlines() if "error:" in line]
    assert "needs a member `void reference()`" in error


@pytest.mark.parametrize("flags", [[], [f"--kernel_dir={Path(__file__).parent / 'consumer'}"]])
def test_racing_a_built_in_operation(consumer, flags):
    flags = [*flags, "--benchmark_filter=^zero_fill/[^f]", "--sizes=999", "--types=int32"]
    rows = timed_rows(consumer / "features_perf", "--work_group_sizes=32", *flags)
    assert {name.split("/")[1] for name in rows} >= {"boost", "kernel", "mine", "std"}


def test_the_examples_of_the_first_release_still_work(consumer):
    flags = ["--benchmark_filter=^(negate|dice)/|from_the_manual", "--sizes=999"]
    rows = timed_rows(consumer / "features_perf", *flags)
    names = {name.split("/")[1] for name in rows}
    assert names == {"boost", "mine", "std", "from_the_manual"}


def test_the_examples_of_the_second_release_still_work(consumer):
    rows = timed_rows(consumer / "features_perf", "--benchmark_filter=^gather/", "--sizes=999")
    assert {name: row["passes"] for name, row in rows.items()} == {
        "gather/std/body/n:999/side:8": 1
    }


def test_the_optimised_operations_are_linked_ahead_of_the_harness(consumer):
    link = consumer / "CMakeFiles/features_perf.dir/link.txt"
    text = link.read_text() if link.exists() else (consumer / "build.ninja").read_text()
    [line] = [each for each in text.splitlines() if "_ops_archive.a" in each and "_perf.a" in each][
        -1:
    ]
    assert line.index("libclgauge_ops_archive.a") < line.index("libclgauge_perf.a")


def test_installed_headers_include_only_installed_ones(prefix):
    include = prefix / "include"
    wanted = {
        name
        for header in include.rglob("*.hpp")
        for name in re.findall(r'#include "(.*)"', header.read_text())
    }
    assert "ops/exact_sums.hpp" in wanted
    places = include, include / "clgauge"
    assert {name for name in wanted if not any((at / name).exists() for at in places)} == set()


def test_own_axes_and_lengths(consumer):
    flags = ["--benchmark_filter=blend", "--sizes=100", "--taps=3,40", "--options=-DBIAS=0.125f"]
    rows = timed_rows(consumer / "features_perf", *flags)
    assert set(rows) == {
        f"blend/biased/float32/n:100/taps:{taps}/options:-DBIAS=0.125f" for taps in (3, 40)
    }
    assert "--taps" in run(consumer / "features_perf", "--benchmark_filter=blend", "--help")
    assert "--taps" in run(consumer / "features_perf", "--taps=0", status=2)


def test_own_tolerance_and_generator(consumer, tmp_path):
    command = [consumer / "features_verify", "--gtest_filter=blend.*", "--sizes=100", "--taps=3"]
    run(*command, "--options=-DBIAS=0.125f")
    run(*command, "--options=-DBIAS=0.5f", "--input=random", f"--dump={tmp_path}", status=1)
    [saved] = tmp_path.rglob("*input*.npy")
    values = numpy.load(saved)
    assert len(values) == 102 and set(values) == {1, 2, 3, 4, 5, 6}

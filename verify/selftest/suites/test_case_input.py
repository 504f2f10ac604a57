"""Mistakes in a case file, and files as people save them."""

import os
from pathlib import Path

import numpy
import pytest
from case_files import (
    REFERENCE,
    RUN_ARGS,
    TWICE,
    TWICE_CL,
    X,
    failure,
    timed,
    verified,
    write_twice,
)
from programs import run

SIZE = 'size = "n", range'
SHAPE = "n = 100\n"
SOURCE = 'source = "twice.cl"\n'


def refusal(case, *flags):
    """What both suites say, which must be the same, and come before any row."""
    results = [timed(case, *flags), run("verify_suite", f"--case={case}", *flags)]
    assert [(each.status, each.stdout) for each in results] == [(2, ""), (2, "")], results
    [message] = {each.stderr.split(": ", 1)[1] for each in results}
    return message


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("source =", "sorce =", 2, "unknown key `sorce`; did you mean source?"),
        ("role =", "roll =", 9, "unknown key `roll` in `y`; did you mean role?"),
        ('"output"', '"out"', 9, "did you mean output?"),
        ("format = 1", "format = 2", 1, "format = 1"),
        ("format = 1", "", 1, "format = 1"),
        ("[data]", "[data", 7, ""),
        ('"twice.cl"', '"twice.c"', 2, "No such file"),
        (X, X.replace('"int"', '"flaot4"'), 8, "unknown type 'flaot4'"),
        (X, X.replace('"int"', '"float32"'), 8, "calls the type float32 float"),
        (SIZE, 'size = "m", range', 8, "unknown name m"),
        (SIZE, 'size = "n *", range', 8, "ends too early"),
        (SIZE, 'size = "1 / (n - 100)", range', 8, "divides by zero with n = 100"),
        (SIZE, 'size = "n << 60", range', 8, "overflows"),
        (SIZE, 'size = "n << 40", range', 8, "2^40"),
        (SIZE, 'size = "-n", range', 8, "is -100"),
        (SIZE, 'size = "n / 8.0", range', 8, "whole number"),
        (SIZE, 'size = "x.size", range', 8, "defined by itself"),
        ("[-1000, 1000]", "[5, 1]", 8, "lower first"),
        ("[-1000, 1000]", "[0, 3e9]", 8, "does not fit the type int"),
        ("range =", "fill = 1, range =", 8, "both `fill` and `range`"),
        ('"output"', '"output", tolerance = 0.1', 9, "{ absolute"),
        ('"output"', '"output", tolerance = { absolute = -1 }', 9, "not negative"),
        (', role = "output"', "", 7, "nothing can be checked"),
        (X, '{ type = "uchar4", image = [8, 8] }', 8, "unorm_int8 or unsigned_int8"),
        (X, '{ type = "float3", image = [8, 8] }', 8, "1, 2 or 4 lanes"),
        (REFERENCE, "", 9, "nothing to be checked against"),
        ('"added"', '"aded"', 18, "no kernel named aded; did you mean added?"),
        (RUN_ARGS, '["x", "yy", "n"]', 19, "unknown name yy; did you mean y?"),
        (RUN_ARGS, '["x", "y", { type = "char", value = "2 * n" }]', 19, "does not fit"),
        ("[8]  # of the run", "[8, 8]", 21, "2 dimensions"),
        ("[8]  # of the run", '["n - 100"]', 21, "must be from 1"),
        (SHAPE, SHAPE + 'flops = "2 * n"\n', 6, "belongs above the first [table]"),
        (SHAPE, SHAPE + '[tune]\noptions = "-DFAST"\n', 7, "belongs above the first [table]"),
        (SHAPE, SHAPE + "[tune]\nTIEL = [8, 16]\n", 7, "no source and no expression uses TIEL"),
        (SHAPE, SHAPE + "seed = 3\n", 6, "--seed is one of the suites' own flags"),
        (SOURCE, SOURCE + 'where = ["1 % (n - 100) == 0"]\n', 3, "divides by zero"),
        (SOURCE, SOURCE + 'flops = "-n"\n', 3, "not negative"),
    ],
)
def test_a_mistake_names_its_line_and_cause(old, new, line, cause):
    message = refusal(write_twice(old, new))
    assert message.startswith(f"twice.toml:{line}: ") and cause in message, message


def cut_short(path):
    numpy.save(path, numpy.zeros(100, "i4"))
    path.write_bytes(path.read_bytes()[:-4])


@pytest.mark.parametrize(
    ("write", "cause"),
    [
        (lambda path: None, "No such file"),
        (lambda path: path.write_text("1, 2, 3, 4, 5, 6"), "does not start as a .npy"),
        (cut_short, "promises 400 bytes of data, and it has 396"),
        (lambda path: numpy.save(path, numpy.zeros(99, "i4")), "x.npy has 99"),
        (lambda path: numpy.save(path, numpy.zeros(100, "i8")), "it holds int64"),
        (lambda path: numpy.save(path, numpy.zeros(100, ">i4")), "big-endian"),
        (lambda path: numpy.save(path, numpy.zeros((10, 10), "i4", "F")), "Fortran order"),
        (lambda path: numpy.save(path, numpy.array(["text"] * 100)), "no type like"),
    ],
)
def test_a_bad_data_file_is_named(write, cause):
    write(Path("x.npy"))
    message = refusal(write_twice(X, '{ type = "int", size = "n", file = "x.npy" }'))
    assert message.startswith("twice.toml:8: ") and cause in message, message


def test_a_table_of_numbers_is_not_taken_for_raw_bytes():
    Path("x.csv").write_text("1,2\n" * 100)
    assert "only .npy files and raw bytes" in refusal(
        write_twice(X, '{ type = "int", file = "x.csv" }')
    )


def test_flags_and_folders_that_cannot_work():
    case = write_twice()
    assert "[shape]" in refusal(case, "--sizes=10")
    assert "no device matches" in timed(case, "--reference_device=abacus").stderr
    assert "--new_case" in refusal("twice.cl")
    Path("empty").mkdir()
    assert "no .toml file" in refusal("empty")
    Path("other.toml").write_text('name = "twice"\n' + TWICE)
    assert "both named twice" in refusal(".")
    for read in ("twice.toml", "twice.cl"):
        assert "this command reads it" in timed(case, f"--benchmark_out={read}").stderr


def test_files_saved_on_windows_in_an_odd_folder():
    folder = Path("my cases (größe)")
    folder.mkdir()
    for name, text in [("two times.toml", TWICE), ("twice.cl", TWICE_CL)]:
        (folder / name).write_text(text, "utf-8-sig", newline="\r\n")
    (folder / "._two times.toml").write_bytes(b"\0")
    assert list(verified(folder, "--case", str(folder))) == ["two_times/added/n:100"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ('["x", "y"]', "takes 3 arguments, but was given 2"),
        (
            '["x", "n", "y"]',
            "argument 2 of kernel added is `global int* y`, but was given a number",
        ),
        ('["x", "y", "x"]', "argument 3 of kernel added is `int n`, but was given a buffer"),
        ('["x", { local = 4 }, "n"]', "but was given local memory"),
        ('["x", "y", { type = "float", value = 100 }]', "a floating-point number of 4 bytes"),
        ('["x", "y", { type = "long", value = 100 }]', "an integer of 8 bytes"),
        ('["x", "y", 0.5]', "whole number"),
    ],
)
def test_arguments_are_checked_against_the_declaration(arguments, cause):
    message = failure(write_twice(RUN_ARGS, arguments))
    assert message.startswith("twice.toml:") and cause in message, message


def test_data_of_another_type_need_a_cast():
    floats = '{ type = "float", size = "n", range = [0, 1e-40] }'
    assert "x, whose elements are float" in failure(write_twice(X, floats))
    verified(write_twice(X, floats, '["x",', '[{ data = "x", cast = true },'))


def test_a_key_of_endless_parts_is_refused():
    Path("deep.toml").write_text("format = 1\n" + '"a,".' * 500_000 + "a = 1")
    assert "deep.toml:2: a key may have 32 parts" in refusal("deep.toml")
    verified(write_twice(SOURCE, SOURCE + f'description = "{"a." * 99}" # {"b." * 99}\n'))


@pytest.mark.parametrize("name", ["twice.cl", "twice.toml"])
def test_a_pipe_in_place_of_a_file_is_refused(name):
    case = write_twice()
    Path(name).unlink()
    os.mkfifo(name)
    assert "it is a pipe or a device" in refusal(case)


def test_names_in_any_script():
    Path("twice.cl").write_text(TWICE_CL.replace("added", "größe").replace("y", "höhe"))
    for name in ("模糊", "锐化"):
        Path(f"{name}.toml").write_text(TWICE.replace('"added"', '"größe"'))
    assert list(verified(".")) == ["模糊/added/n:100", "锐化/added/n:100"]
    assert run("verify_suite", "--case=.", "--n=8", "--gtest_filter=锐化.*").status == 0
    Path("new.toml").write_text(run("perf_suite", "--new_case=twice.cl").stdout)
    assert list(verified("new.toml", "--n=64")) == ["new/größe/n:64"]


@pytest.mark.parametrize(
    ("other", "cause"),
    [
        ('size = "n"', "names another output that has any_order = true"),
        ("size = 7, any_order = true", "y has 100 elements and z has 7"),
    ],
)
def test_an_order_that_cannot_be_shared(other, cause):
    outputs = f'"output", same_order_as = "z" }}\nz = {{ type = "int", role = "output", {other} }}'
    assert cause in refusal(write_twice('"output" }', outputs))

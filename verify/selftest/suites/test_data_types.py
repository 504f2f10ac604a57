"""Each kind of data, in cases and in C++: a right copy passes, and a planted fault is named."""

import re
from pathlib import Path

import numpy
import pytest
from case_files import command, timed
from programs import perf

# The kernels see bytes, so one program serves every type. `spoiled` is the byte to get wrong.
BYTES_CL = """
kernel void copy(global const uchar* x, global uchar* y, long bytes, long spoiled, long skipped) {
  const long i = get_global_id(0);
  if (i < bytes && i != skipped) y[i] = i == spoiled ? x[i] ^ 0x10 : x[i];
}
kernel void reverse(global const uchar* x, global uchar* y, long bytes, long spoiled, long size) {
  const long i = get_global_id(0);
  if (i < bytes) y[bytes - (i / size + 1) * size + i % size] = i == spoiled ? x[i] ^ 0x10 : x[i];
}
"""

STRUCTS = """
[struct.body]
kind = "uchar"
place = "float3"
levels = "short[3]"

[packed_struct.tight]
kind = "uchar"
mass = "float"
"""


def copies(type_name, size, runs, output="", source=None, reference=None, kernel="copy"):
    """The errors of `runs`, which map a name to its last three arguments, on 101 elements."""
    Path("bytes.cl").write_text(BYTES_CL)

    def launch(name, arguments):
        return (
            f'kernel = "{name}"\nargs = ["x", "y", {", ".join(map(str, arguments))}]\n'
            f"global = {arguments[0]}\nlocal = 8\n"
        )

    text = f'format = 1\nsource = "bytes.cl"\n{STRUCTS}[data]\n'
    text += f'x = {{ type = "{type_name}", {source or "size = 101"} }}\n'
    text += f'y = {{ type = "{type_name}", size = 101, role = "output"{output} }}\n'
    text += reference or "[reference]\n" + launch("copy", [101 * size, -1, -1])
    text += "".join(f"[run.{name}]\n" + launch(kernel, each) for name, each in runs.items())
    Path("c.toml").write_text(text)
    result = timed("c.toml", "--dump=dump")
    assert result.document and len(result.rows) == len(runs), result.output
    return {name.removeprefix("c/"): message for name, message in result.errors.items()}


@pytest.mark.parametrize("tolerance", ["", ", tolerance = { relative = 1e-3 }"])
@pytest.mark.parametrize(
    ("type_name", "size", "byte", "lane"),
    [
        ("char", 1, 0, ""),
        ("ushort", 2, 1, ""),
        ("ulong", 8, 7, ""),
        ("half", 2, 1, ""),
        ("uchar4", 4, 2, "in lane z, "),
        ("float3", 16, 7, "in lane y, "),
        ("half16", 32, 21, "in lane sa, "),
        ("body", 48, 27, "in field place.z, "),
        ("body", 48, 34, r"in field levels\[1\], "),
        ("tight", 5, 4, "in field mass, "),
    ],
)
def test_a_wrong_an_unwritten_and_a_stray_byte(type_name, size, byte, lane, tolerance):
    whole, at = 101 * size, 7 * size + byte
    runs = {
        "right": [whole, -1, -1],
        "wrong": [whole, at, -1],
        "short": [whole - size, -1, -1],
        "long": [whole + size, -1, -1],
    }
    errors = copies(type_name, size, runs, tolerance)
    assert set(errors) == {"wrong", "short", "long"}
    assert re.search(f"1 of 101 elements differ, first at index 7: {lane}got", errors["wrong"])
    assert re.search(r"first at index 100: .*\(never written\)", errors["short"])
    assert "outside its 101 elements, first at index 101" in errors["long"]


@pytest.mark.parametrize(("type_name", "size", "byte"), [("float3", 16, 13), ("body", 48, 2)])
def test_padding_is_not_compared(type_name, size, byte):
    runs = {"spoiled": [101 * size, byte, -1], "skipped": [101 * size, -1, byte]}
    assert copies(type_name, size, runs) == {}


@pytest.mark.parametrize(("type_name", "size"), [("uchar", 1), ("short3", 8), ("tight", 5)])
def test_any_order(type_name, size):
    runs = {"right": [101 * size, -1, size], "wrong": [101 * size, 0, size]}
    errors = copies(type_name, size, runs, ", any_order = true", kernel="reverse")
    assert list(errors) == ["wrong"] and "1 of 101 elements differ in every" in errors["wrong"]


BODY = [("kind", "u1"), ("place", "f4", (3,)), ("levels", "i2", (3,))]


@pytest.mark.parametrize(
    ("type_name", "size", "dtype", "shape"),
    [
        ("half", 2, "f2", (101,)),
        ("float3", 16, "f4", (101, 3)),
        ("body", 48, BODY, (101,)),
        ("body", 48, numpy.dtype(BODY, align=True), (101,)),
    ],
)
def test_numpy_reads_and_writes_each_type(type_name, size, dtype, shape):
    given = numpy.arange(numpy.prod(shape)).reshape(shape).astype(dtype)
    numpy.save("x", given)
    reference = command("assert (load('x') == numpy.load('x.npy')).all()\nsave('y', load('x'))")
    runs = {"right": [101 * size, -1, -1], "wrong": [101 * size, 0, -1]}
    assert list(copies(type_name, size, runs, "", 'file = "x.npy"', reference)) == ["wrong"]
    assert (numpy.load("dump/c.wrong/y-expected.npy") == given).all()


@pytest.mark.parametrize(
    ("type_name", "size", "source", "check"),
    [
        ("char", 1, "range = [-2, 3]", "set(x) == {-2, -1, 0, 1, 2, 3}"),
        ("half", 2, "range = [2, 4]", "2 <= x.min() < 2.2 and 3.8 < x.max() <= 4"),
        ("float3", 16, "fill = [1, 2, 0.5]", "(x == [1, 2, 0.5]).all()"),
        (
            "tight",
            5,
            "range = { kind = [1, 2] }",
            "set(x['kind']) == {1, 2} and x['mass'].min() < 0",
        ),
    ],
)
def test_initial_data(type_name, size, source, check):
    reference = command(f"x = load('x')\nassert {check}\nsave('y', x)")
    runs = {"right": [101 * size, -1, -1]}
    assert copies(type_name, size, runs, "", f"size = 101, {source}", reference) == {}


def test_values_are_converted_to_the_declared_types():
    Path("values.cl").write_text("""
        typedef float real;
        typedef struct { char kind; float3 place; } body;
        kernel void values(real a, ulong b, short2 c, body d, uchar e, global int* no,
                           global float* y) {
          vstore8((float8)(a, b, c.x, c.y, d.kind, d.place.z, e, no == 0), 0, y);
        }""")
    numpy.save("y", numpy.array([2, 2**40, 3, -4, -5, 0.25, 254, 1], "f4"))
    case = """format = 1
        source = "values.cl"
        struct.body = { kind = "char", place = "%s" }
        data.y = { role = "output", expected = "y.npy" }
        [run.once]
        kernel = "values"
        global = 1
        args = [2, "1 << 40", [3, -4], { type = "body", value = { kind = -5, place = 0.25 } },
                { bytes = "fe" }, { null = true }, "y"]"""
    Path("c.toml").write_text(case % "float3")
    assert timed("c.toml").status == 0
    Path("c.toml").write_text(case % "float[3]")
    assert "is `body d`, but was given a value of 16 bytes" in timed("c.toml").errors["c/once"]


IMAGES_CL = """
kernel void flat(read_only image2d_t x, sampler_t how, write_only image2d_t y, int skipped) {
  const int2 at = (int2)(get_global_id(0), get_global_id(1));
  if (at.y * 5 + at.x != skipped) write_imageui(y, at, read_imageui(x, how, at + (int2)(1, 0)));
}
kernel void deep(read_only image3d_t x, global float* y, int skipped) {
  const int i = get_global_id(0);
  if (i != skipped) y[i] = read_imagef(x, (int4)(i % 5, i / 5 % 3, i / 15, 0)).y;
}
"""


def test_images_and_samplers():
    Path("images.cl").write_text(IMAGES_CL)
    image = 'type = "uchar4", image = [5, 3], format = "unsigned_int8"'
    text = f'format = 1\nsource = "images.cl"\ndata.x = {{ {image} }}\n'
    text += f'data.y = {{ {image}, role = "output" }}\n'
    text += command("save('y', load('x')[:, [1, 2, 3, 4, 4]])")
    for name, mode, skipped in [
        ("right", "clamp_to_edge", -1),
        ("skips", "clamp_to_edge", 7),
        ("border", "clamp", -1),
    ]:
        text += f'[run.{name}]\nkernel = "flat"\nglobal = [5, 3]\n'
        text += f'args = ["x", {{ sampler = {{ addressing = "{mode}" }} }}, "y", {skipped}]\n'
    Path("flat.toml").write_text(text)
    result = timed("flat.toml")
    if "has no images" in result.stderr:
        pytest.skip("the device has no images")
    assert set(result.errors) == {"flat/skips", "flat/border"}, result.output
    assert re.search(r"index 7: in lane x, got \d+ \(never written\)", result.errors["flat/skips"])
    assert "3 of 15 elements differ, first at index 4" in result.errors["flat/border"]

    text = 'format = 1\nsource = "images.cl"\ndata.x = { type = "float4", image = [5, 3, 2] }\n'
    text += 'data.y = { type = "float", size = 30, role = "output" }\n'
    text += command("assert load('x').shape == (2, 3, 5, 4)\nsave('y', load('x')[..., 1].copy())")
    for name, skipped in [("right", -1), ("skips", 29)]:
        text += f'[run.{name}]\nkernel = "deep"\nglobal = 30\nargs = ["x", "y", {skipped}]\n'
    Path("deep.toml").write_text(text)
    assert list(timed("deep.toml").errors) == ["deep/skips"]
    command("save('y', load('x').ravel()[:30])")
    Path("deep.toml").write_text(text.replace("[5, 3, 2]", "[5, 3]"))
    assert "`image3d_t x`, but was given a 2-D image" in timed("deep.toml").errors["deep/right"]
    Path("deep.toml").write_text(text.replace("[5, 3, 2]", "[5, 3, 1000000]"))
    assert "the device's largest image is" in timed("deep.toml").stderr


@pytest.mark.parametrize(
    ("type_name", "lane"),
    [("uint8", ""), ("float16", ""), ("float32x3", "in lane x, "), ("body", "in field kind, ")],
)
def test_types_in_cpp(type_name, lane):
    result = perf("^typed_copy/", f"--types={type_name}", program="planted_perf")
    assert len(result.rows) == 2, result.output
    [(name, message)] = result.errors.items()
    assert (
        "/wrong/" in name and f"1 of 1000 elements differ, first at index 7: {lane}got" in message
    )


def test_images_and_arguments_in_cpp():
    result = perf("^brighten/", "--types=uint8x4", "--sizes=64", program="planted_perf")
    errors = {name.split("/")[1]: message for name, message in result.errors.items()}
    assert len(result.rows) == 6 and set(errors) == {"skips", "integer", "typedef_", "swapped"}
    assert "never written" in errors["skips"]
    assert "is `float gain`, but was given an integer of 4 bytes" in errors["integer"]
    assert re.search("is `(real|float) bias`, but was given an integer", errors["typedef_"])
    assert "is `image2d_t to`, but was given a value" in errors["swapped"]

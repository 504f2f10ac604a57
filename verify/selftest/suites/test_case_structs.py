"""Structured .npy files are read as NumPy reads them, or refused."""

from pathlib import Path

import numpy
import pytest
from case_files import timed

COUNT = 16


def vector(lanes):
    """As PyOpenCL's cltypes make them."""
    names = [f"s{lane}" for lane in range(lanes)] + ["padding0"] * (lanes == 3)
    titles = ["x", "y", "z", "w"][:lanes] + [None] * (lanes == 3)
    return numpy.dtype({"names": names, "formats": ["f4"] * len(names), "titles": titles})


def outcome(dtype, declaration, read, expected, type=""):
    """Runs a kernel that gives `read` of each item, against `expected` of NumPy's array."""
    items = numpy.zeros(COUNT, dtype)
    items.view("u1")[:] = numpy.random.default_rng(1).integers(1, 100, items.nbytes)
    numpy.save("items", items)
    numpy.save("y", expected(items))
    Path("k.cl").write_text(
        f"typedef {declaration} item;\n"
        "kernel void k(global const item* all, global float* y) {\n"
        f"  y[get_global_id(0)] = all[get_global_id(0)].{read};\n}}"
    )
    Path("k.toml").write_text(f"""format = 1
source = "k.cl"
data.items = {{ file = "items.npy"{type} }}
data.y = {{ role = "output", expected = "y.npy" }}
run.k = {{ kernel = "k", args = ["items", "y"], global = [{COUNT}] }}
""")
    return timed("k.toml")


ITEM = "struct { int id; float2 p; long w; }"
PACKED = [("id", "i4"), ("p", "f4", 2), ("w", "i8")]
PADDED = {"names": ["id", "p", "w"], "formats": ["i4", "2f4", "i8"], "offsets": [0, 8, 16]}
ITEM_TYPE = ', type = { id = "int", p = "float2", w = "long" }'
POINT = "struct { float x, y; }"
POINT_TYPE = ', type = { x = "float", y = "float" }'
NESTED = [("id", "i4"), ("ends", [("x", "f4"), ("y", "f4")], 2)]


@pytest.mark.parametrize(
    ("dtype", "declaration", "read", "expected", "type"),
    [
        (PADDED, ITEM, "p.x", lambda a: a["p"][:, 0], ""),
        (PACKED, ITEM, "p.x", lambda a: a["p"][:, 0], ITEM_TYPE),
        ([("c", "i1"), ("x", "f4")], "struct { char c; float x; }", "x", lambda a: a["x"], ""),
        ([("y", "f4"), ("x", "f4")], POINT, "x", lambda a: a["x"], POINT_TYPE),
        ([("Y", "f4"), ("X", "f4")], POINT, "x", lambda a: a["X"], POINT_TYPE),
        ("f4, f4", POINT, "y", lambda a: a["f1"], POINT_TYPE),
        (vector(4), "float4", "w", lambda a: a["w"], ""),
        (vector(3), "float3", "z", lambda a: a["z"], ', type = "float3"'),
        (
            [("id", "i4"), ("p", vector(4))],
            "struct { int id; float4 p; }",
            "p.y",
            lambda a: a["p"]["y"],
            "",
        ),
        (
            NESTED,
            f"struct {{ int id; {POINT} e[2]; }}",
            "e[1].x",
            lambda a: a["ends"]["x"][:, 1],
            "",
        ),
    ],
)
def test_fields_keep_their_values(dtype, declaration, read, expected, type):
    result = outcome(dtype, declaration, read, expected, type)
    assert result.status == 0, result.output


@pytest.mark.parametrize(
    ("dtype", "type", "cause"),
    [
        (PACKED, "", "depends on which are vectors or structs; give the entry a `type`"),
        (
            [("y", "f4"), ("z", "f4")],
            POINT_TYPE,
            "its fields are y, z, and those of the `type` are",
        ),
    ],
)
def test_a_layout_that_is_ambiguous_is_refused(dtype, type, cause):
    result = outcome(dtype, POINT, "x", lambda a: numpy.ones(COUNT, "f4"), type)
    assert result.status == 2 and cause in result.stderr, result.output

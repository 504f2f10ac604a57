"""A failure says how wrong each output is."""

import sys
from pathlib import Path

import numpy
import pytest
from case_files import timed

KERNEL = """
kernel void k(global float* near, global float2* far, write_only image2d_t picture) {
  const int i = get_global_id(0);
  near[i] = i == 9 ? nextafter(64.0f, 65.0f) : 64;
  far[i] = (float2)(i, i == 2 ? 1 : i == 7 ? WORST : 0);
  write_imagei(picture, (int2)(i % 5, i / 5), (int4)(i == 13 ? 20 : i));
}
"""
CASE = """format = 1
source = "k.cl"
options = "-DWORST={worst}"
[data]
near = {{ type = "float", size = 15, role = "output", expected = "near.npy" }}
far = {{ type = "float2", size = 15, role = "output", expected = "far.npy" }}
picture = {{ type = "int", image = [5, 3], role = "output", expected = "picture.npy" }}
[run.mine]
kernel = "k"
args = ["near", "far", "picture"]
global = [15]
"""


def failed_entry(worst):
    Path("k.cl").write_text(KERNEL)
    Path("k.toml").write_text(CASE.format(worst=worst))
    numpy.save("near.npy", numpy.full(15, 64, "f4"))
    numpy.save("far.npy", numpy.array([(i, 0) for i in range(15)], "f4"))
    numpy.save("picture.npy", numpy.arange(15, dtype="i4").reshape(3, 5))
    result = timed("k.toml")
    if result.status == 2 and "images" in result.stderr:
        pytest.skip("this needs images")
    assert result.status == 1, result.output
    return result.document["benchmarks"][0]


def test_every_wrong_output_has_its_count_and_largest_error():
    entry = failed_entry(worst=-7)
    near, far, picture = entry["wrong_outputs"]
    assert (near["name"], near["largest_error"], near["largest_expected"]) == ("near", 2**-17, 64)
    assert far == {
        "name": "far",
        "elements": 15,
        "wrong_elements": 2,
        "first_index": 2,
        "largest_error": 7,
        "index": 7,
        "coordinates": [],
        "lane": "lane y",
        "got": "-7",
        "expected": "0",
        "largest_expected": 14,
    }
    assert (picture["coordinates"], picture["largest_error"]) == ([3, 2], 7)
    assert entry["error_message"].splitlines()[1::2] == [
        "largest error 7.63e-06 at index 9: got 64.00001, expected 64; "
        "that is 1.2e-07 times the largest expected value, 64",
        "largest error 7 at index 7 (lane y): got -7, expected 0; "
        "that is 0.5 times the largest expected value, 14",
        "largest error 7 at index 13 (x 3, y 2): got 20, expected 13; "
        "that is 0.5 times the largest expected value, 14",
    ]


def test_nan_is_the_largest_error_of_all():
    entry = failed_entry(worst="NAN")
    assert entry["wrong_outputs"][1]["largest_error"] == sys.float_info.max
    assert "largest error unbounded at index 7 (lane y)" in entry["error_message"]

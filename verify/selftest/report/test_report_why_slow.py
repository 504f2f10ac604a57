"""Arithmetic, the roofline, kernels and references, and the rows of cases."""

import os

import pytest
from report_files import case_row, results, row

KERNEL = "#b8529e"
PEAKS = {
    "device_bytes_per_second": 100e9,
    "float32_flops_per_second": 1000e9,
    "float64_flops_per_second": 500e9,
    "launch_seconds": 5e-6,
}


def with_flops(name, gigaflops, gigabytes, bound_by, share):
    """A row of one second."""
    limit = {"bound_by": bound_by, "share_of_limit": share}
    return row(name, 1000, gigabytes, flops_per_second=gigaflops * 1e9, **limit)


@pytest.fixture
def two_operations(report):
    gemm = with_flops("gemm/kernel/float32/n:8", 100, 1, "arithmetic", 0.1)
    axpy = with_flops("axpy/kernel/float32/n:8", 10, 100, "memory", 1.0)
    return report(results(gemm, axpy, peaks=PEAKS), "-o", "report.html", "--svg", "plots").page


def test_a_row_with_flops_says_what_bounds_it(two_operations, draw):
    text = two_operations.text
    assert "peaks 1,000 GFLOP/s in float32, 500 GFLOP/s in float64, and 5.00 µs" in text
    assert "gemm · kernel · float32 · 8 1.00 s 100 GFLOP/s 100 arithmetic 10%" in text
    assert "kernel 8 1.00 s 10.0 GFLOP/s 100 GB/s memory 100%" in text
    assert "gemm" not in text.split("Arithmetic")[0], "a matrix product must not lead with GB/s"
    assert "gemm · float32: flops against elements" in draw("run.json")


def test_the_roofline_puts_rows_and_roofs_at_their_values(two_operations):
    plot = two_operations.plots["Roofline: Card"]
    assert {"axpy", "gemm", "float32 1,000", "float64 500"} <= set(plot.words)
    (_, axpy_y), (gemm_x, gemm_y), _legend = plot.marks(KERNEL)
    assert [axpy_y, gemm_y] == pytest.approx([plot.height_of("10"), plot.height_of("100")])
    ticks = [text for text in plot.root.findall(".//{*}text") if text.text == "100"]
    assert gemm_x == pytest.approx(float(ticks[-1].get("x")))
    assert {"roofline.svg", "gemm-float32-roofline.svg"} <= set(os.listdir("plots"))


def test_kernels_and_the_reference_are_listed(report):
    plain = {"name": "blur", "local_bytes": 2048, "private_bytes": 8, "max_work_group": 256}
    spilling = plain | {"registers": 255, "spilled_bytes": 12}
    rows = (
        case_row("blur/tiled", 1, {"w": w}, kernel_info=[kernel], reference_kind="files")
        for w, kernel in ((1, plain), (2, plain), (3, spilling))
    )
    text = report(results(*rows)).page.text
    assert "Figures for blur, checked against expected outputs in files" in text
    assert text.endswith("tiled · w:1 blur 2,048 8 256 tiled · w:3 blur 2,048 8 256 255 12")


def test_a_case_with_one_swept_axis_is_plotted_against_it(report):
    rows = (case_row("blur/kernel", time, {"w": w, "h": 7}) for w, time in ((4096, 25), (64, 100)))
    page = report(results(*rows)).page
    plot = page.plots["blur: bandwidth against w"]
    assert plot.curves(KERNEL)[0] == pytest.approx([plot.height_of("10"), plot.height_of("40")])
    assert "blur kernel · w:4096 h:7 25.0 ms 40.0 GB/s" in page.text


def test_shapes_of_several_axes_stand_in_order_of_size(report):
    times = {(8, 8): 25, (2, 4): 100, (4, 2): 50}
    rows = (case_row("gemm/kernel", times[m, n], {"m": m, "n": n, "k": 1}) for m, n in times)
    plot = report(results(*rows)).page.plots["gemm: bandwidth against m × n"]
    assert plot.curves(KERNEL)[0] == pytest.approx([*map(plot.height_of, ("10", "20", "40"))])
    assert {"2×4", "4×2", "8×8"} <= set(plot.words)


def test_a_case_without_a_shape_has_its_sweep(report):
    rows = (case_row("k/recorded", tile, {}, tuning={"TILE": tile}) for tile in (8, 16))
    page = report(results(*rows)).page
    assert "k: bandwidth against TILE" in page.plots
    assert "k recorded 8.00 ms 125 GB/s" in page.text

"""Results from 0.1.0, whose entries have no parameters."""

import json
from pathlib import Path

import pytest
from report_files import results, row

# What 0.1.0's perf_suite wrote, with a fault injected into its first kernel.
REAL_FILE = Path(__file__).with_name("results_0.1.0.json")


def old_row(name, milliseconds=1, **more):
    absent = ("operation", "implementation", "parameters", "tuning")
    entries = row(name, milliseconds, **more)
    return [{key: entry[key] for key in entry if key not in absent} for entry in entries]


def test_a_real_file_opens_whole(report):
    page = report(REAL_FILE, "-o", "report.html", "--svg", "plots").page
    # 0.1.0's own report gives these too, with shares of the best rate.
    for fact in (
        "1 of 11 rows failed",
        "got -0.46874997 (never written), expected 9",
        "1 row left out the device's largest work-group is 4096",
        "The best rate is 0.689 GB/s , by dot/tuned/float32/n:4096/incx:2/",
        "The best rate is 0.333 GB/s , by copy_to_device/boost/",
        "dot tuned · float32 · 4K · incx:2 cache:cold · 1 failed 47.5 µs 0.689 GB/s",
        "boost 4K 125 µs 0.0653 GFLOP/s 0.261 GB/s tuned 4K failed tuned · strategy:cpu 4K 55.4 µs",
        "kernel · wg:32 4K 60.7 µs 0.270 GB/s kernel · wg:128 4K 66.5 µs",
    ):
        assert fact in page.text
    assert sorted(path.stem for path in Path("plots").iterdir()) == [
        "copy_to_device-float32-cache-cold-bandwidth",
        "copy_to_device-float32-cache-cold-time",
        "dot-float32-incx-1-cache-cold-bandwidth",
        "dot-float32-incx-1-cache-cold-time",
        "dot-float32-incx-2-cache-cold-bandwidth",
        "dot-float32-incx-2-cache-cold-bandwidth-by-strategy",
        "dot-float32-incx-2-cache-cold-time",
        "overview-device",
        "overview-link",
        "zero_fill-float32-cache-cold-bandwidth",
        "zero_fill-float32-cache-cold-bandwidth-by-strategy",
        "zero_fill-float32-cache-cold-bandwidth-by-wg",
        "zero_fill-float32-cache-cold-time",
    ]
    assert any("against work-group size" in description for description in page.plots)


def test_what_the_gate_saves_from_an_old_suite_gives_the_same_page(report):
    document = json.loads(REAL_FILE.read_text())
    for entry in document["benchmarks"]:
        entry["operation"], entry["implementation"] = entry["name"].split("/")[:2]
    Path(REAL_FILE.name).write_text(json.dumps(document))
    assert report(REAL_FILE.name).page.source == report(REAL_FILE).page.source


def test_each_path_has_its_best_uncached_rate(report):
    rows = (
        old_row("copy/tuned/int32/n:1", 1, cached=True),
        old_row("copy/std/int32/n:2", 2, path="host"),
        old_row("copy/tuned/int32/n:2", [4, 5, 50]),
        old_row("sum/boost/int32/n:2", 20),
        old_row("upload/pinned/int32/n:2", 40, path="link"),
    )
    text = report(results(*rows)).page.text
    assert "The best rate is 200 GB/s , by copy/tuned/int32/n:2" in text
    assert "The best rate is 25.0 GB/s , by upload/pinned/int32/n:2" in text


@pytest.mark.parametrize(
    ("axis", "is_sweep"),
    [("wg", True), ("strategy", True), ("tile", False), ("timer", False), ("n", False)],
)
def test_only_that_releases_own_tuning_axes_are_sweeps(draw, axis, is_sweep):
    names = (f"sum/a/int32/n:1/{axis}:{value}" for value in (2, 4))
    assert len(draw(results(*map(old_row, names)))) == (3 if is_sweep else 4)


@pytest.mark.parametrize(("kind", "count"), [("axes", 4), ("tuning", 3)])
def test_a_newer_file_says_what_an_axis_is_and_shares_the_plots(draw, kind, count):
    names = {radius: f"blur/boost/int32/n:1/radius:{radius}" for radius in (8, 64)}
    old = results(*map(old_row, names.values()), name="old.json")
    new = results(*(row(names[r], 1, **{kind: {"radius": r}}) for r in names), name="new.json")
    plots = draw(old, new)
    assert len(plots) == count
    assert all({"old", "new"} <= set(plot.words) for plot in plots.values())


def test_an_interrupted_run(report):
    left_out = [{"name": "sum/boost/int32/n:2", "reason": "the run was interrupted"}]
    page = report(results(old_row("sum/boost/int32/n:1"), left_out=left_out)).page
    assert "The run was interrupted" in page.text

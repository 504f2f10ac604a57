"""What the page and the plots say."""

import json
import os
import subprocess
from pathlib import Path

import pytest
from report_files import SCRIPT, Plot, failure, results, row

BOOST, TUNED, KERNEL = "#e08a00", "#0b69c7", "#b8529e"
BANDWIDTH = "sum · int32: bandwidth against elements"


def test_the_limit_is_the_best_uncached_rate_of_each_path(report):
    page = report(
        results(
            row("copy/tuned/int32/n:1024", 1, cached=True),
            row("copy/tuned/int32/n:2048", 5),
            row("copy/std/int32/n:2048", 2, path="host"),
            row("sum/boost/int32/n:2048", 20),
            row("sum/tuned/int32/n:2048", [9, 10, 50]),
            row("upload/pinned/int32/n:2048", 40, path="link"),
        )
    ).page
    assert "Measured limit 200 GB/s , by copy/tuned/int32/n:2048" in page.text
    assert "Measured limit 25.0 GB/s , by upload/pinned/int32/n:2048" in page.text
    assert "copy tuned · int32 · 2K 200 GB/s 100%" in page.text
    assert "sum tuned · int32 · 2K 100 GB/s 50%" in page.text
    assert "limit 200" in page.plots[BANDWIDTH].words


def test_a_cached_rate_is_marked_and_sets_no_limit(report):
    page = report(results(row("sum/boost/int32/n:5", 10, cached=True))).page
    assert "No limit was measured" in page.text
    assert "100 GB/s*" in page.text
    assert "shaded: may fit in cache" in page.plots[BANDWIDTH].words


def test_points_lie_at_their_values(report):
    page = report(
        results(row("sum/boost/int32/n:1024", [100, 100, 400]), row("sum/boost/int32/n:4096", 25))
    ).page
    plot = page.plots[BANDWIDTH]
    assert plot.curves(BOOST)[0] == pytest.approx([plot.height_of("10"), plot.height_of("40")])
    plot = page.plots["sum · int32: time against elements"]
    assert plot.curves(BOOST)[0][0] == pytest.approx(plot.height_of("100 ms"))


def test_the_spread_runs_from_the_fastest_repetition_to_the_slowest(report):
    plot = report(results(row("sum/boost/int32/n:1", [25, 50, 100]))).page.plots[BANDWIDTH]
    assert plot.curves(BOOST)[0] == pytest.approx([plot.height_of("40"), plot.height_of("10")])


def test_failures_come_first_and_have_no_rate(report):
    left_out = [{"name": "sum/boost/float64/n:7", "reason": "no double precision"}]
    rows = row("sum/boost/int32/n:1", 10), failure("sum/boost/int32/n:7", "got 3, expected 4")
    page = report(results(*rows, left_out=left_out)).page
    opening = page.text[: page.text.index("Best of each operation")]
    for fact in ("Card", "1 of 2 rows failed", "got 3, expected 4", "--sizes=7", "no double"):
        assert fact in opening
    assert "sum boost · int32 · 1 · 1 failed" in page.text
    assert "failed" in page.plots[BANDWIDTH].words
    assert len(page.plots[BANDWIDTH].curves(BOOST)[1]) == 1


def test_a_run_in_which_everything_failed(report):
    page = report(
        results(*(failure(f"sum/boost/int32/n:{n}", f"cause {n}") for n in range(9)))
    ).page
    assert "9 of 9 rows failed" in page.text
    assert "cause 8" in page.text
    assert not page.plots


def test_a_sweep_has_its_own_plot_in_numeric_order(report):
    times = {128: 25, 32: 100, 1024: 50}
    rows = [row(f"sum/kernel/int32/n:1024/wg:{wg}", time) for wg, time in times.items()]
    page = report(results(*rows, row("sum/boost/int32/n:1024", 100))).page
    sweep = page.plots["sum · int32: bandwidth against work-group size, at 1K elements"]
    assert sweep.curves(KERNEL)[0] == pytest.approx([*map(sweep.height_of, ("10", "40", "20"))])
    plot = page.plots[BANDWIDTH]
    assert plot.curves(KERNEL)[1] == pytest.approx([plot.height_of("40")])


def test_unlike_jobs_never_share_a_line(report):
    ends = ("/incx:1", "/incx:2", "/incx:1/input:equal", "/incx:1/timer:device")
    page = report(results(*(row(f"dot/tuned/float32/n:8{end}", 1) for end in ends))).page
    assert len(page.plots) == 2 * len(ends)


def test_rows_that_move_no_bytes(report):
    rows = (
        row("launch/boost/int32/n:1", 0.005, 0),
        row("fma/tuned/float32/n:8", 1, 0, flops_per_second=3e12),
    )
    page = report(results(*rows)).page
    assert "launch boost · int32 · 1 5.00 µs" in page.text
    assert "3,000 GFLOP/s" in page.text
    assert not any("bandwidth" in description for description in page.plots)


@pytest.mark.parametrize(
    ("key", "labels"),
    [
        ("device", {"A", "B"}),
        ("driver", {"A", "B"}),
        ("git_revision", {"A", "B"}),
        ("seed", {"old", "new"}),
    ],
)
def test_files_overlay_under_what_tells_them_apart(report, key, labels):
    old = results(row("sum/tuned/int32/n:1", 100), name="old.json", **{key: "A"})
    new = results(row("sum/tuned/int32/n:1", 25), name="new.json", **{key: "B"})
    plot = report(old, new).page.plots[BANDWIDTH]
    assert labels <= set(plot.words)
    heights = [curve[0] for curve in plot.curves(TUNED) if len(curve) == 1]
    assert heights == pytest.approx([plot.height_of("10"), plot.height_of("40")])


def test_each_implementation_has_one_colour_of_its_own(report):
    names = [f"mine{index}" for index in range(7)]
    rows = [row(f"sum/{name}/int32/n:1", 1) for name in names] + [row("max/mine4/int32/n:1", 1)]
    page = report(results(*rows)).page
    colours = [
        keys["style"].removeprefix("background:") for tag, keys in page.elements if tag == "i"
    ]
    assert len(set(colours)) == len(names)
    assert page.plots["max · int32: time against elements"].curves(colours[4])


def test_names_stay_text_and_nothing_is_fetched(report):
    odd = "<b x=\"'>&$^_$ 名"
    rows = row(f"{odd}/{odd}/{odd}/n:1/{odd}:{odd}", 1), failure(f"a/{odd}/c/n:1", odd + "\0\ud800")
    rows += (row("..\x1b/boost/int32/n:1", 1),)
    name = results(*rows, device=odd, driver=odd, left_out=[{"name": odd, "reason": odd}])
    page = report(name, "-o", "report.html", "--svg", "plots").page
    assert odd in page.text
    assert not any("x" in keys for _, keys in page.elements)
    assert any(odd in plot.words for plot in page.plots.values())
    links = [keys[key] for _, keys in page.elements for key in ("src", "href") if key in keys]
    anchors = {f"#{keys['id']}" for _, keys in page.elements if "id" in keys}
    assert all(link.startswith("data:") or link in anchors for link in links)
    assert sorted(os.listdir()) == ["plots", "report.html", "run.json"]


def test_svg_writes_the_plots_alone(report):
    assert report(results(row("sum/boost/int32/n:1", 10)), "--svg", "a/b").page is None
    assert sorted(os.listdir("a/b")) == [
        "overview-device.svg",
        "sum-int32-bandwidth.svg",
        "sum-int32-time.svg",
    ]
    assert {"100 GB/s", "100%"} <= set(Plot(Path("a/b/overview-device.svg").read_text()).words)


@pytest.mark.parametrize("aggregates_only", ["false", "true"])
def test_the_limit_agrees_with_perf_suite(report, aggregates_only):
    suite = Path(os.environ.get("CLGAUGE_BUILD_DIR", SCRIPT.parents[1] / "build")) / "perf_suite"
    if not suite.exists():
        pytest.skip(f"{suite} is not built")
    flags = "--benchmark_filter=zero_fill/(boost|std) --types=int32 --sizes=4K --cache=cold"
    flags += " --benchmark_repetitions=3 --benchmark_min_time=0.001 --benchmark_out=run.json"
    flags += f" --benchmark_report_aggregates_only={aggregates_only}"
    console = subprocess.check_output([suite, *flags.split()], text=True)
    rate, holder = console.split("rate of this run: ")[1].splitlines()[0].split(", by ")
    page = report("run.json").page
    assert f"Measured limit {rate} , by {holder}" in page.text
    assert json.loads(Path("run.json").read_text())["context"]["device"] in page.text

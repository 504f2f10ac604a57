"""What the page and the plots say."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest
from report_files import SCRIPT, Plot, case_row, failure, results, row

BOOST, TUNED, KERNEL = "#e08a00", "#0b69c7", "#b8529e"
BANDWIDTH = "sum · int32: bandwidth against elements"


def test_rates_are_set_against_the_peak_of_their_path(report):
    page = report(
        results(
            row("sum/tuned/int32/n:1024", 1, cached=True),
            row("sum/boost/int32/n:2048", 20, bound_by="memory", share_of_limit=0.25),
            row("sum/tuned/int32/n:2048", [9, 10, 50], bound_by="memory", share_of_limit=0.5),
            row("upload/pinned/int32/n:2048", 50, path="link", bound_by="link", share_of_limit=0.8),
            peaks={"device_bytes_per_second": 200e9, "link_bytes_per_second": 25e9},
        )
    ).page
    assert (
        "Device memory Measured peak 200 GB/s sum tuned · int32 · 2K 10.0 ms 100 GB/s 50%"
        in page.text
    )
    assert "Measured peak 25.0 GB/s upload pinned · int32 · 2K 50.0 ms 20.0 GB/s 80%" in page.text
    assert "boost 2K 20.0 ms 50.0 GB/s 25%" in page.text
    assert "limit 200" in page.plots[BANDWIDTH].words


@pytest.mark.parametrize(
    ("context", "reason"),
    [
        ({"limits": {"device": "sum/tuned/int32/n:1"}}, "the file records no peak"),
        ({"peaks": {"error": "it hung"}}, "the probe failed: it hung"),
    ],
)
def test_without_peaks_there_is_no_share(report, context, reason):
    rows = row("sum/tuned/int32/n:1", 5, flops_per_second=1e9), row("sum/boost/int32/n:1", 10)
    page = report(results(*rows, **context)).page
    assert f"since {reason}. The best rate is 200 GB/s , by sum/tuned/int32/n:1" in page.text
    assert "%" not in page.text.split("Best of each operation")[1]
    assert "1.00 GFLOP/s" in page.text
    assert not any("roofline" in description.lower() for description in page.plots)


def test_an_interrupted_run_says_so(report):
    rows = row("sum/boost/int32/n:1", 10)
    partial = results(rows, name="run.json.partial", interrupted=True)
    outcome = report(partial, "-o", "report.html", "--svg", "plots")
    assert outcome.status == 0
    assert "run.json.partial is from an interrupted run" in outcome.error
    assert "The run was interrupted" in outcome.page.text.split("verified")[0]
    assert "the file records no peak" in outcome.page.text
    assert "(interrupted run)" in Path("plots/overview-device.svg").read_text()
    text = report(results(rows, name="whole.json", device="Other"), partial).page.text
    assert "Card: The run was interrupted" in text
    assert text.count("interrupted") == 1


@pytest.mark.parametrize(
    ("kind", "words"),
    [("wrong", "wrong result"), ("device_error", "device error"), ("hung", "hung")],
)
def test_the_kind_of_failure(report, kind, words):
    text = report(results(failure("sum/boost/int32/n:7", "cause", kind))).page.text
    assert f"sum/boost/int32/n:7 {words} cause" in text
    assert f"boost 7 {words}" in text


def test_a_cached_rate_is_marked_and_has_no_limit(report, draw):
    page = report(results(row("sum/boost/int32/n:5", 10, cached=True), peaks={})).page
    assert "No peak was measured" in page.text
    assert "100 GB/s*" in page.text
    assert "shaded: may fit in cache" in draw("run.json")[BANDWIDTH].words


def test_points_lie_at_their_values(report):
    page = report(
        results(row("sum/boost/int32/n:1024", [100, 100, 400]), row("sum/boost/int32/n:4096", 25))
    ).page
    plot = page.plots[BANDWIDTH]
    assert plot.curves(BOOST)[0] == pytest.approx([plot.height_of("10"), plot.height_of("40")])
    plot = page.plots["sum · int32: time against elements"]
    assert plot.curves(BOOST)[0][0] == pytest.approx(plot.height_of("100 ms"))


def test_the_spread_runs_from_the_fastest_repetition_to_the_slowest(draw):
    plot = draw(results(row("sum/boost/int32/n:1", [25, 50, 100])))[BANDWIDTH]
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


def test_a_sweep_has_its_own_plot_in_numeric_order(report, draw):
    times = {128: 25, 32: 100, 1024: 50}
    rows = [row(f"sum/kernel/int32/n:1024/{x}", times[x], tuning={"tile": x}) for x in times]
    page = report(results(*rows, row("sum/boost/int32/n:1024", 100))).page
    sweep = page.plots["sum · int32: bandwidth against tile, at 1K elements"]
    assert sweep.curves(KERNEL)[0] == pytest.approx([*map(sweep.height_of, ("10", "40", "20"))])
    plot = draw("run.json")[BANDWIDTH]
    assert plot.curves(KERNEL)[1] == pytest.approx([plot.height_of("40")])


def test_a_problem_axis_is_never_a_sweep(draw):
    """With one implementation, the names alone would not tell it from a tuning axis."""
    times = {8: 25, 64: 100}
    rows = (row(f"blur/boost/int32/n:1/radius:{r}", times[r], axes={"radius": r}) for r in times)
    plots = draw(results(*rows))
    assert len(plots) == 4
    for radius, rate in ((8, "40"), (64, "10")):
        plot = plots[f"blur · int32 · radius:{radius}: bandwidth against elements"]
        assert plot.curves(BOOST)[1] == pytest.approx([plot.height_of(rate)])


def test_a_tuning_axis_that_all_implementations_have_is_a_sweep(report):
    rows = (
        row(f"sum/{name}/int32/n:{n}/{tile}", tile, tuning={"tile": tile, "strategy": "auto"})
        for name in ("boost", "tuned")
        for n in (1, 2)
        for tile in (8, 16)
    )
    page = report(results(*rows)).page
    assert len(page.plots) == 3
    assert "the fastest tile that was tried" in page.text


def test_another_input_timer_or_cache_has_its_own_plots(draw):
    name = "sum/boost/int32/n:1"
    plots = draw(
        results(row(name, 1), row(name + "/input:equal", 1, axes={"input": "equal"}), timer="wall"),
        results(row(name, 1), name="b.json", timer="device"),
        results(row(name, 1), name="c.json", cache="cold"),
    )
    ends = ("", " · input:equal", " · timer:device", " · cache:cold")
    assert {title.rsplit(": ")[0] for title in plots} == {f"sum · int32{end}" for end in ends}


def test_a_title_without_room_for_all_parameters_has_those_that_vary(report, draw):
    fixed = {"first_long_name": 1, "second_long_name": "text"}
    rows = (row(f"sum/boost/int32/n:1/{k}", 1, axes=fixed | {"k": k}) for k in (1, 2))
    page = report(results(*rows)).page
    assert any("sum · int32 · k:2" in plot.words for plot in draw("run.json").values())
    assert "Parameters: first_long_name:1 second_long_name:text k:2" in page.text


def test_rows_that_move_no_bytes(report, draw):
    rows = (
        row("launch/boost/int32/n:1", 0.005, 0),
        row("fma/tuned/float32/n:8", 1, 0, flops_per_second=3e12),
    )
    page = report(results(*rows)).page
    assert "launch boost · int32 · 1 5.00 µs" in page.text
    assert "3,000 GFLOP/s" in page.text
    assert not any("bandwidth" in description for description in draw("run.json"))


@pytest.mark.parametrize(
    ("key", "labels"),
    [
        ("device", {"A", "B"}),
        ("driver", {"A", "B"}),
        ("git_revision", {"A", "B"}),
        ("seed", {"old", "new"}),
    ],
)
def test_files_overlay_under_what_tells_them_apart(draw, key, labels):
    old = results(row("sum/tuned/int32/n:1", 100), name="old.json", **{key: "A"})
    new = results(row("sum/tuned/int32/n:1", 25), name="new.json", **{key: "B"})
    plot = draw(old, new)[BANDWIDTH]
    assert labels <= set(plot.words)
    heights = [curve[0] for curve in plot.curves(TUNED) if len(curve) == 1]
    assert heights == pytest.approx([plot.height_of("10"), plot.height_of("40")])


def test_each_implementation_has_one_colour_of_its_own(report, draw):
    names = [f"mine{index}" for index in range(7)]
    rows = [row(f"sum/{name}/int32/n:1", 1) for name in names] + [row("max/mine4/int32/n:1", 1)]
    page = report(results(*rows)).page
    colours = [
        keys["style"].removeprefix("background:") for tag, keys in page.elements if tag == "i"
    ]
    assert len(set(colours)) == len(names)
    assert draw("run.json")["max · int32: time against elements"].curves(colours[4])


def test_names_stay_text_and_nothing_is_fetched(report, draw):
    odd = "<b x=\"'>&$^_$ 名"
    rows = (row(f"{odd}/{odd}/{odd}/n:1", 1, axes={odd: odd}, tuning={odd: odd + "\ud800"}),)
    kernel = {"name": odd, "local_bytes": 0, "private_bytes": 0, "max_work_group": 1}
    more = {"kernel_info": [kernel], "reference_kind": odd, "bound_by": odd, "flops_per_second": 1}
    rows += (case_row(f"{odd}2/{odd}", 1, {odd: 1}, **more),)
    peaks = {"device_bytes_per_second": 1, "float32_flops_per_second": 1}
    rows += (failure(f"a/{odd}/c/n:1", odd + "\0\ud800", odd),)
    rows += (row("..\x1b/boost/int32/n:1", 1),)
    name = results(
        *rows, device=odd, driver=odd, peaks=peaks, left_out=[{"name": odd, "reason": odd}]
    )
    page = report(name, "-o", "report.html", "--svg", "plots").page
    assert odd in page.text
    assert not any("x" in keys for _, keys in page.elements)
    assert any(odd in plot.words for plot in draw(name).values())
    links = [keys[key] for _, keys in page.elements for key in ("src", "href") if key in keys]
    anchors = {f"#{keys['id']}" for _, keys in page.elements if "id" in keys}
    assert all(link.startswith("data:") or link in anchors for link in links)
    assert sorted(os.listdir()) == ["plots", "report.html", "run.json"]


def test_svg_writes_the_plots_alone(report):
    rows = row("sum/boost/int32/n:1", 10, bound_by="memory", share_of_limit=0.8)
    name = results(rows, peaks={"device_bytes_per_second": 125e9})
    assert report(name, "--svg", "a/b").page is None
    assert sorted(os.listdir("a/b")) == [
        "overview-device.svg",
        "sum-int32-bandwidth.svg",
        "sum-int32-time.svg",
    ]
    assert {"100 GB/s", "80%"} <= set(Plot(Path("a/b/overview-device.svg").read_text()).words)


@pytest.mark.parametrize("aggregates_only", ["false", "true"])
def test_the_limit_agrees_with_perf_suite(report, aggregates_only):
    suite = Path(os.environ.get("CLGAUGE_BUILD_DIR", SCRIPT.parents[1] / "build")) / "perf_suite"
    if not suite.exists():
        pytest.skip(f"{suite} is not built")
    flags = "--benchmark_filter=zero_fill/(boost|std) --types=int32 --sizes=4K --cache=cold"
    flags += " --benchmark_repetitions=3 --benchmark_min_time=0.001 --benchmark_out=run.json"
    flags += f" --benchmark_report_aggregates_only={aggregates_only}"
    console = subprocess.check_output([suite, *flags.split()], text=True)
    rate = re.search(r"Peaks: memory (\S+)", console)[1]
    share = re.search(r"(\S+) of the memory limit", console)[1]
    page = report("run.json").page
    assert f"Measured peak {rate} GB/s" in page.text.replace(",", "")
    assert f"GB/s {share}" in page.text
    assert json.loads(Path("run.json").read_text())["context"]["device"] in page.text


def test_one_size_gets_an_open_table_with_bars_and_no_plot(report):
    page = report(results(row("sum/boost/int32/n:1", 40), row("sum/tuned/int32/n:1", 10))).page
    assert not page.plots
    assert ("details", {"open": None}) in page.elements
    bars = [keys["style"] for _, keys in page.elements if keys.get("class") == "bar"]
    assert bars[-2:] == [f"width:25.0%;background:{BOOST}", f"width:100.0%;background:{TUNED}"]


def test_local_memory_is_not_set_against_the_devices(report):
    peaks = {"device_bytes_per_second": 5e9}
    page = report(results(case_row("k/mine", 10, {}, path="local"), peaks=peaks)).page
    assert "Local memory k mine 10.0 ms 100 GB/s" in page.text
    assert "Device memory" not in page.text
    assert not any(keys.get("class") == "limit" for _, keys in page.elements)

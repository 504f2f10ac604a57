"""The command line, and files good and bad."""

import os
import re
import resource
import subprocess
import sys
from pathlib import Path

import pytest
from report_files import SCRIPT, results, row

NAME = "sum/boost/int32/n:1"


def assert_refused(outcome, *facts):
    assert (outcome.status, outcome.error.count("\n"), outcome.page) == (2, 1, None)
    for fact in facts:
        assert fact in outcome.error


def test_the_version_is_the_projects():
    cmake = (SCRIPT.parents[1] / "CMakeLists.txt").read_text()
    version = re.search(r"project\(clgauge VERSION (\S+)", cmake)[1]
    assert (
        subprocess.check_output([SCRIPT, "--version"], text=True) == f"clgauge-report {version}\n"
    )


@pytest.mark.parametrize("library", ["matplotlib", "jinja2"])
def test_without_a_library(tmp_path, library):
    (tmp_path / f"{library}.py").write_text("raise ImportError('absent')")
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    ended = subprocess.run([SCRIPT, "run.json"], env=environment, capture_output=True, text=True)
    assert (ended.returncode, ended.stderr.count("\n")) == (2, 1)
    assert f"python3-{library}" in ended.stderr


@pytest.mark.skipif(sys.executable != "/usr/bin/python3", reason="needs the system's matplotlib")
def test_a_python_without_matplotlib_hands_over_to_the_systems(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("other").symlink_to(sys.executable)
    subprocess.run(["./other", "-S", SCRIPT, results(row(NAME, 10))], check=True)
    assert "100 GB/s" in Path("report.html").read_text()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b'{"context": {', "cut short"),
        (b"name,iterations\n", "not JSON"),
        (b"\xff\x80", "not JSON"),
        pytest.param(b"[" * 100_000, "not JSON", id="deep"),
        (b"[]", '"benchmarks"'),
        (b'{"benchmarks": []}', '"context"'),
        (b'{"context": {}, "benchmarks": []}', "no rows"),
        (b'{"context": {}, "benchmarks": [1]}', "list of objects"),
        (b'{"context": {}, "benchmarks": [{"name": "BM_sort/8"}]}', "BM_sort/8"),
        (b'{"context": {}, "benchmarks": [{"parameters": 1}]}', '"parameters" is not an object'),
        (b'{"context": {"clgauge_schema": 2}, "benchmarks": []}', "clgauge_schema"),
    ],
)
def test_a_bad_file(report, content, cause):
    Path("bad.json").write_bytes(content)
    assert_refused(report(results(row(NAME, 1)), "bad.json"), "bad.json", cause)


@pytest.mark.parametrize("key", ["real_time", "time_unit", "bytes_per_second"])
@pytest.mark.parametrize("value", [-1, None, "3", [], float("nan"), float("inf"), True])
def test_a_bad_figure(report, key, value):
    assert_refused(report(results(row(NAME, 1, **{key: value}))), "run.json", NAME, key)


def test_a_bad_size_tuning_peak_or_kernel(report):
    assert_refused(report(results(row(NAME, 1, axes={"n": "many"}))), NAME, 'n is "many"')
    assert_refused(report(results(row(NAME, 1, tuning=[]))), NAME, '"tuning"')
    peaks = {"device_bytes_per_second": 0}
    assert_refused(report(results(row(NAME, 1), peaks=peaks)), "run.json", *peaks)
    assert_refused(report(results(row(NAME, 1, kernel_info=[{}]))), NAME, "local_bytes")


def test_a_write_that_fails_halfway_changes_no_file(report):
    flags = ("-o", "report.html", "--svg", ".")
    report(results(row(NAME, 1)), *flags)
    results(row(NAME, 2))
    before = {path: path.read_bytes() for path in Path().iterdir()}
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
    try:
        outcome = report("run.json", *flags)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert outcome.status == 2
    assert "cannot write report.html: File too large" in outcome.error
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_the_page_stays_if_a_plot_cannot_be_written(report):
    Path("report.html").write_text("older")
    Path("sum-int32-time.svg").mkdir()
    outcome = report(results(row(NAME, 1)), "-o", "report.html", "--svg", ".")
    assert (outcome.status, outcome.page.source) == (2, "older")


def test_a_replaced_page_keeps_its_link_and_permissions(report):
    Path("private").touch(0o600)
    Path("report.html").symlink_to("private")
    report(results(row(NAME, 10)))
    assert "100 GB/s" in Path("private").read_text()
    assert Path("private").stat().st_mode & 0o777 == 0o600


def test_paths_that_cannot_be_used(report):
    assert_refused(report("absent.json"), "absent.json", "No such file")
    assert_refused(report("."), "directory")
    assert_refused(report(), "RESULTS.json")
    assert_refused(report(results(row(NAME, 1)), "-o", "absent/a.html"), "cannot write absent")
    assert_refused(report("run.json", "--svg", "run.json"), "cannot write run.json")


def test_results_are_never_overwritten(report):
    for name in ("a.json", "b"):
        results(row(NAME, 1), name=name)
    assert_refused(report("-o", "a.json", "b"), "a.json")
    assert_refused(report("-o", "a.json.partial.2", "b"), "result file")
    assert_refused(report("-o", "./b", "b"), "result file")
    assert Path("a.json").read_text() == Path("b").read_text()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_gives_the_same_page(report, encoding):
    path = Path(results(row(NAME, 1)))
    clean = report(path).page.source
    path.write_text(path.read_text(), encoding=encoding, newline="\r\n")
    outcome = report(path)
    assert (outcome.status, outcome.page.source) == (0, clean)


def test_other_time_units_and_a_bare_nan_in_an_aggregate(report):
    nan = row(NAME, 1, aggregate_name="cv", real_time=float("nan"))
    assert "10.0 ms" in report(results(row(NAME, 10, time_unit="us", real_time=1e4), nan)).page.text

"""What commit 7681216 shipped or wrote must keep working. Its files are never adapted."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from case_files import EXAMPLES, verified
from programs import perf, run, strict_json

RELEASE = Path(__file__).with_name("release_7681216")
REPORT = EXAMPLES.parent / "scripts/report.py"


def test_its_example_cases_verify():
    small = ["--n=64", "--count=64", "--width=32", "--height=8", "--groups=2", "--loads=200"]
    rows = verified(RELEASE / "cases", *small, "--counters=2", "--log2_bytes=14")
    assert {name.split("/")[0] for name in rows} == {
        each.stem for each in RELEASE.glob("cases/*.toml")
    }


def test_its_recording_replays():
    assert set(verified(RELEASE / "recording")) == {"count/recorded", "scale/recorded"}


def test_its_tuning_file_sets_the_defaults():
    fitted = json.loads((RELEASE / "tuning.json").read_text())
    here = perf("^zero_fill/std/").document["context"]
    # A file holds only on the device that it names.
    fitted["context"]["device"] = here["device"]
    Path("here.json").write_text(json.dumps(fitted))
    result = perf("^reduce/tuned/", "--tuning_file=here.json")
    assert result.status == 0, result.output
    assert "reduction.spans_per_unit=4" in str(result.document["context"]["fitted_settings"])


def test_the_gate_reads_every_row_of_its_results():
    file = RELEASE / "results.json"
    entries = json.loads(file.read_text())["benchmarks"]
    medians = {
        each["run_name"]: pytest.approx(each["real_time"] / 1e9)
        for each in entries
        if each.get("aggregate_name") == "median"
    }
    run("perf_gate", "compare", file, file, "--json=gate.json")
    rows = strict_json(Path("gate.json").read_text())["rows"]
    assert len(rows) == 3 and {row["name"]: row["baseline"]["seconds"] for row in rows} == medians


@pytest.mark.parametrize("file", ["results.json", "recording/profile.json"])
def test_the_report_shows_its_files(file):
    subprocess.run([sys.executable, REPORT, RELEASE / file], check=True)
    page = Path("report.html").read_text()
    assert ">count<" in page and ">scale<" in page

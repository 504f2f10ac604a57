"""What perf_gate writes for people and for CI."""

import os
import resource
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest
from result_files import entry, failure, write


def test_junit_counts_and_outcomes(gate):
    old = write("old.json", *(entry(name, 100) for name in "abc"))
    new = write("new.json", entry("a", 300), entry("b", 101), entry("c", 30))
    gate("compare", old, new, "--junit=gate.xml")
    suite = ElementTree.parse("gate.xml").find("testsuite")
    assert [suite.get(key) for key in ("tests", "failures", "skipped")] == ["3", "1", "1"]
    outcomes = {case.get("name"): case[0].tag for case in suite}
    assert outcomes == {"a": "failure", "b": "skipped", "c": "system-out"}
    assert suite[0][0].get("message").startswith("slower: +200.0% [")


def test_names_and_messages_stay_text(gate):
    name = 'sort<a&b>|"`x`'
    old = write("old.json", entry(name, 1))
    new = write("new.json", failure(name, "@team\n::error::\x1b[2J\x9b\uffff <img> é"))
    result = gate("compare", old, new, "--junit=gate.xml", "--markdown=gate.md")
    shown = "@team; ::error:: [2J \ufffd <img> é"
    assert shown in result.stdout
    case = ElementTree.parse("gate.xml").find("testsuite/testcase")
    assert (case.get("name"), case[0].text) == (name, f"failed: the candidate failed: {shown}")
    assert Path("gate.md").read_text().splitlines()[-1] == (
        f'| **failed** | `` sort<a&b>\\|"`x` `` | 1.00 ns | - | - | - | 1+0 | '
        f"the candidate failed: `{shown}` |"
    )


def test_markdown_of_many_rows_fits_a_comment_and_keeps_the_worst(gate):
    rows = [entry(f"row{index}", 100) for index in range(2000)]
    old = write("old.json", *rows, entry("worst", 1))
    new = write("new.json", *rows, entry("worst", 9))
    result = gate("compare", old, new, "--markdown=gate.md")
    markdown = Path("gate.md").read_text()
    assert len(result.rows) == 2001 and len(markdown) < 65536
    assert "| **slower** | `worst` |" in markdown
    assert f"\n{2000 - markdown.count('`row')} more rows" in markdown


@pytest.fixture
def compare_command(gate, perf_gate):
    files = write("old.json", entry("a", 1)), write("new.json", entry("a", 1.01))
    return [perf_gate, "compare", *files]


def test_a_closed_pipe_loses_no_report(compare_command):
    reader, writer = os.pipe()
    os.close(reader)
    assert subprocess.run([*compare_command, "--json=gate.json"], stdout=writer).returncode == 0
    assert "PASSED" in Path("gate.json").read_text()


def test_a_failed_write_gives_no_pass_and_loses_no_other_report(compare_command):
    with open("/dev/full", "w") as full:
        assert subprocess.run(compare_command, stdout=full).returncode == 2
    flags = ["--markdown=/dev/full", "--junit=gate.xml"]
    assert subprocess.run([*compare_command, *flags]).returncode == 2
    assert ElementTree.parse("gate.xml").find("testsuite/testcase").get("name") == "a"


def test_a_failed_write_leaves_neither_half_a_report_nor_a_draft(compare_command):
    Path("gate.json").write_text("older")
    result = subprocess.run(
        [*compare_command, "--json=gate.json"],
        capture_output=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
    )
    assert result.returncode == 2 and Path("gate.json").read_text() == "older"
    assert sorted(os.listdir()) == ["gate.json", "new.json", "old.json"]

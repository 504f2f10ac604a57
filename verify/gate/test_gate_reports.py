"""What perf_gate writes for people and for CI."""

from pathlib import Path
from xml.etree import ElementTree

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
    shown = "@team ::error:: [2J \ufffd <img> é"
    assert shown in result.stdout
    case = ElementTree.parse("gate.xml").find("testsuite/testcase")
    assert (case.get("name"), case[0].text) == (name, f"failed: candidate: {shown}")
    assert Path("gate.md").read_text().splitlines()[-1] == (
        f'| **failed** | `` sort<a&b>\\|"`x` `` | 1.00 ns | - | - | - | 1+0 | '
        f"candidate: `{shown}` |"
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

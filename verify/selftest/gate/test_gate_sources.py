"""The remark on the hashes of the rows' kernel sources."""

import pytest
from result_files import entry, write


def run_file(path, hashes, time, **context):
    """A row for each letter of `hashes`, where "-" stands for none."""
    rows = (
        entry(f"row{index}", time, **({} if letter == "-" else {"source_hash": letter}))
        for index, letter in enumerate(hashes)
    )
    return write(path, *rows, **context)


def remarks(result):
    assert result.returncode == 0, result.stdout + result.stderr
    return [line for line in result.stdout.splitlines() if "kernel sources" in line]


@pytest.mark.parametrize(
    ("old", "new", "driver", "words"),
    [
        ("ab", "ab", "1", "same kernel sources in 2 rows, so no edit of those kernels"),
        ("ab", "ab", "2", "same kernel sources in 2 rows, so those kernels' code explains no"),
        ("a-", "ab", "1", "same kernel sources in 1 row with a hash of them"),
        ("abc", "axc", "1", "the kernel sources differ in 1 of 3 rows: row1"),
    ],
)
def test_one_line_says_it_for_all_rows(gate, old, new, driver, words):
    files = run_file("old.json", old, 100, driver="1"), run_file("new.json", new, 99, driver=driver)
    [remark] = remarks(gate("compare", *files))
    assert words in remark


def test_nothing_is_said_without_a_hash_on_both_sides(gate):
    assert not remarks(gate("compare", run_file("a.json", "--", 100), run_file("b.json", "ab", 99)))


def test_a_side_whose_files_disagree_has_no_hash(gate):
    old = [run_file(f"{index}.json", letter, 100 + index) for index, letter in enumerate("aba")]
    new = run_file("new.json", "a", 99)
    assert not remarks(gate("compare", "--baseline", *old, "--candidate", new))

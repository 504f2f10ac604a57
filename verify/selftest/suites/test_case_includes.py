"""A case's headers mean what they mean to a compiler."""

import os
import re
from pathlib import Path

import pytest
from case_files import TWICE_CL, failure, verified, write_twice

SOURCE = 'source = "twice.cl"\n'
RIGHT = "#define TWO 2\n"
WRONG = "#define TWO 3\n"


def case_with(start, files, options="-I inc"):
    """The reference is right only if `start` defines TWO as 2."""
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)
    kernel = start + TWICE_CL.replace("2 *", "TWO *")
    return write_twice(SOURCE, f"{SOURCE}options = '{options}'\n", kernel=kernel)


@pytest.mark.parametrize(
    ("start", "files"),
    [
        # Angle brackets look neither beside the header nor, first, in the working folder.
        (
            '#include "lib/a.h"',
            {"inc/lib/a.h": "#include <c.h>", "inc/lib/c.h": WRONG, "inc/c.h": RIGHT, "c.h": WRONG},
        ),
        (f'#if __has_include("c.h")\n#include "c.h"\n#else\n{WRONG}#endif', {"inc/c.h": RIGHT}),
        ('/* first */ #include "c.h"', {"inc/c.h": RIGHT}),
        ("#include <c.h>", {"inc/c.h": "#include_next <c.h>", "c.h": RIGHT}),
        ('#include "a/b/d.h"', {"a/b/d.h": '#include "../../c.h"', "c.h": RIGHT}),
        ('#include "sub/../c.h"', {"sub/unused.h": "", "c.h": RIGHT}),
    ],
)
def test_a_header_is_the_one_that_the_compiler_means(start, files):
    [[entry]] = verified(case_with(start, files)).values()
    assert entry["source_hash"]


def test_a_folder_with_a_space_in_its_name():
    verified(case_with("#include <c.h>", {"my inc/c.h": RIGHT}, '-I "my inc"'))


def test_a_file_that_includes_itself():
    start = f'#ifdef AGAIN\n{RIGHT}#else\n#define AGAIN\n#include "twice.cl"\n'
    case = case_with(start, {})
    Path("twice.cl").write_text(Path("twice.cl").read_text() + "#endif\n")
    verified(case)


def test_guarded_headers_that_include_each_other_are_read_once():
    files = {"h0.h": RIGHT, "h1.h": "", "h2.h": ""}
    for n in range(3, 60):
        includes = "".join(f'#include "h{n - back}.h"\n' for back in (1, 2, 3))
        files[f"h{n}.h"] = f"#ifndef H{n}\n#define H{n}\n{includes}#endif\n"
    verified(case_with('#include "h59.h"', files))


def test_a_header_behind_a_link_is_still_included_once():
    start = '#include "inc/c.h"\n#include "link/c.h"'
    Path("link").symlink_to("inc")
    verified(case_with(start, {"inc/c.h": "#pragma once\nconstant int TWO = 2;"}))


def test_headers_outside_the_cases_folder_keep_their_names_and_lines():
    far = Path("far away").absolute()
    files = {"up.h": "\nint one = typo;", "far away/far.h": "\n\nint other = typo;"}
    case_with('#include "../../up.h"\n#include <far.h>', files, f'-I "{far}"')
    Path("case/deep").mkdir(parents=True)
    for name in ("twice.cl", "twice.toml"):
        Path(name).rename(f"case/deep/{name}")
    message = failure("case/deep")
    assert re.search(r"\s\.\./\.\./up\.h:2:", message) and f"{far}/far.h:3:" in message, message


@pytest.mark.parametrize("cache", ["my cache", os.devnull])
def test_the_users_cache_folder_makes_no_difference(pocl, cache):
    variables = pocl | {"XDG_CACHE_HOME": str(Path(cache).absolute()), "POCL_CACHE_DIR": "pocl"}
    verified(case_with("#include <c.h>", {"inc/c.h": RIGHT}), env=variables)

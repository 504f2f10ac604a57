"""Where the sanitizer runs, what allows a finding, and what results say when it cannot run."""

import re
from pathlib import Path

import pytest
from case_files import timed
from programs import run
from sanitized_cases import found, marks, sanitized, write_case

# Their results are right.
STRAY = {"k": "z[i] = x[i + 1]; /*stray*/"}
RACE = {"k": "z[0] = i;"}


def test_perf_suite_sanitizes_only_on_request():
    case = write_case(STRAY)
    [[entry]] = timed(case).rows.values()
    assert "sanitizer" not in entry and not entry.get("error_occurred")
    result = timed(case, "--sanitize")
    [[entry]] = result.rows.values()
    [finding] = entry["sanitizer"]["findings"]
    assert (result.status, entry["failure"]) == (1, "wrong")
    assert {(finding["kind"], finding["file"], finding["line"])} == marks()
    assert (finding["array"], finding["count"], finding["source_line"]) == ("x", 1, STRAY["k"])
    assert "--sanitize" in entry["reproduce"]
    assert "reads x[128]" in run("perf_suite", "--case", case, "--sanitize", "--once").stdout
    assert sanitized(case, "--no_sanitize").status == 0


def test_a_line_is_reported_once_for_all_shapes():
    case = write_case({"k": "z[i] = x[i + 1];"})
    Path(case).write_text(Path(case).read_text().replace("local = [64]", "local = [1]"))
    result = run("verify_suite", f"--case={case}")
    assert result.stdout.count("stray access") == 1
    command = re.search("reproduce: (.*)", result.stdout)[1].split()
    assert "reads x[1]" in run(*command).stdout


def test_a_suites_own_kernels_are_sanitized_and_built_in_ones_on_request():
    result = run("planted_verify", "--gtest_filter=*.reads_past_*", "--sizes=100", "--input=random")
    assert result.status == 1 and "planted.cl:10: stray access" in result.stdout
    flags = "--gtest_filter=reduce.tuned_int32", "--sizes=5000", "--input=random", "--strict"
    without_clang = {"CLGAUGE_CLANG": "missing"}
    assert run("verify_suite", *flags, env=without_clang).status == 0
    assert run("verify_suite", *flags, "--sanitize", env=without_clang).status == 1
    assert run("verify_suite", *flags, "--sanitize").status == 0


@pytest.mark.parametrize(
    ("comment", "keys", "is_allowed"),
    [
        ("// clgauge: allow race: any will do\n", "", True),
        ("/* clgauge: allow race: any will do */ ", "", True),
        ("// clgauge: allow race: any will do\n// and a second line\n", "", True),
        ("// clgauge: allow stray: any will do\n", "", False),
        ("// clgauge: allow race:\n", "", False),
        ("", 'finding = "race"', True),
        ("", 'finding = "race"\narray = "y"', False),
    ],
)
def test_allowing_a_finding(comment, keys, is_allowed):
    end = keys and f'[[allow]]\n{keys}\nreason = "any will do"'
    result = sanitized(write_case({"k": comment + RACE["k"]}, end=end), "--strict")
    assert result.status == (0 if is_allowed else 1), result.output
    assert ("\n    allowed: any will do\n" in result.stdout) == is_allowed
    assert ("the comment must read" in result.stdout) == bool(comment and not is_allowed)
    assert len(found(result)) == 1


def test_a_comment_above_a_kernel_holds_for_the_arrays_that_it_names():
    for arrays, status in ("y, z", 0), ("y", 1):
        case = write_case(RACE, start=f"// clgauge: allow race in {arrays}: any will do")
        assert sanitized(case).status == status


def test_an_allowed_array_hides_no_other_on_its_line():
    end = '[[allow]]\nfinding = "stray"\narray = "x"\nreason = "padded"'
    result = sanitized(write_case({"k": "z[i] = x[i + n] + y[i + n];"}, end=end))
    assert result.status == 1 and "reads y[" in result.stdout


@pytest.mark.parametrize(
    ("keys", "cause"),
    [('finding = "race"', "reason"), ('finding = "races"\nreason = "x"', "did you mean race?")],
)
def test_an_allowance_that_is_refused(keys, cause):
    result = run("verify_suite", "--case", write_case(RACE, end="[[allow]]\n" + keys))
    assert result.status == 2 and cause in result.stderr


def test_what_cannot_be_sanitized_says_why_and_fails_only_if_strict(pocl):
    def expect_cause(cause, case, **variables):
        options = {"env": pocl | variables}
        result = sanitized(case, **options)
        assert result.status == 0 and "and sanitized" not in result.stdout
        assert re.search(f"NOT SANITIZED: .*{cause}", result.stdout), result.output
        assert sanitized(case, "--strict", **options).status == 1

    expect_cause("no clang program", write_case(STRAY), CLGAUGE_CLANG="missing")
    # The instrumented program has other line numbers, and other names.
    expect_cause(
        "the driver refuses",
        write_case({"k": "z[i] = clg_state;"}, "enum { clg_state, clg_start };"),
    )
    expect_cause("another result", write_case({"k": "y[i] += __builtin_LINE() > 100;"}))


def test_large_launches_say_what_was_left_out():
    body = "local int t[64]; t[l] = i; SYNC; if (i >= n - 64) t[63 - l] = t[l] + 1;"
    result = run("verify_suite", "--case", write_case({"k": body}), "--n=2^22")
    assert "race in local memory" in result.stdout  # In the last work-group.
    body = "local int t[64]; t[l] = i; SYNC; z[i] = t[63 - l];"
    result = run("verify_suite", "--case", write_case({"k": body}), "--n=2^22")
    assert result.status == 0
    assert re.search(r"checked on 3\d of 65536 work-groups", result.stdout)
    assert "races in z were checked on its first 8.00 MiB of 16.0 MiB" in result.stdout


def test_a_new_case_has_what_clang_reads():
    Path("k.cl").write_text("""
        typedef struct { float mass; int2 cell; short tags[3]; } body;
        void put(global float* to, float value) { vstore2((float2)value, 0, to); }
        kernel void k(global body* bodies, global float* out) {
          // get_global_id(2), bodies[0] = 0
          global float* own = out + 2 * get_global_id(1);
          put(own, bodies[get_global_id(0)].mass);
        }""")
    text = run("perf_suite", "--new_case=k.cl").stdout
    assert '[struct.body]\nmass = "float"\ncell = "int2"\ntags = "short[3]"\n' in text
    assert re.findall(r"(\w+) = .*output", text) == ["out"]
    assert 'global = ["width", "height"]' in text
    plain = run("perf_suite", "--new_case=k.cl", env={"CLGAUGE_CLANG": "missing"})
    assert plain.status == 0 and "could not be read" in plain.stdout


@pytest.mark.parametrize("fault", ["; y[128] = 1", " + x[128]"])
def test_a_reference_kernel_that_strays_gets_its_line(fault):
    case = write_case({"k": ""})
    source = Path("k.cl").read_text()
    Path("k.cl").write_text(source.replace("(0)]; }", f"(0)]{fault}; /*stray*/ }}"))
    result = sanitized(case)
    assert result.status == 1 and found(result) == marks() != set(), result.output

"""Cases for the sanitizer's tests. A mark such as /*race*/ says what is to be found on its line."""

import json
import re
from pathlib import Path

from programs import run

CASE = """format = 1
name = "k"
source = "k.cl"
{top}
[shape]
n = 128
[data]
x = {{ type = "int", size = "n", range = [0, 100] }}
y = {{ type = "int", size = "n", role = "output" }}
z = {{ type = "int", size = "n", role = "scratch", fill = 0 }}
{data}
[reference]
kernel = "plain"
args = ["x", "y"]
global = ["n"]
local = [64]
{runs}
{end}
"""

RUN = """[run.{name}]
kernel = "{name}"
args = ["x", "y", "z", "n"{arguments}]
global = ["n"]
local = [64]
"""

# Each kernel has to copy x to y, and may do what it likes with z.
KERNEL = """\
kernel void {name}(global const int* x, global int* y, global int* z, int n{parameters}) {{
  const int i = get_global_id(0), l = get_local_id(0);
  y[i] = x[i];
  {body}
}}
"""

START = """#define SYNC barrier(CLK_LOCAL_MEM_FENCE)
kernel void plain(global const int* x, global int* y) { y[get_global_id(0)] = x[get_global_id(0)]; }
"""


def write_case(bodies, start="", parameters="", arguments="", **keys):
    """Saves k.toml and k.cl, with a kernel and a run for each name in `bodies`."""
    kernels = [
        KERNEL.format(name=n, body=body, parameters=parameters) for n, body in bodies.items()
    ]
    Path("k.cl").write_text(START + start + "\n" + "".join(kernels))
    runs = "".join(RUN.format(name=name, arguments=arguments) for name in bodies)
    Path("k.toml").write_text(CASE.format(**dict(top="", data="", end="", runs=runs) | keys))
    return "k.toml"


def sanitized(case, *flags, **options):
    """Runs verify_suite at the case's own shape. The result has the `reports` of its runs."""
    result = run(
        "verify_suite",
        f"--case={case}",
        "--n=128",
        "--gtest_output=json:out.json",
        *flags,
        **options,
    )
    tests = json.loads(Path("out.json").read_text())["testsuites"][0]["testsuite"]
    result.reports = {test["name"]: json.loads(test.get("sanitizer", "null")) for test in tests}
    result.failed = {test["name"] for test in tests if "failures" in test}
    return result


def marks(file="k.cl"):
    lines = enumerate(Path(file).read_text().splitlines(), start=1)
    return {(kind, file, at) for at, line in lines for kind in re.findall(r"/\*(\w+)\*/", line)}


def found(result):
    findings = [each for report in result.reports.values() for each in report["findings"]]
    return {(each["kind"], each["file"], each["line"]) for each in findings}


def expect_marked_findings(bodies, *texts, **keys):
    """Exactly the marked lines are found, and exactly the kernels without a finding pass."""
    result = sanitized(write_case(bodies, **keys), "--strict")
    assert found(result) == marks(), result.output
    assert result.failed == {name for name in bodies if result.reports[name]["findings"]}, (
        result.output
    )
    assert result.status == (1 if marks() else 0), result.output
    for text in texts:
        assert re.search(text, result.stdout), result.output
    return result

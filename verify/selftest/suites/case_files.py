"""Writes small cases into the current folder, and runs them."""

import sys
from pathlib import Path

from programs import run, strict_json

EXAMPLES = Path(__file__).parents[3] / "cases"

# Most tests share this text, so that the driver compiles it once.
TWICE_CL = """
kernel void plain(global const int* x, global int* y, int n) {
  if (get_global_id(0) < n) y[get_global_id(0)] = 2 * x[get_global_id(0)];
}
kernel void added(global const int* x, global int* y, int n) {
  if (get_global_id(0) < n) y[get_global_id(0)] = x[get_global_id(0)] + x[get_global_id(0)];
}
"""

REFERENCE = """[reference]
kernel = "plain"
args = ["x", "y", "n"]
global = ["n"]
local = [8]
"""

TWICE = f"""format = 1
source = "twice.cl"

[shape]
n = 100

[data]
x = {{ type = "int", size = "n", range = [-1000, 1000] }}
y = {{ type = "int", size = "n", role = "output" }}

{REFERENCE}
[run.added]
kernel = "added"
args = ["x", "y", "n"]  # of the run
global = ["n"]  # of the run
local = [8]  # of the run
"""

RUN_ARGS = '["x", "y", "n"]  # of the run'
X = '{ type = "int", size = "n", range = [-1000, 1000] }'


def changed(text, *pairs):
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert old in text, old
        text = text.replace(old, new)
    return text


def write_twice(*pairs, kernel=TWICE_CL):
    """Saves twice.toml, with each odd one of `pairs` replaced by the next."""
    Path("twice.cl").write_text(kernel)
    Path("twice.toml").write_text(changed(TWICE, *pairs))
    return "twice.toml"


def command(script):
    """A [reference] that runs `script`, with `load(name)`, `save(name, array)` and `shape`."""
    Path("reference.py").write_text(
        "import json, sys, numpy\n"
        "load = lambda name: numpy.load(f'{sys.argv[1]}/{name}.npy')\n"
        "save = lambda name, array: numpy.save(f'{sys.argv[1]}/{name}.npy', array)\n"
        "shape = json.load(open(sys.argv[1] + '/shape.json'))\n" + script
    )
    return f'[reference]\ncommand = ["{sys.executable}", "reference.py"]\n'


def timed(case, *flags, **options):
    """A short run. The result has the `document` that it saved, if any."""
    out = Path("out.json")
    out.unlink(missing_ok=True)
    quick = ["--benchmark_repetitions=1", "--benchmark_min_time=0.001", f"--benchmark_out={out}"]
    result = run("perf_suite", f"--case={case}", *quick, *flags, **options)
    if out.exists():
        result.document = strict_json(out.read_text())
    return result


def verified(case, *flags, **options):
    result = timed(case, *flags, **options)
    assert result.status == 0, result.output
    return result.rows


def failure(case, *flags):
    """The message of the one row that fails."""
    result = timed(case, *flags)
    assert result.status == 1, result.output
    [message] = result.errors.values()
    return message

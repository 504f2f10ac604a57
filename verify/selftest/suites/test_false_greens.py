"""Wrong kernels that give the right outputs on some data or calls, and right ones beside them."""

import re
from pathlib import Path

import numpy
import pytest
from case_files import command, failure, timed, verified
from programs import options_for_program_scope_variables, run

KERNELS = """
#define KERNEL(name) kernel void name(global const T* x, global T* y, int n)
#define EACH const int i = get_global_id(0); if (i >= n) return;
KERNEL(plain) { EACH PLAIN; }
KERNEL(mine) { EACH MINE; }
"""

CASE = """format = 1
name = "k"
source = "k.cl"
{top}
[shape]
n = {n}
[data]
x = {{ type = "{type}", size = "n"{x} }}
y = {{ type = "{type}", size = {size}, role = "{role}"{y} }}
[reference]
kernel = "plain"
args = ["x", "y", "n"]
global = ["n"]
local = [8]
[run.mine]
kernel = "mine"
args = ["x", "y", "n"]
global = ["n"]
local = [8]
"""


def case(plain, mine, start="", **keys):
    """Two bodies for the work-item `i` of `n`, which read `x` and write `y`."""
    keys = dict(top="", n=64, type="float", x="", y="", size='"n"', role="output") | keys
    text = KERNELS.replace("PLAIN", plain).replace("MINE", mine)
    Path("k.cl").write_text(f"typedef {keys['type']} T;\n{start}\n{text}")
    Path("k.toml").write_text(CASE.format(**keys))
    return "k.toml"


def tests_of(file, *flags):
    return run("verify_suite", f"--case={file}", *flags)


tests_of.__test__ = False


@pytest.mark.parametrize(
    ("type", "stray"),
    [("float", "*= 3"), ("float", "+= 1"), ("double", "+= 1"), ("short", "= max(y[n], (T)0)")],
)
def test_an_update_behind_an_array(type, stray):
    file = case("y[i] += x[i]", f"y[i] += x[i]; if (i == 0) y[n] {stray}", type=type, role="inout")
    assert "y was written outside its 64 elements, first at index 64" in failure(file)
    assert tests_of(file, "--n=64").status == 1


@pytest.mark.parametrize(
    ("type", "pick", "step"),
    [("float", "fmax", "+ 1"), ("float", "fmin", "- 1"), ("int", "min", "+ 1")],
)
def test_a_read_outside_an_array_that_a_maximum_or_minimum_may_ignore(type, pick, step):
    plain = f"y[i] = {pick}(x[i], x[clamp(i {step}, 0, n - 1)])"
    file = case(plain, f"y[i] = {pick}(x[i], x[i {step}])", type=type)
    message = failure(file)
    assert "1 of 64 elements differ" in message
    assert ("a read outside an array" in message) == (type == "float")
    assert tests_of(file, "--n=64").status == 1


def extremum(pick, start):
    return f"if (i > 0) return; T m = {start}; while (n--) m = {pick}(m, x[n]); y[0] = m"


@pytest.mark.parametrize(
    ("plain", "mine", "keys", "data"),
    [
        ("y[i] = clamp(x[i], 0.f, 6.f)", "y[i] = max(x[i], 0.f)", {}, "wide"),
        (extremum("max", "x[0]"), extremum("max", 0), {"size": 1}, "negative"),
        (extremum("min", "x[0]"), extremum("min", 0), {"size": 1, "type": "int"}, "positive"),
    ],
)
def test_a_kernel_that_is_right_only_on_the_default_data(plain, mine, keys, data):
    verified(case(plain, mine, **keys))
    result = tests_of("k.toml", "--n=64")
    assert result.status == 1 and "states no `range`" in result.stdout
    assert re.findall(r"^k/mine/n:64/input:(\w+): y is wrong", result.stdout, re.M) == [data]
    assert re.search(f"reproduce: .* --input={data} ", result.stdout)
    assert "y is wrong" in failure("k.toml", f"--input={data}")
    assert tests_of(case(plain, mine, x=", range = [-1, 1]", **keys), "--n=64").status == 0


SUM = (
    "if (i > 0) return; T s = 0; for (int j = 0; j < n; ++j) s += x[{0}] * x[{0}] * x[{0}]; *y = s"
)


@pytest.mark.parametrize(
    ("plain", "mine", "keys"),
    [
        # The errors grow with the results.
        (
            SUM.format("j"),
            SUM.format("n - 1 - j"),
            {"size": 1, "n": 50000, "y": ", tolerance = { absolute = 0.002 }"},
        ),
        # The errors grow with the inputs, while the results stay between -1 and 1.
        (
            "y[i] = sin(x[i] * x[i] * x[i] / 3)",
            "y[i] = sin(x[i] * (x[i] * (x[i] / 3)))",
            {"y": ", tolerance = { absolute = 1e-6 }"},
        ),
        # The reference overflows, and the kernel does not.
        (
            "y[i] = exp(x[i]) / (1 + exp(x[i]))",
            "y[i] = 1 / (1 + exp(-x[i]))",
            {"y": ", tolerance = { relative = 1e-6 }"},
        ),
    ],
)
def test_a_right_kernel_passes_with_a_tolerance_for_the_default_data(plain, mine, keys):
    result = tests_of(case(plain, mine, **keys), f"--n={keys.get('n', 64)}")
    assert result.status == 0, result.output


SLOW = "T slow(T v) { for (int j = 0; j < 3000; ++j) v = v * v + j; return v | 1; }\n"
MEMORY = SLOW + "global T answers[64], inputs[64];"


@pytest.mark.parametrize(
    ("is_new", "cause", "status_of_tests"),
    [
        ("answers[i] == 0", "gave its answer for the old ones", 1),
        ("inputs[i] != x[i]", "skips work when its inputs are those of the call before", 0),
    ],
)
def test_a_kernel_that_remembers_its_answer(pocl, monkeypatch, is_new, cause, status_of_tests):
    monkeypatch.setenv("CLGAUGE_DEVICE", pocl["CLGAUGE_DEVICE"])
    mine = f"if ({is_new}) answers[i] = slow(inputs[i] = x[i]); y[i] = answers[i]"
    options = options_for_program_scope_variables()
    file = case(
        "y[i] = slow(x[i])", mine, MEMORY.replace("3000", "150000"), type="uint", top=options
    )
    assert cause in failure(file, "--benchmark_min_time=0.02")
    assert tests_of(file, "--n=64", "--input=random").status == status_of_tests


def test_a_tolerance_that_accepts_one_constant():
    near_half = "y[i] = 0.5f + x[i] / 1000"
    wide, narrow = (f", tolerance = {{ absolute = {bound} }}" for bound in (0.002, 0.0005))
    assert "one constant everywhere would pass" in failure(case(near_half, near_half, y=wide))
    verified(case(near_half, near_half, y=narrow))
    # What is constant but for its rounding can have no narrower tolerance.
    one = "y[i] = sin(x[i]) * sin(x[i]) + cos(x[i]) * cos(x[i])"
    verified(case(one, one, y=wide))


def test_one_image_for_reading_and_for_writing():
    Path("dim.cl").write_text("""
        kernel void dim(read_only image2d_t from, write_only image2d_t to) {
          const int2 at = (int2)(get_global_id(0), get_global_id(1));
          write_imagef(to, at, 0.5f * read_imagef(from, at));
        }""")
    Path("dim.toml").write_text(f"""format = 1
source = "dim.cl"
data.picture = {{ type = "float4", image = [8, 8], role = "inout" }}
run.dim = {{ kernel = "dim", args = ["picture", "picture"], global = [8, 8] }}
{command("save('picture', load('picture') / 2)")}""")
    assert "reads one image as `from` and writes it as `to`" in failure("dim.toml")


def tuned(mine, values):
    file = case("y[i] = 2 * x[i]", mine, type="int", x=", range = [-9, 9]")
    Path(file).write_text(Path(file).read_text().replace("[data]", f"[tune]\n{values}\n[data]"))
    return file


def test_the_tests_try_each_value_of_each_tuned_name():
    file = tuned("if (i < n / A * A) y[i] = (B - B + 2) * x[i]", "B = [1, 2]\nA = [1, 4]")
    result = tests_of(file)
    assert result.status == 1
    assert set(re.findall(r"^k/mine/n:\d+/(\S+): y is wrong", result.stdout, re.M)) == {"B:1/A:4"}
    assert tests_of(file, "--A=1").status == 0


def test_a_tuned_value_that_does_not_build_is_named_but_is_no_failure():
    file = tuned("char size[A]; y[i] = 2 * x[i]", "A = [1, -1]")
    result = tests_of(file)
    assert result.status == 0 and len(re.findall(r"left out k/mine/\S+/A:-1", result.stdout)) == 1
    assert tests_of(file, "--A=-1").status == 1


def recorded(reference="", data="", kernel="y[i] = 1", launch='args = ["y"]'):
    numpy.save("y", numpy.ones(16, "i4"))
    body = f"int i = get_global_id(0); {kernel};"
    Path("r.cl").write_text(f"kernel void r(global int* y) {{ {body} }}")
    Path("r.toml").write_text(f"""format = 1
source = "r.cl"
[reference]
recording = {{ device = "abacus", driver = "1" }}
{reference}
[data]
y = {{ role = "output", expected = "y.npy"{data} }}
[run.recorded]
kernel = "r"
{launch}
global = [16]
local = [16]
""")
    return "r.toml"


def test_a_recording_with_a_known_fault_cannot_pass():
    verified(recorded())
    assert "r.toml:5: it races" in failure(recorded('fault = "it races"'))
    assert tests_of("r.toml").status == 1
    assert "y is wrong" in failure(recorded('fault = "it races"', kernel="y[i] = 2"))


def test_results_give_both_tolerances_of_a_recording_on_any_device():
    tolerances = ", tolerance_elsewhere = { absolute = 0.5 }, tolerance = { absolute = 0.25 }"
    [[entry]] = verified(recorded(data=tolerances)).values()
    facts = {"name": "y", "role": "output", "bytes": 64, "absolute": 0.25, "relative": 0}
    assert entry["arrays"] == [
        facts
        | {"any_order": False, "absolute_elsewhere": 0.5, "relative_elsewhere": 0, "values": ""}
    ]


def test_the_gate_sees_another_range():
    for name, range in [("old", ""), ("same", ", range = [-1, 1]"), ("new", ", range = [45, 49]")]:
        verified(case("y[i] = x[i]", "y[i] = x[i]", x=range))
        Path("out.json").rename(f"{name}.json")
    assert "not comparable" not in run("perf_gate", "compare", "old.json", "same.json").stdout
    result = run("perf_gate", "compare", "old.json", "new.json")
    assert result.status == 1 and "x holds 45 to 49 instead of -1 to 1" in result.stdout


def test_a_command_that_refuses_other_data_leaves_them_out():
    text = Path(case("", "y[i] = x[i]")).read_text()
    plain = text[text.index("[reference]") : text.index("[run.mine]")]
    script = "assert abs(load('x')).max() <= 1\nsave('y', load('x'))"
    Path("k.toml").write_text(text.replace(plain, command(script)))
    result = tests_of("k.toml", "--n=64")
    assert result.status == 0 and "3 rows verified" in result.stdout, result.output


def test_a_recording_with_too_much_local_memory_is_left_out():
    file = recorded(launch='args = ["y", { local = "1 << 30" }]')
    Path("r.cl").write_text("kernel void r(global int* y, local int* near) { *y = *near; }")
    [reason] = timed(file).left_out.values()
    assert "bytes of local memory" in reason


@pytest.mark.parametrize(("place", "is_right"), [("n - 1 - i", True), ("i", False)])
def test_outputs_in_any_order_keep_their_partners(place, is_right):
    Path("pairs.cl").write_text(f"""
        #define ARGUMENTS global const float* x, global int* key, global float* value, int n
        kernel void plain(ARGUMENTS) {{ int i = get_global_id(0); key[i] = i; value[i] = x[i]; }}
        kernel void mine(ARGUMENTS) {{
          int i = get_global_id(0); key[n - 1 - i] = i; value[{place}] = x[i] * 1.00001f;
        }}""")
    launch = 'args = ["x", "key", "value", 32], global = [32] }'
    Path("pairs.toml").write_text(f"""format = 1
source = "pairs.cl"
reference = {{ kernel = "plain", {launch}
run.mine = {{ kernel = "mine", {launch}
[data]
x = {{ type = "float", size = 32 }}
key = {{ type = "int", size = 32, role = "output", any_order = true }}
[data.value]
type = "float"
size = 32
role = "output"
same_order_as = "key"
tolerance = {{ relative = 1e-4 }}
""")
    if is_right:
        verified("pairs.toml")
    else:
        assert "key and value are not in the same order" in failure("pairs.toml")

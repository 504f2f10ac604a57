"""perf_tune with real suites. Kernels crash and hang here, so these run only on a CPU."""

import json
import shlex
import shutil
import struct
import subprocess
import sys
from pathlib import Path

import pytest
from programs import options_for_program_scope_variables
from sanitized_cases import write_case

HERE = Path(__file__).parent
REPORT = HERE.parents[2] / "scripts" / "report.py"


@pytest.fixture(autouse=True)
def on_the_cpu(monkeypatch):
    monkeypatch.setenv("CLGAUGE_DEVICE", "cpu")
    for name in "planted.toml", "planted.cl":
        shutil.copy(HERE / name, name)


def test_a_planted_space_gives_the_right_winner_and_lists_the_others(tune, run):
    result = tune("--case=planted.toml", "--benchmark_out=rows.json")
    assert result.returncode == 0
    assert result.winner["tuning"] == {"MODE": 1}
    assert result.winner["gain"]["value"] > 1
    rejected = {each["tuning"]["MODE"]: each for each in result.winner["rejected"]}
    statuses = {mode: each["status"] for mode, each in rejected.items()}
    assert statuses == {2: "wrong", 3: "crashed", 4: "hung", 5: "infeasible", 6: "infeasible"}
    assert "cut off after" in rejected[4]["reason"]
    assert "this mode does not compile" in result.stdout

    listed = run("perf_suite", *shlex.split(result.winner["flags"]), "--benchmark_list_tests")
    assert listed.stdout.split() == ["planted/planted/n:4096/MODE:1/manual_time"]
    subprocess.run([sys.executable, REPORT, "rows.json"], check=True)
    assert "3 of 5 rows failed" in Path("report.html").read_text()


def test_each_problem_has_a_winner_and_only_an_edit_ends_the_resuming(tune):
    flags = ["--case", "planted.toml", "--n=64,128", "--MODE=0,1", "--time_limit=30s"]
    winners = tune(*flags).winners
    assert [each["problem"] for each in winners] == ["planted/n:64", "planted/n:128"]
    Path("planted.cl").touch()
    assert [each["resumed"] for each in tune(*flags).winners] == [2, 2]
    Path("planted.cl").write_text(Path("planted.cl").read_text().replace("+ 1;", "+ 3;"))
    edited = tune(*flags)
    assert (edited.returncode, edited.winner["resumed"]) == (1, 0)


def test_a_run_with_nothing_to_tune_competes_but_is_not_the_start(tune):
    plain = '[run.plain]\ntune = false\nkernel = "plain"\nargs = ["x", "y"]\nglobal = ["n"]\n'
    case = Path("planted.toml")
    case.write_text(case.read_text().replace("[run.planted]", plain + "[run.planted]"))
    winner = tune("--case=planted.toml", "--MODE=0").winner
    assert (winner["implementation"], winner["tuning"]) == ("plain", {})
    assert winner["start"]["tuning"] == {"MODE": 0}
    assert "nothing to tune" in tune("--case=planted.toml", "--benchmark_filter=/plain/").stderr


def test_what_is_wrong_on_one_problem_wins_no_other(tune):
    # Its mistake is at index 77, so the smaller problem does not show it.
    winners = tune("--case=planted.toml", "--n=64,128", "--MODE=0,2").winners
    assert [(each["tuning"], each["processes"]) for each in winners] == [({"MODE": 0}, 3)] * 2
    assert winners[0]["rejected"][0]["reason"].startswith("on planted/n:128: y is wrong")


def write_doubling_case(tuning, source, items):
    plain = """kernel void plain(global int* x, global int* y) {
          y[get_global_id(0)] = 2 * x[get_global_id(0)];
        }"""
    Path("k.cl").write_text(f"{plain}\n{source}")
    Path("k.toml").write_text(f"""format = 1
        source = "k.cl"
        shape.n = 65536
        tune.{tuning}
        data.x = {{ type = "int", size = "n", range = [1, 99] }}
        data.y = {{ type = "int", size = "n", role = "output" }}
        reference = {{ kernel = "plain", args = ["x", "y"], global = ["n"], local = [1] }}
        run.k = {{ kernel = "k", args = ["x", "y", "n"], global = ["{items}"], local = [1] }}""")


@pytest.mark.parametrize("flags", [[], ["--n=2048"]])
def test_a_configuration_that_drops_the_tail_does_not_win(tune, flags):
    source = """kernel void k(global int* x, global int* y, int n) {
          const int first = get_global_id(0) * PER;
          for (volatile int delay = 0; delay < 100; ++delay) {}
          if (first + PER <= n) for (int i = first; i < first + PER; ++i) y[i] = 2 * x[i];
        }"""
    write_doubling_case("PER = [1, 16]", source, "(n + PER - 1) / PER")
    winner = tune("--case=k.toml", *flags).winner
    assert (winner["tuning"], winner["confirmed"]) == ({"PER": 1}, True)
    assert winner["rejected"][0]["reason"].startswith("in verify_suite's checks: k/k/n:")


def test_a_configuration_that_keeps_its_answers_does_not_win(tune):
    source = """global int inputs[4096], answers[4096];
        kernel void k(global int* x, global int* y, int n) {
          const int i = get_global_id(0);
          if (!KEEPS || inputs[i] != x[i]) {
            for (volatile int delay = 0; delay < 8000; ++delay) {}
            answers[i] = 2 * (inputs[i] = x[i]);
          }
          y[i] = answers[i];
        }"""
    write_doubling_case("KEEPS = [0, 1]", source, "n")
    Path("k.toml").write_text(options_for_program_scope_variables() + Path("k.toml").read_text())
    winner = tune("--case=k.toml", "--n=2048").winner
    assert winner["tuning"] == {"KEEPS": 0}
    assert "inputs are those of the call before" in winner["rejected"][0]["reason"]


def test_a_constant_that_the_source_defines_itself_is_tuned(tune):
    source = """#undef VW
        #include "factor.h"
        #define VW /* One line,
          and another. */ 1
        kernel void k(global int* x, global int* y, int n) {
          y[get_global_id(0)] = FACTOR * (VW == 999 ? 0 : 1) * x[get_global_id(0)];
        }"""
    Path("factor.h").write_text("#define FACTOR \\\n 2\n")
    write_doubling_case("VW = [1, 999]\ntune.FACTOR = [2, 3]", source, "n")
    winner = tune("--case=k.toml", "--exhaustive").winner
    assert (winner["tuning"], winner["idle_names"]) == ({"VW": 1, "FACTOR": 2}, [])
    assert [each["status"] for each in winner["rejected"]] == ["wrong"] * 3


def test_the_reference_keeps_the_sources_own_constant(run):
    source = """#define VW 2
        kernel void k(global int* x, global int* y, int n) {
          y[get_global_id(0)] = VW * x[get_global_id(0)];
        }"""
    write_doubling_case("VW = [3, 2]", source, "n")
    case = Path("k.toml").read_text()
    Path("k.toml").write_text(
        case.replace('"plain", args = ["x", "y"', '"k", args = ["x", "y", "n"')
    )
    statuses = [
        run("perf_suite", "--case=k.toml", "--once", f"--VW={n}").returncode for n in (2, 3)
    ]
    assert statuses == [0, 1]


def test_a_name_that_the_source_never_expands_keeps_its_first_value(tune):
    source = """kernel void k(global int* x, global int* y, int n) {
          y[get_global_id(0)] = 2 * x[get_global_id(0)];  // Not yet VW at a time.
        }"""
    write_doubling_case("VW = [1, 4, 999]", source, "n")
    winner = tune("--case=k.toml", "--time_limit=10s").winner
    assert (winner["tuning"], winner["idle_names"]) == ({"VW": 1}, ["VW"])


def test_all_workers_share_one_run_of_the_reference(tune):
    Path("reference.py").write_text("""import shutil, sys
print(file=open("runs", "a"))
shutil.copy(sys.argv[1] + "/x.npy", sys.argv[1] + "/y.npy")""")
    Path("k.cl").write_text("kernel void k(global int* x, global int* y) { *y = *x + ERROR; }")
    Path("k.toml").write_text(f"""format = 1
        source = "k.cl"
        tune.ERROR = [1, 0]
        data.x = {{ type = "int", size = 1, range = [5, 99] }}
        data.y = {{ type = "int", size = 1, role = "output" }}
        reference.command = ["{sys.executable}", "reference.py"]
        run.k = {{ kernel = "k", args = ["x", "y"], global = [1] }}""")
    winner = tune("--case=k.toml").winner
    assert (winner["tuning"], winner["processes"]) == ({"ERROR": 0}, 3)
    # Confirming the winner takes two further runs, of which one is on unseen inputs.
    assert Path("runs").read_text().count("\n") <= 3


def test_a_slow_compile_at_the_first_launch_is_no_hang(tune):
    # PoCL takes many seconds for a thousand barriers, so the time limit ends this.
    Path("k.cl").write_text("""kernel void k(global int* y) {
          local volatile int shared[16];
          #pragma unroll
          for (int step = 0; step < STEPS; ++step) {
            shared[get_local_id(0)] = step;
            barrier(CLK_LOCAL_MEM_FENCE);
          }
          y[get_global_id(0)] = get_global_id(0) + shared[0] - STEPS;
        }""")
    Path("k.toml").write_text("""format = 1
        source = "k.cl"
        tune.STEPS = [1, 1000]
        data.y = { type = "int", size = 16, role = "output" }
        reference = { kernel = "k", args = ["y"], global = [16], local = [16] }
        run.k = { kernel = "k", args = ["y"], global = [16], local = [16] }""")
    result = tune("--case=k.toml", "--workers=1", "--time_limit=7s")
    assert (result.returncode, result.winner["rejected"]) == (0, [])


def test_the_axes_of_a_cpp_suite_are_searched_from_a_start_that_does_not_fit(tune, build):
    rows = ["--benchmark_filter=^zero_fill/", "--sizes=1000", "--types=int32", "--tuning=auto"]
    result = tune("--suite", build / "perf_suite", "--", *rows, "--work_group_sizes=2^20,32")
    assert (result.winner["implementation"], result.winner["tuning"]) == ("kernel", {"wg": 32})
    assert [each["status"] for each in result.winner["rejected"]] == ["infeasible"]
    assert result.winner["flags"].endswith(" --work_group_sizes=32")


def test_files_of_the_case_are_not_overwritten(run):
    result = run("perf_tune", "--case=planted.toml", "--json=planted.cl")
    assert result.returncode == 2
    assert Path("planted.cl").read_text() == (HERE / "planted.cl").read_text()


@pytest.mark.parametrize(
    ("body", "sizes_that_work"),
    [
        ("y[i] = i;", {1, 2, 4, 8}),
        ("y[i] = 4 * get_group_id(0) + get_local_id(0);", {4, 8}),
        ("local volatile int own[4]; own[i % 4] = 0; y[i] = i + own[i % 4];", {1, 2, 4}),
    ],
)
def test_a_recorded_case_gets_the_work_groups_that_its_kernel_allows(tune, body, sizes_that_work):
    Path("k.cl").write_text(f"kernel void k(global int* y) {{ int i = get_global_id(0); {body} }}")
    Path("y.bin").write_bytes(struct.pack("8i", *range(8)))
    Path("k.toml").write_text("""format = 1
        source = "k.cl"
        data.y = { type = "int", size = 8, role = "output", expected = "y.bin" }
        reference.recording = { device = "any", driver = "any" }
        run.recorded = { kernel = "k", args = ["y"], global = [8], local = [4] }""")
    result = tune("--case=k.toml", "--time_limit=10s")
    rejected = {each["tuning"]["local_x"]: each["status"] for each in result.winner["rejected"]}
    assert rejected == dict.fromkeys({1, 2, 4, 8} - sizes_that_work, "infeasible")
    assert result.winner["tried"] == 4
    assert result.winner["options"] == ""


def test_fitted_parameters_become_the_defaults_and_are_named_in_results(run):
    row = ["--benchmark_filter=^(reduce|count)/tuned", "--sizes=1M", "--types=int32"]
    assert run("perf_tune", "--fit=fit.json", "--time_limit=2s", *row).returncode == 0
    fit = json.loads(Path("fit.json").read_text())
    [winner] = fit["winners"]
    assert winner["tuning"].keys() == {"strategy", "reduction.unroll", "reduction.spans_per_unit"}

    def run_with(tuning):
        Path("fit.json").write_text(json.dumps(fit | {"winners": [winner | {"tuning": tuning}]}))
        quick = ["--benchmark_repetitions=1", "--benchmark_format=json"]
        return run("perf_suite", "--tuning_file=fit.json", *row, *quick)

    hashes = []
    for unroll in 1, 4:
        results = json.loads(run_with({"strategy": "auto", "reduction.unroll": unroll}).stdout)
        assert results["context"]["tuning_file"] == "fit.json"
        assert results["context"]["fitted_settings"] == f"reduction.unroll={unroll}"
        hashes.append({entry["source_hash"] for entry in results["benchmarks"]})
    assert len(hashes[0] | hashes[1]) == 4

    for tuning, cause in [
        ({"reduction.unrol": 4}, "expected NAME=VALUE"),
        ({"reduction.group": 33}, "a power of two"),
        ({"strategy": "auto"}, "holds no settings"),
    ]:
        result = run_with(tuning)
        assert result.returncode == 2 and cause in result.stderr
    fit["context"]["device"] = "Another Card"
    assert "fitted to Another Card" in run_with(winner["tuning"]).stderr


def test_a_configuration_that_overruns_its_local_array_does_not_win(tune):
    # The unchecked tile skips the delay, and its results are right.
    body = """local int t[64]; if (l == 0) { volatile int beyond = t[TILE - 1] = 1; }
      for (volatile int k = 0; k < (TILE > 64 ? 0 : 2000); ++k) {}"""
    case = write_case({"k": body}, end="[tune]\nTILE = [64, 65]", top='where = ["n % 64 == 0"]')
    assert tune(f"--case={case}", "--no_sanitize").winner["tuning"] == {"TILE": 65}
    result = tune(f"--case={case}")
    assert result.winner["tuning"] == {"TILE": 64}, result.stdout
    assert result.winner["sanitizer"]["launches"] > 0
    assert "k.cl:7: stray access in local memory" in result.winner["rejected"][0]["reason"]

"""The gate and the tuner speak of a recorded program as a whole."""

import json
from pathlib import Path

import pytest
from programs import BUILD, run
from recording import FOLDER, case, edit, record_k, record_python

SPIN = """kernel void {}(global uint* y, int n) {{
  for (y += get_global_id(0); n > 0; --n) *y = *y * *y + 1;
}}"""
TWO_KERNELS = f"""p = build({SPIN.format("large") + SPIN.format("small")!r})
launch(p.small, 2, noise(2), numpy.int32(1000))
launch(p.large, 2, noise(2), numpy.int32(100_000))"""


def record_with_shares(**shares):
    result = record_python(TWO_KERNELS)
    for name, share in shares.items():
        recorded = result.kernels[name]["share"]
        assert case(name)["reference"]["share"] == pytest.approx(recorded, rel=1e-3)
        edit(FOLDER / f"{name}.toml", r"share = \S+", f"share = {share}")


def with_times(file, saved_as, **factors):
    document = json.loads(Path(file).read_text())
    for entry in document["benchmarks"]:
        entry["real_time"] *= factors[entry["operation"]]
        entry["bytes_per_second"] /= factors[entry["operation"]]
    Path(saved_as).write_text(json.dumps(document))


def compare(*words):
    result = run("perf_gate", "compare", *words, "--json=gate.json", "--markdown=gate.md")
    if result.status != 2:
        result.document = json.loads(Path("gate.json").read_text())
    return result


def test_the_gate_weighs_each_change_by_its_kernels_share():
    record_with_shares(large=0.75, small=0.05)
    quick = ["--benchmark_repetitions=1", "--benchmark_min_time=0.001"]
    assert run("perf_suite", f"--case={FOLDER}", "--benchmark_out=old.json", *quick).status == 0
    with_times("old.json", "new.json", large=0.5, small=3)
    result = compare("old.json", "new.json")
    # The program has gained, but a kernel that is slower still fails the gate.
    assert result.status == 1, result.output
    assert result.document["program"]["change"] == pytest.approx(0.75 * -0.5 + 0.05 * 2)
    for text in (result.stdout, Path("gate.md").read_text()):
        assert "kernel time changes by -27.5% [" in text and "that have 80% of it" in text
        assert "75.0% of the program" in text

    suite = f"{BUILD / 'perf_suite'} --case={FOLDER}"
    live = run("perf_gate", "run", "--baseline", suite, "--candidate", suite, "--threshold=200%")
    assert "that have 80% of it" in live.stdout, live.output


def test_the_tuner_spends_a_short_limit_on_the_largest_kernel():
    record_with_shares(large=0.1, small=0.9)
    result = run("perf_tune", f"--case={FOLDER}", "--time_limit=4s", "--json=best.json")
    best = json.loads(Path("best.json").read_text())
    assert [each["problem"] for each in best["winners"]] == ["small"], result.output
    assert best["untuned"] == ["large"]
    assert "no time was left for 1 smaller kernel, with 10.0% of the program" in result.stdout

    result = run("perf_tune", f"--case={FOLDER}", "--exhaustive", "--json=best.json")
    assert json.loads(Path("best.json").read_text())["program"]["measured_share"] == 1
    assert result.stdout.endswith("%], going by kernels that have 100% of it.\n")


def test_the_tuner_rounds_a_padded_size_up_anew():
    source = """kernel void k(global float* y, int too_small, int n) {
      if (get_global_id(0) < n) y[get_global_id(0)] += 1;
    }"""
    record_k(source, "k(queues[0], (8,), (8,), noise(5), numpy.int32(4), numpy.int32(5)).wait()")
    result = run("perf_tune", f"--case={FOLDER}", "--exhaustive", "--benchmark_out=tried.json")
    assert result.status == 0, result.output
    tried = json.loads(Path("tried.json").read_text())["benchmarks"]
    right = {(each["tuning"]["global_x"], each["tuning"]["local_x"]) for each in tried}
    assert right == {(8, 1), (8, 2), (8, 4), (8, 8), (5, 1), (5, 2)}
    assert run("verify_suite", f"--case={FOLDER}").status == 0, "the wrong guess is no fault"


def write_profile(name, kernels, driver="1", exit_status=0):
    """`kernels` are tuples of a function, its total seconds, its launches and its source."""
    sizes = [{"global": [64, 2], "local": None}]
    document = {
        "clgauge_profile": 1,
        "exit_status": exit_status,
        "devices": [{"name": "card", "driver": driver, "compute_units": 4}],
        "kernels": [
            {"function": function, "total_seconds": seconds, "count": count}
            | {"source_hash": source, "work_sizes": sizes}
            for function, seconds, count, source in kernels
        ],
    }
    Path(name).write_text(json.dumps(document))
    return name


BEFORE = [("fft", 4, 10, "a"), ("fft", 2, 10, "b"), ("sum", 3, 5, "c"), ("old", 1, 1, "d")]


def test_two_profiles_are_compared_kernel_by_kernel():
    after = [("fft", 12, 40, "e"), ("sum", 3.01, 5, "c"), ("new", 0.5, 1, "d")]
    result = compare(write_profile("a.json", BEFORE), write_profile("b.json", after, driver="2"))
    rows = {row["name"]: row for row in result.document["rows"]}
    assert (result.status, "driver changed: 1 -> 2" in result.stdout) == (1, True)
    assert [rows[name]["verdict"] for name in ("fft", "old", "new")] == ["slower", "missing", "new"]
    assert "launches: 40 of 64x2, instead of 20 of 64x2; other source" in rows["fft"]["note"]
    assert "source" not in rows["sum"]["note"]
    assert result.document["program"]["change"] == pytest.approx(15.51 / 10 - 1)


def test_a_program_that_has_failed_does_not_pass_for_a_faster_one():
    half = [(function, seconds / 2, count, source) for function, seconds, count, source in BEFORE]
    write_profile("a.json", BEFORE)
    assert compare("a.json", write_profile("b.json", half)).status == 0
    assert compare("a.json", write_profile("b.json", half, exit_status=139)).status == 2


def test_a_recordings_folder_stands_for_its_profile_even_from_an_earlier_release():
    released = Path(__file__).parents[1] / "suites/release_7681216/recording"
    rows = compare(str(released), str(released)).document["rows"]
    assert {row["name"] for row in rows} == {"count", "scale"}

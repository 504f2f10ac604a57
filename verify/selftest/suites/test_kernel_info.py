"""What results say of a row's kernels, and what the gate makes of the hash of their sources."""

import shutil
from pathlib import Path

from programs import BUILD, as_gpu, perf, run

FILL = "^zero_fill/kernel/"
ONE_GROUP_SIZE = "--work_group_sizes=32"
WITH_LOCAL_MEMORY = """
kernel void zero_fill(global T* y, ulong n) {
  local volatile T zeros[512];
  zeros[get_local_id(0)] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_global_id(0) < n) y[get_global_id(0)] = zeros[get_local_id(0)];
}
"""


def kernel_dir(name, text=WITH_LOCAL_MEMORY):
    Path(name).mkdir()
    Path(name, "zero_fill.cl").write_text(text)
    return f"--kernel_dir={name}"


def first_entry(*flags, rows=FILL, **options):
    result = perf(rows, ONE_GROUP_SIZE, *flags, **options)
    assert result.status == 0, result.output
    return result.document["benchmarks"][0]


def test_a_kernels_memory_is_recorded_for_each_row_but_not_shown():
    result = perf(FILL, "--work_group_sizes=16,32", kernel_dir("local"))
    for entries in result.rows.values():
        [kernel] = entries[0]["kernel_info"]
        omits_arrays = result.document["context"]["driver"].startswith("6.0")  # PoCL's
        assert kernel["name"] == "zero_fill"
        assert kernel["local_bytes"] in ([0] if omits_arrays else range(2048, 2100))
        assert kernel["max_work_group"] >= 32 and kernel["private_bytes"] >= 0
        assert entries[0]["reference_kind"] == "host"
    assert "    kernel " not in result.stdout


def test_a_librarys_kernels_are_described_but_have_no_hash():
    entry = first_entry(rows="^reduce/boost/")
    assert entry["kernel_info"] and "source_hash" not in entry
    assert not first_entry(rows="^zero_fill/std/").keys() & {"kernel_info", "source_hash"}


def test_intels_driver_tells_the_spills():
    result = perf(FILL, "--work_group_sizes=16,32", env=as_gpu(AS_GPU_INTEL="1"))
    [kernel] = result.document["benchmarks"][0]["kernel_info"]
    assert kernel["spilled_bytes"] == 96
    assert result.stdout.count("    kernel zero_fill spills 96 bytes for each work-item\n") == 1


def test_nvidias_registers_and_spills_outlast_its_cache(pocl):
    drivers_cache, our_cache = Path("driver").absolute(), Path("ours").absolute()
    drivers_cache.mkdir()
    env = pocl | as_gpu(AS_GPU_NVIDIA_CACHE=str(drivers_cache), XDG_CACHE_HOME=str(our_cache))
    env["POCL_CACHE_DIR"] = str(Path("pocl").absolute())

    def compilations_after_a_run():
        result = perf(FILL, ONE_GROUP_SIZE, env=env)
        [kernel] = result.document["benchmarks"][0]["kernel_info"]
        assert (kernel["registers"], kernel["spilled_bytes"]) == (9, 36)
        assert "spills 36 bytes for each work-item, beside 9 registers" in result.stdout
        assert "ptxas" not in result.output
        return len(list(drivers_cache.iterdir()))

    # One of them is the kernel that tries the guard zones.
    assert [compilations_after_a_run(), compilations_after_a_run()] == [2, 2]
    shutil.rmtree(our_cache)
    assert [compilations_after_a_run(), compilations_after_a_run()] == [3, 3]


def test_the_hash_follows_the_text_and_options_but_not_the_folder():
    original = first_entry(kernel_dir("a"))["source_hash"]
    assert first_entry(kernel_dir("b"), "--sizes=77")["source_hash"] == original
    edited = kernel_dir("c", WITH_LOCAL_MEMORY.replace("512", "256"))
    assert first_entry(edited)["source_hash"] != original
    assert first_entry("--kernel_dir=a", "--types=float32")["source_hash"] != original


def test_a_file_that_the_driver_includes_leaves_no_hash():
    Path("body.h").write_text(WITH_LOCAL_MEMORY)
    text = f'#define BODY "{Path("body.h").absolute()}"\n  #  include BODY\n'
    assert "source_hash" not in first_entry(kernel_dir("computed", text))


def test_the_gate_says_that_both_sides_ran_the_same_sources():
    suite = BUILD / "perf_suite"
    flags = ["--threshold=900%", "--time_limit=1ms+", "--save_candidate=new.json", "--"]
    flags += [f"--benchmark_filter={FILL}", ONE_GROUP_SIZE, "--types=int32", "--sizes=1000"]
    live = run("perf_gate", "run", f"--baseline={suite}", f"--candidate={suite}", *flags)
    assert "both sides ran the same kernel sources in 1 row" in live.stdout
    first_entry(kernel_dir("edited"))
    stored = run("perf_gate", "compare", "out.json", "new.json")
    assert "the kernel sources differ in 1 of 1 row" in stored.stdout

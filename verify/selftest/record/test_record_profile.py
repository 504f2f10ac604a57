"""What perf_record measures, and that the program does not notice it."""

import itertools
import json
import os
import re
import resource
import signal
import subprocess
from pathlib import Path

import pytest
from programs import BUILD, run
from recording import FOLDER, PROGRAM, REPORT, profile, record, record_python, report_of


def test_the_profile_counts_every_command():
    result = profile(PROGRAM, "warm_up")
    assert result.status == 0
    assert sorted(os.listdir(FOLDER)) == ["profile.json", "trace.json"]
    assert FOLDER.stat().st_mode & 0o777 == 0o700
    add = result.kernels["add"]
    sizes = [(size["global"], size["local"], size["count"]) for size in add["work_sizes"]]
    assert sorted(sizes) == [([16], [16], 4), ([1048576], [16], 100)]
    assert (add["count"], add["share"]) == (104, 1)
    [read] = result.profile["transfers"]
    assert (read["name"], read["count"], read["bytes"]) == ("read", 1, 4 << 20)
    assert result.profile["builds"]["count"] == 1
    assert "1048576 / 16 and 1 more" in result.stderr

    slices = [event for event in result.trace if event["ph"] == "X"]
    in_trace = sum(event["dur"] for event in slices if event["name"] == "add")
    assert in_trace * 1e-6 == pytest.approx(add["total_seconds"])
    [device] = result.profile["devices"]
    busy = device["span_seconds"] - device["idle_seconds"]
    assert busy == pytest.approx(add["total_seconds"] + read["total_seconds"])
    # The device's clock is mapped onto the host's, by which builds are timed.
    [build] = [event for event in slices if event["name"] == "build"]
    assert build["ts"] < min(event["ts"] for event in slices if event is not build)
    assert max(event["ts"] for event in slices) * 1e-6 < result.profile["wall_seconds"]


@pytest.mark.parametrize("flags", [[], ["--profile_only"]])
def test_the_program_gets_the_drivers_answers(flags):
    result = record(PROGRAM, "answers", flags=flags)
    assert result.stdout == run("recorded_program", "answers").stdout
    assert result.launches == {"add": 1}


def test_streams_and_status_stay_the_programs_over_several_processes():
    Path("input").write_text("typed\n")
    with open("input") as stdin:
        script = 'cat; "$0" add 2; cd /; "$0" add 3; exit 7'
        result = profile("sh", "-c", script, PROGRAM, stdin=stdin)
    assert (result.status, result.stdout) == (7, "typed\n33152\n33408\n")
    assert (result.launches, result.profile["processes"]) == ({"add": 5}, 2)


@pytest.mark.parametrize(
    ("scenario", "launches", "status"),
    [("forks", 10, 0), ("callbacks", 1, 0), ("killed", 5, 128 + signal.SIGKILL)],
)
def test_each_launch_counts_once_however_a_process_ends(scenario, launches, status):
    result = profile(PROGRAM, scenario)
    assert (result.status, result.launches) == (status, {"add": launches})
    # LeakSanitizer says this if it runs in a forked child, where it can hang.
    assert "was not suspended" not in result.stderr


@pytest.mark.parametrize("calls_deinit", [True, False])
def test_a_newer_loader_starts_the_layer_and_ends_it_without_atexit(calls_deinit):
    script = 'WRAPPED_LAYER=$OPENCL_LAYERS OPENCL_LAYERS=$0 exec "$@"'
    command = ["sh", "-c", script, BUILD / "libclgauge_newer_loader.so", PROGRAM, "last_unawaited"]
    result = profile(*command, env={} if calls_deinit else {"SKIPS_DEINIT": "1"})
    assert result.launches == {"add": 3 if calls_deinit else 2}


def test_failed_builds_are_mentioned_with_their_first_error():
    result = record_python("""
for number in range(5):
    try:
        build(f"kernel void k(global int* y) {{ *y = missing_{number}; }}")
    except cl.Error:
        pass
launch(build("kernel void k(global int* y) { *y = 1; }").k, 1, zeros(1))
""")
    assert (result.profile["builds"]["failed"], len(result.profile["notes"])) == (5, 3)
    for text in (result.stderr, report_of(FOLDER / "profile.json")):
        assert "and 5 failed" in text and "missing_0" in text


@pytest.mark.parametrize(("flags", "level"), [([], "0"), (["--profile_only"], "2")])
def test_tinygrads_cache_is_off_only_if_sources_are_needed(flags, level):
    result = record("printenv", "CACHELEVEL", flags=flags, env={"CACHELEVEL": "2"})
    assert result.stdout == level + "\n"


def test_each_queue_has_a_track_whose_slices_do_not_overlap():
    result = profile(PROGRAM, "threads")
    assert result.launches == {"add": 2000}
    names = {e["tid"]: e["args"]["name"] for e in result.trace if e["name"] == "thread_name"}
    launches = sorted((e["tid"], e["ts"], e["dur"]) for e in result.trace if e["name"] == "add")
    assert len({names[track] for track, _, _ in launches}) == 4
    for (track, begin, length), (next_track, next_begin, _) in itertools.pairwise(launches):
        assert track != next_track or begin + length <= next_begin + 1e-6


def test_a_long_run_is_counted_in_full_and_traced_in_part():
    result = profile(PROGRAM, "empty_launches", 520_000, 1000)
    assert result.launches == {"empty": 520_001}
    assert (FOLDER / "trace.json").read_bytes().count(b'"ph":"X"') == 500_000
    assert "only the first 500000" in result.stderr
    [device] = result.profile["devices"]
    busy = device["span_seconds"] - device["idle_seconds"]
    assert busy == pytest.approx(result.kernels["empty"]["total_seconds"])


def test_a_limit_on_file_sizes_does_not_end_the_program():
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (500_000, 500_000))

    result = record(PROGRAM, "nothing", preexec_fn=limit)
    assert (result.status, "could not write" in result.stderr) == (2, True)


@pytest.mark.parametrize("order", [1, -1])
def test_a_loader_that_ignores_layers_is_replaced_and_its_first_driver_stays_first(order):
    icds = [*Path("/etc/OpenCL/vendors").glob("pocl*.icd")][:1]
    oclgrind = [*Path("/usr/lib/oclgrind").glob("liboclgrind-rt-icd.so")]
    if not icds or not oclgrind:
        pytest.skip("this needs two drivers: PoCL and Oclgrind")
    drivers = [icds[0].read_text().strip(), str(oclgrind[0])][::order]
    # Like the loader that comes with CUDA, this copy does not know the variable.
    libraries = subprocess.check_output(["ldd", PROGRAM], text=True)
    loader = Path(re.search(r"libOpenCL\S* => (\S+)", libraries)[1])
    Path("cuda").mkdir()
    code = loader.read_bytes().replace(b"OPENCL_LAYERS", b"SOMETHING_NEW")
    Path("cuda/libOpenCL.so.1").write_bytes(code)
    variables = {"LD_LIBRARY_PATH": "cuda", "OCL_ICD_FILENAMES": ":".join(drivers)}
    if "cuda/" not in subprocess.check_output(
        ["ldd", PROGRAM], text=True, env=os.environ | variables
    ):
        pytest.skip("this build names its loader by DT_RPATH")
    result = profile(PROGRAM, "add", 3, env=variables)
    assert result.launches == {"add": 3}
    assert ("Oclgrind" in result.profile["devices"][0]["name"]) == ("oclgrind" in drivers[0])


@pytest.mark.parametrize(
    ("command", "status", "cause"),
    [
        (["true"], 2, "did not use OpenCL"),
        (["false"], 1, "did not use OpenCL"),
        ([PROGRAM, "nothing"], 2, "completed no command"),
        (["./missing"], 127, "cannot start ./missing"),
    ],
)
def test_an_empty_recording_is_no_success_and_leaves_no_folder(command, status, cause):
    result = record(*command)
    assert (result.status, cause in result.stderr, FOLDER.exists()) == (status, True, False)


def test_an_existing_folder_is_left_alone():
    FOLDER.mkdir(mode=0o755)
    (FOLDER / "mine").touch()
    result = record("touch", "ran")
    assert (result.status, "never overwritten" in result.stderr) == (2, True)
    assert (os.listdir(FOLDER), Path("ran").exists()) == (["mine"], False)
    assert FOLDER.stat().st_mode & 0o777 == 0o755


def test_any_folder_name_works():
    name = os.fsdecode(b"a:b $LIB;\xff/new")
    assert record(PROGRAM, "add", 1, flags=["-o", name]).status == 0
    assert Path(name, "profile.json").exists()


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([], "name the program after --"),
        (["true", "-x"], "name the program after --"),
        (["--max_bytes=none", "--", "true"], "--max_bytes"),
        (["--coverage=101%", "--", "true"], "--coverage"),
        (["--benchmark_filter=a", "--", "true"], "flag of perf_suite"),
    ],
)
def test_bad_flags(words, cause):
    result = run("perf_record", *words)
    assert (result.status, cause in result.stderr) == (2, True)


def test_the_report_draws_a_profile_of_the_first_release():
    document = profile(PROGRAM, "add", 3).profile
    [device] = document["devices"]
    del device["board"], device["compute_units"], document["builds"]["failed"]
    Path("old.json").write_text(json.dumps(document))
    assert f"(driver {device['driver']}) was idle" in report_of("old.json")


def test_the_report_draws_a_profile_and_keeps_text_as_text():
    profile("sh", "-c", '"$0" add 3', PROGRAM, "<script>")
    page = report_of(FOLDER / "profile.json")
    assert "3 launches" in page and "256 / 16" in page and "width:100.00%" in page
    assert "&lt;script&gt;" in page and "<script>" not in page

    Path("bad.json").write_text('{"clgauge_profile": 1, "builds": {}, "command": 3}')
    result = subprocess.run([REPORT, "bad.json"], capture_output=True, text=True)
    assert (result.returncode, '"command" is not a list' in result.stderr) == (2, True)

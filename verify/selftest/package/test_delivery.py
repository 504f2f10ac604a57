"""The slow ways to get clgauge, which scripts/check-all runs: FetchContent and the .deb."""

import shutil

from projects import BUILD, EXAMPLE, ROOT, assert_example_works, build, run, timed_rows


def test_fetch_content_builds_the_example_and_nothing_of_ours(tmp_path):
    # A repository of the working copy, so that uncommitted changes are tested too.
    repository = tmp_path / "repository"
    listing = run("git", "-C", ROOT, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    for name in listing.split("\0"):
        if (ROOT / name).is_file():
            (repository / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, repository / name)
    git = ["git", "-C", repository, "-c", "user.name=test", "-c", "user.email=test@example.com"]
    run(*git, "init", "--initial-branch=main")
    run(*git, "add", ".")
    run(*git, "commit", "--message=snapshot")

    folder = build(EXAMPLE, tmp_path / "build", f"-DCLGAUGE_GIT_URL={repository.as_uri()}")
    assert_example_works(folder)
    archives = {archive.stem.removeprefix("libclgauge_") for archive in folder.rglob("*.a")}
    needed = {"support", "model", "source", "core", "cases", "worker", "host", "perf", "verify"}
    assert archives == needed
    assert not [path for name in ("*_suite", "perf_gate") for path in folder.rglob(name)]
    assert "Total Tests: 1\n" in run("ctest", "--test-dir", folder, "--show-only")


def test_the_deb_resolves_and_works(tmp_path):
    run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", tmp_path)
    [deb] = tmp_path.glob("clgauge_*.deb")
    depends = run("dpkg-deb", "--field", deb, "Depends")
    for package in ("libstdc++6", "libbenchmark1", "libfmt", "opencl-icd", "python3-jinja2"):
        assert package in depends
    run("apt-get", "install", "--simulate", "--no-install-recommends", deb)

    run("dpkg-deb", "--extract", deb, tmp_path / "root")
    prefix = tmp_path / "root/usr"
    assert timed_rows(prefix / "bin/perf_suite", "--benchmark_filter=max_element", "--sizes=1000")
    assert_example_works(build(EXAMPLE, tmp_path / "build", f"-DCMAKE_PREFIX_PATH={prefix}"))

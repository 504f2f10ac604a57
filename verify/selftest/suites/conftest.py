import pytest

pytest.register_assert_rewrite("programs")

from programs import run  # noqa: E402


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def has_pocl():
    return "Portable Computing Language" in run("perf_suite", "--list_devices").stdout


@pytest.fixture
def pocl(has_pocl):
    """The variables that choose PoCL on two threads, for tests of that driver's own behaviour."""
    if not has_pocl:
        pytest.skip("this needs PoCL")
    threads = {"POCL_MAX_PTHREAD_COUNT": "2", "POCL_CPU_MAX_CU_COUNT": "2"}
    return {"CLGAUGE_DEVICE": "pocl"} | threads

"""A row whose name shows `--tuning` runs exactly that, or is refused, or is left out."""

import pytest
from programs import perf
from small_device import perf_on_small_device


@pytest.mark.parametrize(
    ("tuning", "cause"),
    [
        ("fill.unroll=1..4", "list them: fill.unroll=1,fill.unroll=2,fill.unroll=4"),
        ("fill.unroll=2+fill.unroll=4", "fill.unroll is given twice"),
        ("fill.unroll=0", "fill.unroll"),
        ("fill.group=2^30", "at most"),
        ("transfer_chunk=3M", "a power of two"),
        ("transfer_chunk=4K", "at least 524288"),
    ],
)
def test_refused(tuning, cause):
    result = perf("zero_fill/tuned", f"--tuning={tuning}")
    assert result.status == 2
    assert cause in result.stderr


@pytest.mark.parametrize(
    ("operation", "strategy", "tuning", "reason"),
    [
        ("zero_fill", "gpu", "fill.group=65536", "largest work-group"),
        ("copy_if", "gpu", "select.item_bytes=2^30", "local memory"),
        ("sort", "cpu", "sort.group=64", "only sort.group=1"),
        ("sort", "cpu", "bucket_keys=9", "reads only: sort, bypass_cache_from"),
        ("sort", "gpu", "sort.group=256+bucket_keys=128", "at most 32767"),
        ("inclusive_scan", "cpu", "scan.group=64", "only scan.group=1"),
        ("copy_if", "cpu", "select.group=64", "only select.group=1"),
        ("reduce", "gpu", "reduction.most_span=1K", "reduction.least_span"),
        ("saxpy", "gpu", "stream.spans_per_unit=8", "unless stream.most_span"),
        ("saxpy", "gpu", "scan.group=64", "reads only: stream"),
        ("zero_fill", "cpu", "fill.unroll=4", "reads only: own_fill_from"),
        ("copy_to_device", "gpu", "own_upload_from=1+transfer_chunk=1T", "allocation limit"),
    ],
)
def test_left_out(operation, strategy, tuning, reason):
    result = perf(f"^{operation}/tuned", f"--strategy={strategy}", f"--tuning={tuning}")
    ((name, why),) = result.left_out.items()
    assert name.endswith(tuning)
    assert reason in why


def test_a_sweep_runs_the_work_groups_that_fit_and_leaves_out_the_rest():
    sweep = "--tuning=stream.group=64,stream.group=96,stream.group=128"
    result, launches = perf_on_small_device(
        "^saxpy/tuned", "--strategy=gpu", sweep, kernel_group=100
    )
    assert result.status == 0, result.output
    assert {group for _, group, _ in launches} == {64, 96}
    ((name, why),) = result.left_out.items()
    assert name.endswith("stream.group=128")
    assert "at most 100" in why


def test_no_span_is_longer_than_most_span():
    # A step of 64 work-items is 1024 bytes, so 18000 bytes need 9 spans of two steps.
    tuning = "--tuning=stream.group=64+stream.most_span=2KB"
    _, launches = perf_on_small_device("^saxpy/tuned", "--strategy=gpu", tuning)
    ((_, _, spans),) = launches
    assert spans >= 9

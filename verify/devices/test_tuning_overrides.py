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


def test_no_span_is_longer_than_most_span():
    # A step of 64 work-items is 1024 bytes, so 18000 bytes need 9 spans of two steps.
    tuning = "--tuning=stream.group=64+stream.most_span=3000"
    _, launches = perf_on_small_device("^saxpy/tuned", "--strategy=gpu", tuning)
    ((_, _, spans),) = launches
    assert spans >= 9

"""The tuned rows fit themselves to a device with small limits, and stay right."""

import pytest
from small_device import perf_on_small_device


def groups_of_verified_row(operation, **limits):
    """The work-group size of each kernel that the row launches."""
    result, launches = perf_on_small_device(f"^{operation}/tuned", "--strategy=gpu", **limits)
    assert (result.status, len(result.rows), result.left_out) == (0, 1, {}), result.output
    return {kernel: group for kernel, group, _ in launches}


@pytest.mark.parametrize("limit", ["kernel_group", "dimension"])
@pytest.mark.parametrize("operation", ["saxpy", "reduce", "sort"])
def test_work_groups_shrink_to_the_limit(operation, limit):
    assert set(groups_of_verified_row(operation, **{limit: 100}).values()) == {64}


def test_sort_fits_local_memory_before_it_is_built():
    assert groups_of_verified_row("sort", local_memory=16 << 10)["sort_buckets"] == 128


def test_copy_if_fits_local_memory_before_it_is_built():
    assert groups_of_verified_row("copy_if", local_memory=8 << 10)["scan_tiles"] == 64


def test_nvidias_understated_kernel_limit_shrinks_nothing():
    assert groups_of_verified_row("saxpy", kernel_group=100, as_nvidia=1) == {"stream": 256}

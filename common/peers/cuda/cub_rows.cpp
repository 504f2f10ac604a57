// The CUDA runtime's copies and memset, and CUB's algorithms.

#include "ops/copy.hpp"
#include "ops/extrema.hpp"
#include "ops/reduce.hpp"
#include "ops/saxpy.hpp"
#include "ops/scan.hpp"
#include "ops/sort.hpp"
#include "ops/zero_fill.hpp"
#include "runtime.hpp"

namespace clgauge::ops {
namespace {

using cuda::cub_calls;
using cuda::with_scratch;

int count_of(const row& row) { return static_cast<int>(row.n); }

/// Where a kernel is to write `result`.
template <class T>
T* slot_for(scalar_argument& result, const row& row) {
  void* slot = row.device->shared<cuda::scalars>().first;
  result.arrives_at(slot);
  return static_cast<T*>(slot);
}

template <class T, bool FromHost, bool ToHost>
call cuda_copy(copy_between<T, FromHost, ToHost>& op) {
  const cudaMemcpyKind kind = FromHost ? cudaMemcpyHostToDevice
                              : ToHost ? cudaMemcpyDeviceToHost
                                       : cudaMemcpyDeviceToDevice;
  return [=, x = op.x.span(), y = op.y.data()] {
    cuda::check(cudaMemcpyAsync(y, x.data(), x.size_bytes(), kind, nullptr));
  };
}

std::string has_no_defined_extremum(const row& row) {
  return row.n == 0 || row.pattern.starts_with("nan")
             ? "CUB does not follow std:: for an empty range or for NaN"
             : "";
}

template <class T, class Beats>
call cub_extremum(extremum<T, Beats>& op, const row& row) {
  return with_scratch(
      cub_calls<T>::extremum(op.x.data(), count_of(row), Beats()(1, 0),
                             static_cast<T*>(row.device->shared<cuda::scalars>().second),
                             slot_for<int64_t>(op.found, row)));
}

}  // namespace

CLGAUGE_IMPLEMENTATION(copy_to_device, cuda, cuda::options()) { return cuda_copy(op); }
CLGAUGE_IMPLEMENTATION(copy_to_host, cuda, cuda::options()) { return cuda_copy(op); }
CLGAUGE_IMPLEMENTATION(copy_on_device, cuda, cuda::options()) { return cuda_copy(op); }
CLGAUGE_IMPLEMENTATION(zero_fill, cuda, cuda::options()) {
  return [y = op.y.span()] { cuda::check(cudaMemsetAsync(y.data(), 0, y.size_bytes(), nullptr)); };
}
CLGAUGE_IMPLEMENTATION(saxpy, cuda, cuda::options()) {
  return with_scratch(cub_calls<T>::saxpy(op.a, op.x.data(), op.y.data(), count_of(row)));
}

CLGAUGE_IMPLEMENTATION(max_element, cuda, cuda::options(has_no_defined_extremum)) {
  return cub_extremum(op, row);
}
CLGAUGE_IMPLEMENTATION(min_element, cuda, cuda::options(has_no_defined_extremum)) {
  return cub_extremum(op, row);
}
CLGAUGE_IMPLEMENTATION(reduce, cuda, cuda::options()) {
  return with_scratch(cub_calls<T>::sum(op.x.data(), count_of(row), slot_for<T>(op.sum, row)));
}
CLGAUGE_IMPLEMENTATION(count, cuda, cuda::options()) {
  return with_scratch(cub_calls<T>::count(op.x.data(), count_of(row), op.wanted,
                                          slot_for<uint64_t>(op.matches, row)));
}

CLGAUGE_IMPLEMENTATION(inclusive_scan, cuda, cuda::options()) {
  return with_scratch(cub_calls<T>::scan(op.x.data(), op.y.data(), count_of(row), true));
}
CLGAUGE_IMPLEMENTATION(exclusive_scan, cuda, cuda::options()) {
  return with_scratch(cub_calls<T>::scan(op.x.data(), op.y.data(), count_of(row), false));
}
CLGAUGE_IMPLEMENTATION(copy_if, cuda, cuda::options()) {
  return with_scratch(cub_calls<T>::copy_positive(op.x.data(), op.y.data(), count_of(row),
                                                  slot_for<uint64_t>(op.end, row)));
}

CLGAUGE_IMPLEMENTATION(sort, cuda, cuda::options()) {
  const std::shared_ptr<void> spare = cuda::device_bytes(row.n * sizeof(T));
  return with_scratch(cuda::cub_sort(op.keys.data(), static_cast<T*>(spare.get()), count_of(row)),
                      spare);
}

}  // namespace clgauge::ops

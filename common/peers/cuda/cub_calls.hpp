#pragma once

// CUB's algorithms behind plain C++, so that nvcc never sees Boost.Compute.

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>
#include <functional>

namespace clgauge::cuda {

/// As CUB's own calls: with null `scratch` it only sets `scratch_bytes`.
using cub_call = std::function<cudaError_t(void* scratch, std::size_t& scratch_bytes)>;

/// The count is an `int`, with which CUB is fastest.
template <class T>
struct cub_calls {
  static cub_call extremum(const T* x, int n, bool greatest, T* value, std::int64_t* position);
  static cub_call sum(const T* x, int n, T* total);
  static cub_call count(const T* x, int n, T wanted, std::uint64_t* matches);
  static cub_call saxpy(T a, const T* x, T* y, int n);
  static cub_call scan(const T* x, T* y, int n, bool is_inclusive);
  static cub_call copy_positive(const T* x, T* y, int n, std::uint64_t* kept);
};

template <class T>
cub_call cub_sort(T* keys, T* spare, int n);

int cub_version();

}  // namespace clgauge::cuda

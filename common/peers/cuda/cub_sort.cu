#include <cub/device/device_radix_sort.cuh>

#include "cub_calls.hpp"

namespace clgauge::cuda {

template <class T>
cub_call cub_sort(T* keys, T* spare, int n) {
  return [=](void* scratch, std::size_t& bytes) {
    cub::DoubleBuffer<T> buffers(keys, spare);
    const cudaError_t status = cub::DeviceRadixSort::SortKeys(scratch, bytes, buffers, n);
    if (status != cudaSuccess || buffers.Current() == keys) return status;
    return cudaMemcpyAsync(keys, spare, n * sizeof(T), cudaMemcpyDeviceToDevice);
  };
}

template cub_call cub_sort(std::int32_t*, std::int32_t*, int);
template cub_call cub_sort(std::uint32_t*, std::uint32_t*, int);
template cub_call cub_sort(std::int64_t*, std::int64_t*, int);
template cub_call cub_sort(float*, float*, int);
template cub_call cub_sort(double*, double*, int);

}  // namespace clgauge::cuda

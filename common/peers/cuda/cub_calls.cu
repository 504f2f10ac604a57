#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>
#include <cub/device/device_transform.cuh>

#include "cub_calls.hpp"

namespace clgauge::cuda {
namespace {

template <class T>
struct is_positive {
  __device__ bool operator()(T value) const { return value > 0; }
};

template <class T>
struct one_if_equal {
  T wanted;
  __device__ int operator()(T value) const { return value == wanted ? 1 : 0; }
};

template <class T>
struct scale_and_add {
  T a;
  __device__ T operator()(T x, T y) const { return a * x + y; }
};

}  // namespace

template <class T>
cub_call cub_calls<T>::extremum(const T* x, int n, bool greatest, T* value,
                                std::int64_t* position) {
  return [=](void* scratch, std::size_t& bytes) {
    return greatest ? cub::DeviceReduce::ArgMax(scratch, bytes, x, value, position, n)
                    : cub::DeviceReduce::ArgMin(scratch, bytes, x, value, position, n);
  };
}

template <class T>
cub_call cub_calls<T>::sum(const T* x, int n, T* total) {
  return [=](void* scratch, std::size_t& bytes) {
    return cub::DeviceReduce::Sum(scratch, bytes, x, total, n);
  };
}

template <class T>
cub_call cub_calls<T>::count(const T* x, int n, T wanted, std::uint64_t* matches) {
  return [=](void* scratch, std::size_t& bytes) {
    return cub::DeviceReduce::TransformReduce(scratch, bytes, x, matches, n, ::cuda::std::plus<>(),
                                              one_if_equal<T>{wanted}, 0);
  };
}

template <class T>
cub_call cub_calls<T>::saxpy(T a, const T* x, T* y, int n) {
  return [=](void* scratch, std::size_t& /*bytes*/) {
    if (scratch == nullptr) return cudaSuccess;
    return cub::DeviceTransform::Transform(::cuda::std::make_tuple(x, y), y, n,
                                           scale_and_add<T>{a});
  };
}

template <class T>
cub_call cub_calls<T>::scan(const T* x, T* y, int n, bool is_inclusive) {
  return [=](void* scratch, std::size_t& bytes) {
    return is_inclusive ? cub::DeviceScan::InclusiveSum(scratch, bytes, x, y, n)
                        : cub::DeviceScan::ExclusiveSum(scratch, bytes, x, y, n);
  };
}

template <class T>
cub_call cub_calls<T>::copy_positive(const T* x, T* y, int n, std::uint64_t* kept) {
  return [=](void* scratch, std::size_t& bytes) {
    return cub::DeviceSelect::If(scratch, bytes, x, y, kept, n, is_positive<T>());
  };
}

int cub_version() { return CUB_VERSION; }

template struct cub_calls<std::int32_t>;
template struct cub_calls<std::int64_t>;
template struct cub_calls<float>;
template struct cub_calls<double>;

}  // namespace clgauge::cuda

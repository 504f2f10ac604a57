#include <cublas_v2.h>
#include <dlfcn.h>

#include "ops/dot/dot.hpp"
#include "runtime.hpp"

namespace clgauge::ops {
namespace {

/// Loading it takes longer than listing all rows, so that waits until a row needs it.
struct cublas_library {
  explicit cublas_library(device& /*device*/)
      : module(dlopen("libcublas.so." BOOST_PP_STRINGIZE(CUBLAS_VER_MAJOR), RTLD_LAZY)),
               why_not(module == nullptr ? fmt::format("cuBLAS cannot be loaded: {}", dlerror())
                                         : "") {}

  void* module;
  std::string why_not;
};

#define CLGAUGE_CUBLAS(device, name) \
  reinterpret_cast<decltype(&(name))>(dlsym((device).shared<cublas_library>().module, #name))

void check_cublas(cublasStatus_t status) {
  if (status == CUBLAS_STATUS_SUCCESS) return;
  throw std::runtime_error(fmt::format("cuBLAS status {}", static_cast<int>(status)));
}

struct cublas_context {
  explicit cublas_context(device& device) {
    check_cublas(CLGAUGE_CUBLAS(device, cublasCreate_v2)(&handle));
    // The result stays in a device buffer, as in the other rows.
    check_cublas(
        CLGAUGE_CUBLAS(device, cublasSetPointerMode_v2)(handle, CUBLAS_POINTER_MODE_DEVICE));
  }
  cublasHandle_t handle = nullptr;
};

template <class T, bool Conjugates>
auto routine_for(device& device) {
  if constexpr (std::is_same_v<T, float>) {
    return CLGAUGE_CUBLAS(device, cublasSdot_v2);
  } else if constexpr (std::is_same_v<T, double>) {
    return CLGAUGE_CUBLAS(device, cublasDdot_v2);
  } else if constexpr (std::is_same_v<T, complex64>) {
    return Conjugates ? CLGAUGE_CUBLAS(device, cublasCdotc_v2)
                      : CLGAUGE_CUBLAS(device, cublasCdotu_v2);
  } else {
    return Conjugates ? CLGAUGE_CUBLAS(device, cublasZdotc_v2)
                      : CLGAUGE_CUBLAS(device, cublasZdotu_v2);
  }
}

template <class T>
T* as_cuda(T* values) {
  return values;
}
cuComplex* as_cuda(complex64* values) { return reinterpret_cast<cuComplex*>(values); }
cuDoubleComplex* as_cuda(complex128* values) { return reinterpret_cast<cuDoubleComplex*>(values); }

template <class T, bool Conjugates>
call with_cublas(dot_product<T, Conjugates>& op, const row& row) {
  return [routine = routine_for<T, Conjugates>(*row.device),
          handle = row.device->shared<cublas_context>().handle, n = static_cast<int>(row.n),
          x = as_cuda(op.x.data() + op.x_layout.offset),
          incx = static_cast<int>(op.x_layout.increment),
          y = as_cuda(op.y.data() + op.y_layout.offset),
          incy = static_cast<int>(op.y_layout.increment),
          result = as_cuda(op.result.data() + op.result_index)] {
    check_cublas(routine(handle, n, x, incx, y, incy, result));
  };
}

std::string cublas_cannot_run(const row& row) {
  for (std::string why : {needs_one_queue(row), needs_32_bit_indices(row)}) {
    if (!why.empty()) return why;
  }
  return row.device->shared<cublas_library>().why_not;
}

}  // namespace

CLGAUGE_DOT_IMPLEMENTATION(cuda, cuda::options(cublas_cannot_run), with_cublas)

}  // namespace clgauge::ops

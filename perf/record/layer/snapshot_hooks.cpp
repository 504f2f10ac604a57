#include "record/layer/hooks.hpp"

namespace clgauge::record::layer {
namespace {

using icd = cl_icd_dispatch;

/// Keeps the recorder's member `Handles` up to date.
template <auto Handles, auto Retain, auto Release, auto... Makers>
void follow_handles(icd& table) {
  [[maybe_unused]] const auto add = [](recorder& process, auto made, auto...) {
    (process.*Handles).add(made);
  };
  (observe<Makers>(table, add), ...);
  observe<Retain>(table, [](recorder& process, cl_int, auto handle) {
    (process.*Handles).count_reference(handle, 1);
  });
  // Counted first: once the driver has released it, another thread may be given the same handle.
  table.*Release = [](auto handle) {
    guarded([&](recorder& process) { (process.*Handles).count_reference(handle, -1); });
    return (driver.*Release)(handle);
  };
}

using event_callback = void (*)(cl_event, cl_int, void*);

cl_int set_event_callback(cl_event event, cl_int when, event_callback callback, void* user_data) {
  using target = std::pair<event_callback, void*>;
  auto* kept = callback == nullptr ? nullptr : new (std::nothrow) target(callback, user_data);
  if (kept == nullptr) return driver.clSetEventCallback(event, when, callback, user_data);
  const auto call_once = [](cl_event reached, cl_int status, void* given) {
    const std::unique_ptr<target> programs(static_cast<target*>(given));
    const bool was_in_callback = std::exchange(is_in_event_callback, true);
    programs->first(reached, status, programs->second);
    is_in_event_callback = was_in_callback;
  };
  const cl_int status = driver.clSetEventCallback(event, when, call_once, kept);
  if (status != CL_SUCCESS) delete kept;
  return status;
}

}  // namespace

void hook_for_snapshots(icd& table) {
  follow_handles<&recorder::memories, &icd::clRetainMemObject, &icd::clReleaseMemObject,
                 &icd::clCreateBuffer, &icd::clCreateBufferWithProperties, &icd::clCreateSubBuffer,
                 &icd::clCreateImage, &icd::clCreateImageWithProperties, &icd::clCreateImage2D,
                 &icd::clCreateImage3D, &icd::clCreatePipe, &icd::clCreateFromGLBuffer,
                 &icd::clCreateFromGLTexture>(table);
  follow_handles<&recorder::samplers, &icd::clRetainSampler, &icd::clReleaseSampler,
                 &icd::clCreateSampler, &icd::clCreateSamplerWithProperties>(table);
  follow_handles<&recorder::queues, &icd::clRetainCommandQueue, &icd::clReleaseCommandQueue>(table);

  observe<&icd::clSVMAlloc>(table, [](recorder& process, void* start, cl_context,
                                      cl_svm_mem_flags flags, std::size_t bytes, cl_uint) {
    process.svm.add({reinterpret_cast<std::uintptr_t>(start), bytes,
                     (flags & CL_MEM_SVM_FINE_GRAIN_BUFFER) != 0});
  });
  table.clSVMFree = [](cl_context context, void* start) {
    guarded(
        [&](recorder& process) { process.svm.remove(reinterpret_cast<std::uintptr_t>(start)); });
    driver.clSVMFree(context, start);
  };

  observe<&icd::clSetKernelArg>(table, [](recorder& process, cl_int, auto... arguments) {
    process.kernels.set_argument(arguments...);
  });
  observe<&icd::clSetKernelArgSVMPointer>(table, [](recorder& process, cl_int, auto... arguments) {
    process.kernels.set_svm_argument(arguments...);
  });
  observe<&icd::clSetKernelExecInfo>(
      table, [](recorder& process, cl_int, cl_kernel kernel, cl_kernel_exec_info name,
                std::size_t size, const void* value) {
        process.kernels.set_exec_info(
            kernel, name, {static_cast<const std::byte*>(value), value == nullptr ? 0 : size});
      });

  table.clSetEventCallback = set_event_callback;
  observe<&icd::clCreateUserEvent>(table,
                                   [](recorder& process, auto...) { ++process.unset_user_events; });
  observe<&icd::clSetUserEventStatus>(
      table, [](recorder& process, auto...) { --process.unset_user_events; });
}

}  // namespace clgauge::record::layer

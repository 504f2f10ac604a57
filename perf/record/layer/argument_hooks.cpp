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

}  // namespace

void hook_arguments(icd& table) {
  follow_handles<&recorder::memories, &icd::clRetainMemObject, &icd::clReleaseMemObject,
                 &icd::clCreateBuffer, &icd::clCreateBufferWithProperties, &icd::clCreateSubBuffer,
                 &icd::clCreateImage, &icd::clCreateImageWithProperties, &icd::clCreateImage2D,
                 &icd::clCreateImage3D, &icd::clCreatePipe, &icd::clCreateFromGLBuffer,
                 &icd::clCreateFromGLTexture>(table);
  follow_handles<&recorder::samplers, &icd::clRetainSampler, &icd::clReleaseSampler,
                 &icd::clCreateSampler, &icd::clCreateSamplerWithProperties>(table);
  follow_handles<&recorder::queues, &icd::clRetainCommandQueue, &icd::clReleaseCommandQueue>(table);

  observe<&icd::clSetKernelArg>(table, [](recorder& process, cl_int, auto... arguments) {
    process.kernels.set_argument(arguments...);
  });
  const auto note_svm = [](recorder& process, cl_int, cl_kernel kernel, auto...) {
    process.kernels.note_svm(kernel);
  };
  observe<&icd::clSetKernelArgSVMPointer>(table, note_svm);
  observe<&icd::clSetKernelExecInfo>(table, note_svm);

  observe<&icd::clCreateUserEvent>(table,
                                   [](recorder& process, auto...) { ++process.unset_user_events; });
  observe<&icd::clSetUserEventStatus>(
      table, [](recorder& process, auto...) { --process.unset_user_events; });
}

}  // namespace clgauge::record::layer

#pragma once

// The entries of a driver's table that give the device work, for all code that intercepts them.
// It needs CL_TARGET_OPENCL_VERSION=300, since later entries have their types only there.

#include <CL/cl_icd.h>

#include <string_view>
#include <tuple>
#include <utility>

namespace clgauge::enqueue_functions {

using icd = cl_icd_dispatch;

/// Pointers to members of the table. Each function takes the queue first, and has exactly one
/// parameter of the type `cl_event*`.
template <auto... Entries>
struct list {};

using launches = list<&icd::clEnqueueNDRangeKernel, &icd::clEnqueueTask>;

using others_of_1_2 =
    list<&icd::clEnqueueNativeKernel, &icd::clEnqueueReadBuffer, &icd::clEnqueueWriteBuffer,
         &icd::clEnqueueCopyBuffer, &icd::clEnqueueFillBuffer, &icd::clEnqueueReadBufferRect,
         &icd::clEnqueueWriteBufferRect, &icd::clEnqueueCopyBufferRect, &icd::clEnqueueReadImage,
         &icd::clEnqueueWriteImage, &icd::clEnqueueCopyImage, &icd::clEnqueueFillImage,
         &icd::clEnqueueCopyImageToBuffer, &icd::clEnqueueCopyBufferToImage,
         &icd::clEnqueueMapBuffer, &icd::clEnqueueMapImage, &icd::clEnqueueUnmapMemObject,
         &icd::clEnqueueMigrateMemObjects, &icd::clEnqueueAcquireGLObjects,
         &icd::clEnqueueReleaseGLObjects>;

using others_of_2_0 =
    list<&icd::clEnqueueSVMFree, &icd::clEnqueueSVMMemcpy, &icd::clEnqueueSVMMemFill,
         &icd::clEnqueueSVMMap, &icd::clEnqueueSVMUnmap>;

using others_of_2_1 = list<&icd::clEnqueueSVMMigrateMem>;

/// Calls `enqueue` with `event` in place of the caller's, so that every command has one. If the
/// caller has asked for the event too, it gets a reference of its own through `retain`.
auto call_with_own_event(auto enqueue, auto retain, cl_event& event, auto... given) {
  std::tuple arguments(given...);
  cl_event* callers = std::exchange(std::get<cl_event*>(arguments), &event);
  const auto result = std::apply(enqueue, arguments);
  if (event != nullptr && callers != nullptr) retain(*callers = event);
  return result;
}

/// Command buffers and vendors' own commands are enqueued through pointers that bypass the table.
inline bool bypasses_table(std::string_view extension_function) {
  return extension_function.starts_with("clEnqueue");
}

}  // namespace clgauge::enqueue_functions

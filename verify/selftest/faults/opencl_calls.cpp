// The OpenCL functions that come between a program and its driver.

#include <CL/cl.h>
#include <CL/cl_ext.h>
#include <dlfcn.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string>

#include "fault.hpp"
#include "slowdown.hpp"

/// The loader's function, which ours of the same name hides.
#define DRIVER(name)                                                                \
  [] {                                                                              \
    static const auto next = reinterpret_cast<decltype(&(name))>(in_driver(#name)); \
    return next;                                                                    \
  }()

using clgauge::faults::chosen_number;
using clgauge::faults::fault;
using clgauge::faults::has_struck;
using clgauge::faults::is_chosen;
using clgauge::faults::slowdown;
using clgauge::faults::strikes;

namespace {

void* in_driver(const char* name) { return dlsym(RTLD_NEXT, name); }

void die_of(int signal) {
  prctl(PR_SET_DUMPABLE, 0);
  std::signal(signal, SIG_DFL);  // A sanitizer's handler would turn the signal into an exit.
  std::raise(signal);
}

[[noreturn]] void hang() {
  for (;;) pause();
}

template <class Enqueue>
cl_int unless_lost(bool waits, Enqueue enqueue) {
  const slowdown timed(waits);
  const cl_int status = enqueue();  // Even so, or queued commands would outlive their memory.
  return has_struck(fault::lose_device) ? CL_DEVICE_NOT_AVAILABLE : status;
}

size_t shortened_by(fault candidate, size_t size) {
  return size > 1 && strikes(candidate) ? size - 1 : size;
}

void flip_bit(cl_command_queue queue, cl_mem buffer, size_t offset) {
  unsigned char byte = 0;
  DRIVER(clEnqueueReadBuffer)(queue, buffer, CL_TRUE, offset, 1, &byte, 0, nullptr, nullptr);
  byte ^= 1;
  DRIVER(clEnqueueWriteBuffer)(queue, buffer, CL_TRUE, offset, 1, &byte, 0, nullptr, nullptr);
}

cl_int answer_with(const std::string& text, size_t room, void* value, size_t* size) {
  if (size != nullptr) *size = text.size() + 1;
  if (value != nullptr) std::snprintf(static_cast<char*>(value), room, "%s", text.c_str());
  return CL_SUCCESS;
}

/// The parent of the latest sub-buffer, and where in it that one ends.
cl_mem latest_parent = nullptr;
size_t latest_end = 0;

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

cl_int clGetPlatformIDs(cl_uint room, cl_platform_id* platforms, cl_uint* count) {
  if (strikes(fault::segfault_at_start)) die_of(SIGSEGV);
  if (strikes(fault::hang_at_start)) hang();
  if (strikes(fault::chatter)) {
    std::puts("{\"a driver\": chatters \xff");
    std::fflush(stdout);
  }
  if (!strikes(fault::no_platform)) return DRIVER(clGetPlatformIDs)(room, platforms, count);
  if (count != nullptr) *count = 0;
  return CL_PLATFORM_NOT_FOUND_KHR;
}

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info what, size_t room, void* value,
                         size_t* size) {
  if (what == CL_PLATFORM_EXTENSIONS && is_chosen(fault::no_icd)) {
    return answer_with("", room, value, size);
  }
  return DRIVER(clGetPlatformInfo)(platform, what, room, value, size);
}

cl_mem clCreateSubBuffer(cl_mem parent, cl_mem_flags flags, cl_buffer_create_type type,
                         const void* region, cl_int* status) {
  if (is_chosen(fault::drop_overruns)) {
    if (latest_parent != nullptr) clReleaseMemObject(latest_parent);
    clRetainMemObject(latest_parent = parent);
    const auto& [origin, size] = *static_cast<const cl_buffer_region*>(region);
    latest_end = origin + size;
  }
  return DRIVER(clCreateSubBuffer)(parent, flags, type, region, status);
}

// What NVIDIA's compiler says of a kernel with too much local memory.
cl_int clGetProgramBuildInfo(cl_program program, cl_device_id device, cl_program_build_info what,
                             size_t room, void* value, size_t* size) {
  if (what == CL_PROGRAM_BUILD_LOG && has_struck(fault::refuse_local_memory)) {
    return answer_with("ptxas error   : Entry function 'k' uses too much shared data", room, value,
                       size);
  }
  return DRIVER(clGetProgramBuildInfo)(program, device, what, room, value, size);
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info what, size_t room, void* value,
                       size_t* size) {
  if (what == CL_DEVICE_BOARD_NAME_AMD && is_chosen(fault::amd_board)) {
    return answer_with("Board " + std::to_string(static_cast<int>(chosen_number())), room, value,
                       size);
  }
  const cl_int status = DRIVER(clGetDeviceInfo)(device, what, room, value, size);
  if (what == CL_DEVICE_VENDOR_ID && value != nullptr && is_chosen(fault::amd_board)) {
    *static_cast<cl_uint*>(value) = 0x1002;
  }
  if (what == CL_DEVICE_NAME && value != nullptr && strikes(fault::swap_device)) {
    std::snprintf(static_cast<char*>(value), room, "%d", getpid());
  }
  return status;
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void* host,
                      cl_int* status) {
  if (!strikes(fault::fail_allocation)) {
    return DRIVER(clCreateBuffer)(context, flags, size, host, status);
  }
  if (status != nullptr) *status = CL_MEM_OBJECT_ALLOCATION_FAILURE;
  return nullptr;
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char** texts,
                                     const size_t* lengths, cl_int* status) {
  if (!strikes(fault::fail_build) && !strikes(fault::refuse_local_memory)) {
    return DRIVER(clCreateProgramWithSource)(context, count, texts, lengths, status);
  }
  const char* broken = "kernel void broken(global int* x) { *x = planted_build_fault; }\n";
  return DRIVER(clCreateProgramWithSource)(context, 1, &broken, nullptr, status);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t* offset, const size_t* global, const size_t* local,
                              cl_uint count, const cl_event* after, cl_event* event) {
  if (strikes(fault::segfault)) die_of(SIGSEGV);
  if (strikes(fault::abort)) die_of(SIGABRT);
  if (strikes(fault::exit)) _exit(0);
  if (strikes(fault::clean_exit)) std::exit(0);
  if (strikes(fault::hang)) hang();
  if (!has_struck(fault::fail_one_launch) && strikes(fault::fail_one_launch)) {
    return CL_OUT_OF_RESOURCES;
  }
  // The launch is accepted, and the loss shows at the next wait.
  if (strikes(fault::skip_kernels) || strikes(fault::lose_device)) {
    return DRIVER(clEnqueueMarkerWithWaitList)(queue, count, after, event);
  }
  const slowdown timed;
  const auto launch = [&] {
    return DRIVER(clEnqueueNDRangeKernel)(queue, kernel, dimensions, offset, global, local, count,
                                          after, event);
  };
  if (latest_parent == nullptr) return launch();
  // Undoes what the kernel writes just behind the latest sub-buffer.
  std::array<char, 256> behind{};
  DRIVER(clEnqueueReadBuffer)(queue, latest_parent, CL_TRUE, latest_end, behind.size(),
                              behind.data(), 0, nullptr, nullptr);
  const cl_int status = launch();
  DRIVER(clEnqueueWriteBuffer)(queue, latest_parent, CL_TRUE, latest_end, behind.size(),
                               behind.data(), 0, nullptr, nullptr);
  return status;
}

cl_int clEnqueueCopyBuffer(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset,
                           size_t to_offset, size_t size, cl_uint count, const cl_event* after,
                           cl_event* event) {
  const slowdown timed;
  const cl_int status =
      DRIVER(clEnqueueCopyBuffer)(queue, from, to, from_offset, to_offset,
                                  shortened_by(fault::short_copy, size), count, after, event);
  if (strikes(fault::flip_bit)) flip_bit(queue, to, to_offset + size / 2);
  return status;
}

cl_int clEnqueueFillBuffer(cl_command_queue queue, cl_mem buffer, const void* pattern,
                           size_t pattern_size, size_t offset, size_t size, cl_uint count,
                           const cl_event* after, cl_event* event) {
  const slowdown timed;
  return DRIVER(clEnqueueFillBuffer)(queue, buffer, pattern, pattern_size, offset, size, count,
                                     after, event);
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool waits, size_t offset,
                           size_t size, void* to, cl_uint count, const cl_event* after,
                           cl_event* event) {
  return unless_lost(waits, [&] {
    return DRIVER(clEnqueueReadBuffer)(queue, buffer, waits, offset,
                                       shortened_by(fault::short_read, size), to, count, after,
                                       event);
  });
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool waits, size_t offset,
                            size_t size, const void* from, cl_uint count, const cl_event* after,
                            cl_event* event) {
  if (strikes(fault::fail_first_use)) return CL_MEM_OBJECT_ALLOCATION_FAILURE;
  return unless_lost(waits, [&] {
    return DRIVER(clEnqueueWriteBuffer)(queue, buffer, waits, offset,
                                        shortened_by(fault::short_write, size), from, count, after,
                                        event);
  });
}

void* clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool waits, cl_map_flags flags,
                         size_t offset, size_t size, cl_uint count, const cl_event* after,
                         cl_event* event, cl_int* status) {
  const slowdown timed(waits);
  return DRIVER(clEnqueueMapBuffer)(queue, buffer, waits, flags, offset, size, count, after, event,
                                    status);
}

cl_int clFinish(cl_command_queue queue) {
  return unless_lost(true, [&] { return DRIVER(clFinish)(queue); });
}

cl_int clWaitForEvents(cl_uint count, const cl_event* events) {
  return unless_lost(true, [&] { return DRIVER(clWaitForEvents)(count, events); });
}

cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info what, size_t room, void* value,
                               size_t* size) {
  const auto ask = DRIVER(clGetEventProfilingInfo);
  const cl_int status = ask(event, what, room, value, size);
  if (status != CL_SUCCESS || value == nullptr) return status;
  auto& time = *static_cast<cl_ulong*>(value);
  if (strikes(fault::constant_clock)) time = what - CL_PROFILING_COMMAND_QUEUED;
  if (strikes(fault::crawling_clock)) time /= 40;
  if (what != CL_PROFILING_COMMAND_END) return status;
  if (strikes(fault::racing_clock)) time += 3'600'000'000'000;
  const bool is_backward = strikes(fault::backward_clock);
  if (is_backward || strikes(fault::stopped_clock)) {
    ask(event, CL_PROFILING_COMMAND_START, room, value, size);
    time -= is_backward ? 1000 : 0;
  }
  return status;
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)

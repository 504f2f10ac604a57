// A preloaded library that makes any device look like a small one, such as a phone's GPU. It
// reports the limits in these variables, and refuses what is past them as such a driver does:
//
//   SMALL_KERNEL_GROUP  CL_KERNEL_WORK_GROUP_SIZE of every kernel
//   SMALL_DIMENSION     each of CL_DEVICE_MAX_WORK_ITEM_SIZES
//   SMALL_LOCAL_MEMORY  CL_DEVICE_LOCAL_MEM_SIZE; a program that needs more does not build
//   SMALL_AS_NVIDIA     takes NVIDIA's name and, like its driver, launches past SMALL_KERNEL_GROUP
//   SMALL_LAUNCH_LOG    a file that gets a line for each launch: kernel, work-group size,
//   work-groups

#include <CL/cl.h>
#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <span>
#include <string>

#define REAL(function) reinterpret_cast<decltype(&(function))>(dlsym(RTLD_NEXT, #function))

namespace {

std::size_t limit(const char* variable) {
  const char* text = std::getenv(variable);
  return text == nullptr ? SIZE_MAX : std::stoul(text);
}

bool is_nvidia() { return std::getenv("SMALL_AS_NVIDIA") != nullptr; }

/// Lowers each `Number` of a driver's answer to the limit in `variable`.
template <class Number>
void lower(void* answer, std::size_t bytes, const char* variable) {
  if (answer == nullptr) return;
  for (Number& number : std::span(static_cast<Number*>(answer), bytes / sizeof(Number))) {
    number = std::min<Number>(number, limit(variable));
  }
}

cl_ulong most_local_memory(cl_program program) {
  std::array<cl_kernel, 16> kernels{};
  cl_uint count = 0;
  clCreateKernelsInProgram(program, kernels.size(), kernels.data(), &count);
  cl_ulong most = 0;
  for (cl_kernel kernel : std::span(kernels.data(), count)) {
    cl_ulong bytes = 0;
    clGetKernelWorkGroupInfo(kernel, nullptr, CL_KERNEL_LOCAL_MEM_SIZE, sizeof bytes, &bytes,
                             nullptr);
    most = std::max(most, bytes);
    clReleaseKernel(kernel);
  }
  return most;
}

void log_launch(cl_kernel kernel, std::size_t items, std::size_t group) {
  const char* path = std::getenv("SMALL_LAUNCH_LOG");
  if (path == nullptr) return;
  std::array<char, 256> name{};
  clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, name.size(), name.data(), nullptr);
  std::ofstream(path, std::ios::app) << name.data() << ' ' << group << ' ' << items / group << '\n';
}

}  // namespace

// The parameters have other names in each release of the OpenCL headers.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info name, size_t bytes, void* answer,
                         size_t* needed) {
  if (name != CL_PLATFORM_NAME || !is_nvidia()) {
    return REAL(clGetPlatformInfo)(platform, name, bytes, answer, needed);
  }
  const std::string nvidia = "NVIDIA CUDA";
  if (needed != nullptr) *needed = nvidia.size() + 1;
  if (answer != nullptr) std::strncpy(static_cast<char*>(answer), nvidia.c_str(), bytes);
  return CL_SUCCESS;
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t bytes, void* answer,
                       size_t* needed) {
  const cl_int status = REAL(clGetDeviceInfo)(device, name, bytes, answer, needed);
  if (name == CL_DEVICE_MAX_WORK_ITEM_SIZES) lower<size_t>(answer, bytes, "SMALL_DIMENSION");
  if (name == CL_DEVICE_LOCAL_MEM_SIZE) lower<cl_ulong>(answer, bytes, "SMALL_LOCAL_MEMORY");
  return status;
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device,
                                cl_kernel_work_group_info name, size_t bytes, void* answer,
                                size_t* needed) {
  const cl_int status = REAL(clGetKernelWorkGroupInfo)(kernel, device, name, bytes, answer, needed);
  if (name == CL_KERNEL_WORK_GROUP_SIZE) lower<size_t>(answer, bytes, "SMALL_KERNEL_GROUP");
  return status;
}

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id* devices,
                      const char* options, void(CL_CALLBACK* notify)(cl_program, void*),
                      void* data) {
  const cl_int status = REAL(clBuildProgram)(program, count, devices, options, notify, data);
  const bool is_too_large =
      status == CL_SUCCESS && most_local_memory(program) > limit("SMALL_LOCAL_MEMORY");
  return is_too_large ? CL_BUILD_PROGRAM_FAILURE : status;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t* offset, const size_t* items, const size_t* group,
                              cl_uint wait_count, const cl_event* wait_list, cl_event* event) {
  // The tuned kernels have one dimension.
  if (group != nullptr) {
    if (*group > limit("SMALL_DIMENSION")) return CL_INVALID_WORK_ITEM_SIZE;
    if (*group > limit("SMALL_KERNEL_GROUP") && !is_nvidia()) return CL_INVALID_WORK_GROUP_SIZE;
    log_launch(kernel, *items, *group);
  }
  return REAL(clEnqueueNDRangeKernel)(queue, kernel, dimensions, offset, items, group, wait_count,
                                      wait_list, event);
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)

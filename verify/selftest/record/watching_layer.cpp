// A layer that logs what reaches the driver, and disguises each device as one of several AMD cards
// that have the same name. These variables steer it:
//
//   WATCH_LOG       a file that gets a line for each launch and each read of a buffer
//   WATCH_HANGS_AT  the name of a kernel whose launch never returns in perf_suite

#include <CL/cl_ext.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <string>

#include "layer_entry.hpp"

namespace {

cl_icd_dispatch driver{};

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

void log(const std::string& event) {
  std::ofstream(variable("WATCH_LOG"), std::ios::app)
      << program_invocation_short_name + (" " + event + "\n");
}

std::string board_of(cl_device_id device) {
  std::array<cl_platform_id, 1> platform{};
  driver.clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof platform,
                         static_cast<void*>(platform.data()), nullptr);
  std::array<cl_device_id, 16> all{};
  driver.clGetDeviceIDs(platform[0], CL_DEVICE_TYPE_ALL, all.size(), all.data(), nullptr);
  return "card-" + std::to_string(std::ranges::find(all, device) - all.begin());
}

cl_int get_device_info(cl_device_id device, cl_device_info name, size_t room, void* value,
                       size_t* size) {
  std::string text;
  if (name == CL_DEVICE_NAME) text = "gfx1100";
  if (name == CL_DEVICE_BOARD_NAME_AMD) text = board_of(device);
  if (name == CL_DEVICE_EXTENSIONS) text = "cl_khr_icd cl_amd_device_attribute_query";
  if (text.empty()) return driver.clGetDeviceInfo(device, name, room, value, size);
  return reply(text.c_str(), text.size() + 1, value, size);
}

void watch_launch(cl_command_queue queue, cl_kernel kernel) {
  std::array<char, 256> name{};
  driver.clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, name.size(), name.data(), nullptr);
  std::array<cl_device_id, 1> device{};
  driver.clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof device,
                               static_cast<void*>(device.data()), nullptr);
  log("launches " + std::string(name.data()) + " on " + board_of(device[0]));
  const bool is_replay = std::string(program_invocation_short_name) == "perf_record";
  if (!is_replay || variable("WATCH_HANGS_AT") != name.data()) return;
  for (;;) pause();
}

cl_int join(cl_uint entries, const cl_icd_dispatch* next, cl_uint* own_entries,
            const cl_icd_dispatch** own_table) {
  *own_entries = std::min<cl_uint>(entries, sizeof driver / sizeof(void*));
  std::memcpy(&driver, next, *own_entries * sizeof(void*));
  static cl_icd_dispatch table{};
  table.clGetDeviceInfo = get_device_info;
  table.clEnqueueNDRangeKernel = [](cl_command_queue queue, cl_kernel kernel, auto... rest) {
    watch_launch(queue, kernel);
    return driver.clEnqueueNDRangeKernel(queue, kernel, rest...);
  };
  table.clEnqueueReadBuffer = [](auto... arguments) {
    log("reads");
    return driver.clEnqueueReadBuffer(arguments...);
  };
  *own_table = &table;
  return CL_SUCCESS;
}

}  // namespace

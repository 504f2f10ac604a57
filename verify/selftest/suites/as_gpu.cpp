// A preloaded library that makes any device look like a discrete GPU with little memory, so that
// the tests reach the code for one. These variables add to that:
//
//   AS_GPU_SKIPS         the name of a kernel, whose third launch does nothing
//   AS_GPU_INTEL         the device answers Intel's query for spills
//   AS_GPU_NVIDIA_CACHE  a folder. The device takes -cl-nv-verbose, and keeps a file there for each
//                        program that it compiles. As with NVIDIA's cache, only then is there a
//                        log.

#include <CL/cl.h>
#include <CL/cl_ext.h>
#include <dlfcn.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <map>
#include <sstream>
#include <string>

#define NEXT(function) reinterpret_cast<decltype(&(function))>(dlsym(RTLD_NEXT, #function))

namespace {

std::map<cl_program, std::string> build_logs;

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

/// Where a query wants its answer.
struct reply {
  size_t room;
  void* value;
  size_t* size;

  cl_int bytes(const void* answer, size_t count) const {
    if (size != nullptr) *size = count;
    if (value != nullptr) std::memcpy(value, answer, std::min(room, count));
    return CL_SUCCESS;
  }
  cl_int text(const std::string& answer) const { return bytes(answer.c_str(), answer.size() + 1); }
  cl_int number(auto answer) const { return bytes(&answer, sizeof answer); }
};

std::string text_of(auto query, auto object, cl_uint name) {
  size_t size = 0;
  query(object, name, 0, nullptr, &size);
  std::string text(size, '\0');
  query(object, name, size, text.data(), nullptr);
  return text.substr(0, size - 1);
}

/// Each kernel gets as many registers as its name has letters, and spills four times that.
std::string verbose_log(cl_program program) {
  std::istringstream names("decoy;" + text_of(clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES));
  std::ostringstream log;
  log << "ptxas info    : 0 bytes gmem\n";
  for (std::string name; std::getline(names, name, ';');) {
    log << "ptxas info    : Compiling entry function '" << name << "' for 'sm_90'\n"
        << "ptxas info    : Function properties for " << name << "\n"
        << "ptxas         .     8 bytes stack frame, " << 4 * name.size()
        << " bytes spill stores, 12 bytes spill loads\n"
        << "ptxas info    : Used " << name.size() << " registers, used 0 barriers\n";
  }
  return log.str();
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t room, void* value,
                       size_t* size) {
  const reply answer{room, value, size};
  if (name == CL_DEVICE_TYPE) return answer.number(cl_device_type{CL_DEVICE_TYPE_GPU});
  if (name == CL_DEVICE_HOST_UNIFIED_MEMORY) return answer.number(cl_bool{CL_FALSE});
  if (name == CL_DEVICE_MAX_MEM_ALLOC_SIZE) return answer.number(cl_ulong{4} << 20);
  if (name != CL_DEVICE_EXTENSIONS) return NEXT(clGetDeviceInfo)(device, name, room, value, size);
  return answer.text(text_of(NEXT(clGetDeviceInfo), device, name) +
                     (variable("AS_GPU_INTEL").empty() ? "" : " cl_intel_required_subgroup_size") +
                     (variable("AS_GPU_NVIDIA_CACHE").empty() ? "" : " cl_nv_compiler_options"));
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device,
                                cl_kernel_work_group_info name, size_t room, void* value,
                                size_t* size) {
  if (name == CL_KERNEL_SPILL_MEM_SIZE_INTEL) return reply{room, value, size}.number(cl_ulong{96});
  return NEXT(clGetKernelWorkGroupInfo)(kernel, device, name, room, value, size);
}

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id* devices,
                      const char* options, void(CL_CALLBACK* notify)(cl_program, void*),
                      void* data) {
  const std::string all_options = options == nullptr ? "" : options;
  const std::size_t verbose = all_options.find(" -cl-nv-verbose");
  const cl_int status = NEXT(clBuildProgram)(program, count, devices,
                                             all_options.substr(0, verbose).c_str(), notify, data);
  build_logs.erase(program);
  if (status != CL_SUCCESS || verbose == std::string::npos) return status;
  const std::string key = text_of(clGetProgramInfo, program, CL_PROGRAM_SOURCE) + all_options;
  const std::string entry =
      variable("AS_GPU_NVIDIA_CACHE") + "/" + std::to_string(std::hash<std::string>()(key));
  build_logs[program] = std::filesystem::exists(entry) ? "" : verbose_log(program);
  std::ofstream(entry) << key;
  return status;
}

cl_int clGetProgramBuildInfo(cl_program program, cl_device_id device, cl_program_build_info name,
                             size_t room, void* value, size_t* size) {
  if (name == CL_PROGRAM_BUILD_LOG && build_logs.contains(program)) {
    return reply{room, value, size}.text(build_logs[program]);
  }
  return NEXT(clGetProgramBuildInfo)(program, device, name, room, value, size);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t* offset, const size_t* items, const size_t* group,
                              cl_uint waits, const cl_event* wait_list, cl_event* event) {
  static int launches = 0;
  if (text_of(clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME) == variable("AS_GPU_SKIPS") &&
      ++launches == 3) {
    return CL_SUCCESS;
  }
  return NEXT(clEnqueueNDRangeKernel)(queue, kernel, dimensions, offset, items, group, waits,
                                      wait_list, event);
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)

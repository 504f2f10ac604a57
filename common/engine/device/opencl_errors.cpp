#include "clgauge/opencl_errors.hpp"

#include <fmt/format.h>

#include <array>
#include <boost/compute/exception/opencl_error.hpp>
#include <boost/compute/exception/program_build_failure.hpp>
#include <new>

#include "support/text.hpp"

namespace clgauge {
namespace {

/// Codes -1 to -19.
constexpr std::array run_time_errors{"DEVICE_NOT_FOUND",
                                     "DEVICE_NOT_AVAILABLE",
                                     "COMPILER_NOT_AVAILABLE",
                                     "MEM_OBJECT_ALLOCATION_FAILURE",
                                     "OUT_OF_RESOURCES",
                                     "OUT_OF_HOST_MEMORY",
                                     "PROFILING_INFO_NOT_AVAILABLE",
                                     "MEM_COPY_OVERLAP",
                                     "IMAGE_FORMAT_MISMATCH",
                                     "IMAGE_FORMAT_NOT_SUPPORTED",
                                     "BUILD_PROGRAM_FAILURE",
                                     "MAP_FAILURE",
                                     "MISALIGNED_SUB_BUFFER_OFFSET",
                                     "EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST",
                                     "COMPILE_PROGRAM_FAILURE",
                                     "LINKER_NOT_AVAILABLE",
                                     "LINK_PROGRAM_FAILURE",
                                     "DEVICE_PARTITION_FAILED",
                                     "KERNEL_ARG_INFO_NOT_AVAILABLE"};

/// Codes from -30 down.
constexpr std::array invalid_things{"VALUE",
                                    "DEVICE_TYPE",
                                    "PLATFORM",
                                    "DEVICE",
                                    "CONTEXT",
                                    "QUEUE_PROPERTIES",
                                    "COMMAND_QUEUE",
                                    "HOST_PTR",
                                    "MEM_OBJECT",
                                    "IMAGE_FORMAT_DESCRIPTOR",
                                    "IMAGE_SIZE",
                                    "SAMPLER",
                                    "BINARY",
                                    "BUILD_OPTIONS",
                                    "PROGRAM",
                                    "PROGRAM_EXECUTABLE",
                                    "KERNEL_NAME",
                                    "KERNEL_DEFINITION",
                                    "KERNEL",
                                    "ARG_INDEX",
                                    "ARG_VALUE",
                                    "ARG_SIZE",
                                    "KERNEL_ARGS",
                                    "WORK_DIMENSION",
                                    "WORK_GROUP_SIZE",
                                    "WORK_ITEM_SIZE",
                                    "GLOBAL_OFFSET",
                                    "EVENT_WAIT_LIST",
                                    "EVENT",
                                    "OPERATION",
                                    "GL_OBJECT",
                                    "BUFFER_SIZE",
                                    "MIP_LEVEL",
                                    "GLOBAL_WORK_SIZE",
                                    "PROPERTY",
                                    "IMAGE_DESCRIPTOR",
                                    "COMPILER_OPTIONS",
                                    "LINKER_OPTIONS",
                                    "DEVICE_PARTITION_COUNT",
                                    "PIPE_SIZE",
                                    "DEVICE_QUEUE"};

}  // namespace

std::string opencl_error_name(int code) {
  const auto index = static_cast<std::size_t>(-static_cast<long>(code));
  if (index - 1 < run_time_errors.size()) return std::string("CL_") + run_time_errors[index - 1];
  if (index - 30 < invalid_things.size()) {
    return std::string("CL_INVALID_") + invalid_things[index - 30];
  }
  return code == -1001 ? "CL_PLATFORM_NOT_FOUND_KHR" : "of the driver's own";
}

void check_opencl(int status) {
  if (status != CL_SUCCESS) throw boost::compute::opencl_error(status);
}

std::string describe(const std::exception& error) {
  if (dynamic_cast<const std::bad_alloc*>(&error) != nullptr) return "the host is out of memory";
  const auto* opencl = dynamic_cast<const boost::compute::opencl_error*>(&error);
  if (opencl == nullptr) return error.what();
  std::string text = fmt::format("OpenCL error {} ({})", opencl_error_name(opencl->error_code()),
                                 opencl->error_code());
  if (const auto* build = dynamic_cast<const boost::compute::program_build_failure*>(&error)) {
    text += fmt::format("; build log:\n{}", trim(build->build_log()));
  }
  return text;
}

}  // namespace clgauge

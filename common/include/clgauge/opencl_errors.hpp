#pragma once

#include <exception>
#include <stdexcept>
#include <string>

namespace clgauge {

/// A kernel needs a larger work-group or more local memory than the device gives it. If the row's
/// tuning asked for that, the row is left out; otherwise it fails.
struct does_not_fit : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Such as "CL_OUT_OF_RESOURCES".
std::string opencl_error_name(int code);

/// Throws boost::compute::opencl_error unless `status` is CL_SUCCESS.
void check_opencl(int status);

/// For people: an OpenCL error by its name, a failed build with its log, others as they are.
std::string describe(const std::exception& error);

}  // namespace clgauge

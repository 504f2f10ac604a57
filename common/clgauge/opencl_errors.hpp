#pragma once

#include <exception>
#include <string>

namespace clgauge {

/// Such as "CL_OUT_OF_RESOURCES".
std::string opencl_error_name(int code);

/// Throws boost::compute::opencl_error unless `status` is CL_SUCCESS.
void check_opencl(int status);

/// For people: an OpenCL error by its name, a failed build with its log, others as they are.
std::string describe(const std::exception& error);

}  // namespace clgauge

#include "record/journal/device_identity.hpp"

#include <CL/cl_ext.h>

#include "record/shared/opencl_info.hpp"

namespace clgauge::record {

CLGAUGE_DEFINE_JSON(device_identity, name, board, compute_units, driver)

device_identity identity_of(cl_device_id device, decltype(&clGetDeviceInfo) get_info) {
  const auto text = [&](cl_device_info name) { return info<std::string>(get_info, device, name); };
  // Not all of AMD's drivers list the extension, and some that do still refuse the query.
  constexpr cl_uint vendor_amd = 0x1002;
  const bool may_tell_board =
      text(CL_DEVICE_EXTENSIONS).contains("cl_amd_device_attribute_query") ||
      info<cl_uint>(get_info, device, CL_DEVICE_VENDOR_ID) == vendor_amd;
  std::size_t board_size = 0;
  const bool tells_board = may_tell_board && get_info(device, CL_DEVICE_BOARD_NAME_AMD, 0, nullptr,
                                                      &board_size) == CL_SUCCESS;
  return {text(CL_DEVICE_NAME), tells_board ? text(CL_DEVICE_BOARD_NAME_AMD) : "",
          info<cl_uint>(get_info, device, CL_DEVICE_MAX_COMPUTE_UNITS), text(CL_DRIVER_VERSION)};
}

}  // namespace clgauge::record

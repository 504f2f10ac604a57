#include "record/journal/device_identity.hpp"

#include "icd/board_name.hpp"
#include "record/shared/opencl_info.hpp"

namespace clgauge::record {

CLGAUGE_DEFINE_JSON(device_identity, name, board, compute_units, driver)

device_identity identity_of(cl_device_id device, decltype(&clGetDeviceInfo) get_info) {
  const auto text = [&](cl_device_info name) { return info<std::string>(get_info, device, name); };
  return {text(CL_DEVICE_NAME), board_name(device, get_info),
          info<cl_uint>(get_info, device, CL_DEVICE_MAX_COMPUTE_UNITS), text(CL_DRIVER_VERSION)};
}

}  // namespace clgauge::record

#pragma once

#include <CL/cl.h>

#include <string>

namespace clgauge {

/// The name of an AMD card, or "". ROCm gives several cards one device name, such as gfx1100.
/// `get_info` is clGetDeviceInfo, which the recording layer must take from the driver's table.
inline std::string board_name(cl_device_id device, decltype(&clGetDeviceInfo) get_info) {
  constexpr cl_uint vendor_amd = 0x1002;
  constexpr cl_device_info board_name_amd = 0x4038;
  const auto text = [&](cl_device_info what) {
    std::size_t size = 0;
    if (get_info(device, what, 0, nullptr, &size) != CL_SUCCESS) return std::string();
    std::string value(size, '\0');
    get_info(device, what, size, value.data(), nullptr);
    return value.substr(0, value.find('\0'));
  };
  // Not all of AMD's drivers list the extension, and some that do still refuse the query.
  cl_uint vendor = 0;
  get_info(device, CL_DEVICE_VENDOR_ID, sizeof vendor, &vendor, nullptr);
  const bool may_tell =
      vendor == vendor_amd || text(CL_DEVICE_EXTENSIONS).contains("cl_amd_device_attribute_query");
  return may_tell ? text(board_name_amd) : "";
}

}  // namespace clgauge

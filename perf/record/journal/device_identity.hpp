#pragma once

#include <CL/cl.h>

#include <cstdint>
#include <string>

#include "model/json.hpp"

namespace clgauge::record {

/// What tells devices apart, in any process. The name alone does not: AMD's drivers give several
/// cards the name of their architecture, such as gfx1100, and two drivers may offer one device.
struct device_identity {
  std::string name;
  std::string board;  ///< The card's own name. Only AMD's drivers tell it.
  std::uint32_t compute_units = 0;
  std::string driver;

  // NOLINTNEXTLINE(modernize-use-nullptr): it misreads the comparison that the compiler writes.
  auto operator<=>(const device_identity&) const = default;

  /// The name, with the board if there is one.
  std::string label() const { return board.empty() ? name : name + " (" + board + ")"; }
};

CLGAUGE_DECLARE_JSON(device_identity);

/// `get_info` is a parameter because the layer must not call the loader's function.
device_identity identity_of(cl_device_id device, decltype(&clGetDeviceInfo) get_info);

}  // namespace clgauge::record

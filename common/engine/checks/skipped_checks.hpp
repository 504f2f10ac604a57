#pragma once

#include <string>

#include "clgauge/device.hpp"

namespace clgauge {

/// Says which checks cannot work on this device or driver, and why; or is empty. The first time
/// that a user asks this of a device, it launches a kernel.
std::string skipped_checks(device& device);

}  // namespace clgauge

#pragma once

#include <string>

namespace clgauge {

/// The release number, such as "0.1.0".
std::string version();

}  // namespace clgauge

#pragma once

#include <string>
#include <vector>

#include "gate/evidence/side.hpp"

namespace clgauge::gate {

/// One side from its result files, each the run of one process. Throws usage_error, naming the
/// file, if one is bad, repeats another or, unless that is allowed, comes from another device.
side load_runs(const std::vector<std::string>& files, const std::string& metric,
               bool allow_different_devices);

}  // namespace clgauge::gate

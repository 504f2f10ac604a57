#pragma once

#include "gate/data/side.hpp"

namespace clgauge::gate {

/// perf_record's profile.json, with a row for each kernel function. Its time is that of all its
/// launches, whatever source and options they were built from. Throws usage_error or the JSON
/// library's errors.
side side_of_profile(const json& profile, const std::string& metric);

}  // namespace clgauge::gate

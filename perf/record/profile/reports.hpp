#pragma once

#include <string>

#include "record/profile/profile.hpp"

namespace clgauge::record {

/// Kernels, transfers, builds and idle time, for the console.
std::string profile_table(const profile& profile);

/// The cases, the reason for each that is marked and for each kernel without one, and the share
/// covered.
std::string cases_table(const profile& profile);
std::string sanitizer_findings(const profile& profile);

/// The kernels that differ on the reference device, in the order of their first launch.
std::string differing_kernels(const profile& profile);

/// The content of profile.json.
std::string profile_document(const profile& profile);

}  // namespace clgauge::record

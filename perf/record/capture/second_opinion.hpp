#pragma once

// Replays cases on a device that the user trusts, to tell which kernels the recorded one got wrong.

#include <filesystem>

#include "record/profile/profile.hpp"

namespace clgauge::record {

/// The name and the driver of the device that `choice` means. Throws usage_error if there is none.
std::string describe_device(const std::string& choice, double timeout_seconds);

second_opinion ask_other_device(const kernel_profile& kernel, const std::filesystem::path& folder,
                                const std::string& choice, double timeout_seconds);

}  // namespace clgauge::record

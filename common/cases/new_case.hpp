#pragma once

#include <filesystem>
#include <string>

#include "clgauge/device.hpp"

namespace clgauge::cases {

/// A case to start from, for the kernels in `source`, which it builds to learn their arguments. It
/// is meant to be saved beside that file. Throws if the file cannot be read or built.
std::string new_case(const std::filesystem::path& source, const std::string& options,
                     device& device);

}  // namespace clgauge::cases

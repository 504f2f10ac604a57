#pragma once

// For what is kept from one run to the next.

#include <filesystem>
#include <string>
#include <vector>

namespace clgauge {

/// Sixteen hexadecimal digits that are the same in every build, unlike those of std::hash.
std::string stable_hash(const std::vector<std::string>& parts);

/// clgauge's folder in the user's cache, which need not exist yet. Empty if the user has none.
std::filesystem::path cache_folder();

}  // namespace clgauge

#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace clgauge::record {

/// The bytes of a file. Nothing unless it is a readable, regular file.
std::optional<std::string> read_file(const std::filesystem::path& path);

/// The same, but throws std::runtime_error in place of returning nothing.
std::string content_of(const std::filesystem::path& path);

}  // namespace clgauge::record

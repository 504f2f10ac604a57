#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace clgauge::record::layer {

/// 128 bits, in hexadecimal.
std::string hash_of(std::string_view content);

/// The folder of data and sources that all processes of a recording share. A file is named by the
/// hash of its content, so equal buffers are stored once.
class store {
 public:
  explicit store(std::filesystem::path folder) : folder_(std::move(folder)) {}

  std::uint64_t used_bytes() const;

  /// Saves the contents under their names, unless the store would then exceed `max_bytes`.
  bool add(const std::map<std::string, std::string_view>& contents, std::uint64_t max_bytes) const;

  std::optional<std::string> find(const std::string& name) const;

 private:
  std::filesystem::path folder_;
};

}  // namespace clgauge::record::layer

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "support/clock.hpp"

namespace clgauge::record {

struct options {
  std::vector<std::string> command;  ///< Empty if `folder` is only to be finished.
  std::vector<std::string> flags;    ///< As they were given.
  std::string folder = "recording";
  bool is_profile_only = false;
  bool sanitizes = false;
  std::uint64_t max_bytes = std::uint64_t{1} << 30;
  double coverage = 1;
  std::string reference_device{};
  std::vector<std::string> kernels{};
  double timeout_seconds = default_timeout_seconds;
};

/// Returns nothing once it has answered --help or --version. Throws usage_error.
std::optional<options> parse_options(std::vector<std::string> words);

}  // namespace clgauge::record

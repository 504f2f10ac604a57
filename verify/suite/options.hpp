#pragma once

#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "engine/runner.hpp"
#include "engine/suite_options.hpp"

namespace clgauge::verify {

struct options {
  std::string program;
  suite_options suite;
  std::vector<std::string> library_flags;  ///< GoogleTest's.
  bool is_strict = false;
  int calls = usual_checked_calls;
  std::size_t max_size = std::numeric_limits<std::size_t>::max();
};

/// Returns nothing once it has answered --help or --version. Throws usage_error.
std::optional<options> parse_options(const std::string& program,
                                     const std::vector<std::string>& words);

}  // namespace clgauge::verify

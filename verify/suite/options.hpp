#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/checks/runner.hpp"
#include "engine/rows/suite_options.hpp"

namespace clgauge::verify {

struct options {
  std::string program;
  suite_options suite;
  std::vector<std::string> library_flags;  ///< GoogleTest's.
};

/// Returns nothing once it has answered --help or --version. Throws usage_error.
std::optional<options> parse_options(const std::string& program,
                                     const std::vector<std::string>& words);

}  // namespace clgauge::verify

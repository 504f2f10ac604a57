#pragma once

#include <optional>
#include <string>
#include <vector>

#include "support/clock.hpp"
#include "support/quantities.hpp"

namespace clgauge::tune {

struct options {
  std::vector<std::string> suite;        ///< The command, without `suite_flags`.
  std::vector<std::string> suite_flags;  ///< All that are not perf_tune's own.
  std::optional<clgauge::time_limit> time_limit;
  bool is_exhaustive = false;
  bool restarts = false;
  bool fits_device = false;
  std::size_t max_workers = 1;
  double timeout_seconds = default_timeout_seconds;
  std::optional<std::string> json_file;
  std::optional<std::string> results_file;

  /// What starts a worker.
  std::vector<std::string> worker_command() const;
};

/// Returns nothing once it has answered --help or --version. Throws usage_error.
std::optional<options> parse_options(std::vector<std::string> words);

}  // namespace clgauge::tune

#pragma once

#include <array>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "gate/bisect/bisection.hpp"
#include "gate/verdicts/rules.hpp"

namespace clgauge::gate {

/// For `perf_gate compare`.
struct stored_options {
  std::vector<std::string> baseline_files;
  std::vector<std::string> candidate_files;
  row_filters filters;
  std::string metric = "real_time";
  double noise = 0.05;  ///< The least spread between processes to assume, as a fraction.
};

/// For `perf_gate export`.
struct export_options {
  std::vector<std::string> files;
  std::string out;
};

struct options {
  std::variant<live_options, stored_options, bisect_options, export_options> command;
  gate::rules rules;
  std::optional<std::string> known_failures_file;
  std::optional<std::string> markdown_file;
  std::optional<std::string> junit_file;
  std::optional<std::string> json_file;
  std::array<std::optional<std::string>, 2> save_files;  ///< For the baseline and the candidate.
};

/// Empty if the arguments asked for help or the version, which is then printed. Throws usage_error.
std::optional<options> parse_command_line(std::vector<std::string> arguments);

}  // namespace clgauge::gate

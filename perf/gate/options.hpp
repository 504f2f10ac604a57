#pragma once

#include <array>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "gate/judgement/rules.hpp"

namespace clgauge::gate {

struct time_limit {
  double seconds = 0;
  bool is_soft = false;  ///< Rows go on past it until they have the pairs to show some slowdown.
};

/// For `perf_gate run`. Arrays hold the baseline's value, then the candidate's.
struct live_options {
  std::array<std::string, 2> typed_commands;
  std::array<std::vector<std::string>, 2> commands;  ///< As words, with the suite's flags.
  std::array<std::optional<std::string>, 2> save_files;
  gate::time_limit time_limit;
  double timeout_seconds = 0;
};

/// For `perf_gate compare`.
struct stored_options {
  std::vector<std::string> baseline_files;
  std::vector<std::string> candidate_files;
  std::string metric;
  double noise = 0;  ///< The least spread between processes to assume, as a fraction.
};

struct options {
  std::variant<live_options, stored_options> evidence;
  gate::rules rules;
  std::optional<std::string> known_failures_file;
  std::optional<std::string> markdown_file;
  std::optional<std::string> junit_file;
  std::optional<std::string> json_file;
};

/// Empty if the arguments asked for help or the version, which is then printed. Throws usage_error.
std::optional<options> parse_command_line(std::vector<std::string> arguments);

}  // namespace clgauge::gate

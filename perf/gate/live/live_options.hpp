#pragma once

#include <array>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "gate/data/row_filters.hpp"
#include "support/clock.hpp"
#include "support/quantities.hpp"

namespace clgauge::gate {

// Arrays of two hold the baseline's value, then the candidate's.
inline constexpr std::size_t baseline_index = 0;
inline constexpr std::size_t candidate_index = 1;

/// For `perf_gate run`.
struct live_options {
  std::array<std::string, 2> typed_commands;
  std::array<std::vector<std::string>, 2> commands;  ///< As words, with the suite's flags.
  row_filters filters;
  std::set<std::string> only_rows;  ///< Empty for all rows.
  std::optional<clgauge::time_limit> time_limit;
  double timeout_seconds = default_timeout_seconds;
};

}  // namespace clgauge::gate

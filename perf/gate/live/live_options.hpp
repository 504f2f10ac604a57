#pragma once

#include <array>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "gate/data/row_filters.hpp"

namespace clgauge::gate {

// Arrays of two hold the baseline's value, then the candidate's.
inline constexpr std::size_t baseline_index = 0;
inline constexpr std::size_t candidate_index = 1;

struct time_limit {
  double seconds = 0;
  bool is_soft = false;  ///< Rows that may be much slower are measured past it.
};

/// For `perf_gate run`.
struct live_options {
  std::array<std::string, 2> typed_commands;
  std::array<std::vector<std::string>, 2> commands;  ///< As words, with the suite's flags.
  row_filters filters;
  std::set<std::string> only_rows;  ///< Empty for all rows.
  std::optional<gate::time_limit> time_limit;
  double timeout_seconds = 0;
};

}  // namespace clgauge::gate

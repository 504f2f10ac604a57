#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace clgauge::gate {

/// What one process measured for one row. Repetitions inside a process are not independent, so
/// this is the unit of evidence.
struct process_time {
  double seconds = 0;
  std::optional<double> repetition_spread{};  ///< Standard deviation over mean, where known.
  double cpu_seconds = 0;                     ///< Kept only to be saved, as are the next two.
  std::uint64_t calls = 0;
  double bytes = 0;  ///< What a call moved on these data; zero if the suite did not say.
};

struct row_evidence {
  std::vector<process_time> times;
  std::optional<std::string> failure;  ///< One failure voids all the times.
  std::string reproduce;               ///< The suite's flags that run this row alone, if known.
};

/// All that is known about the baseline or the candidate.
struct side {
  std::string source;  ///< The command or the files, for people.
  std::map<std::string, std::string> context;
  std::map<std::string, row_evidence> rows;
  std::map<std::string, std::string> left_out;  ///< Row name to reason.
};

struct both_sides {
  side baseline;
  side candidate;
};

}  // namespace clgauge::gate

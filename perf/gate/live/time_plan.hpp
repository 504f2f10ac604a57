#pragma once

#include <optional>
#include <string>
#include <vector>

#include "gate/live/live_options.hpp"
#include "gate/verdicts/verdict.hpp"

namespace clgauge::gate {

/// A row that wants another pair.
struct open_row {
  std::string name;
  gate::need need;
  std::size_t pairs;  ///< So far.
  double seconds;     ///< What one more is expected to take.
};

/// What a row's first pair may take, going by its size.
double guess_seconds(const model::row_description& row);

/// Decides which rows get the time that is left. `elapsed` is in seconds since the run began.
class time_plan {
 public:
  /// Without a limit, it takes a soft one of a second a row, and at least a minute.
  time_plan(std::optional<time_limit> limit, std::size_t rows);

  double limit_seconds() const { return limit_.seconds; }

  bool has_time_for(const open_row& row, double elapsed) const;

  /// Those of `rows` that the next pair of processes is to measure.
  std::vector<open_row> next_pair(std::vector<open_row> rows, double elapsed) const;

  /// The most that the rounds of one row may take, if all `rows` are to be screened in time.
  double max_round_seconds(const std::vector<open_row>& rows, double elapsed) const;

  /// Such as "24 rows; expect about 20 s, and at most 60 s".
  std::string forecast(const std::vector<open_row>& rows, double elapsed) const;

 private:
  time_limit limit_;
};

}  // namespace clgauge::gate

#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <string>

#include "gate/live/worker_pair.hpp"
#include "gate/verdicts/judge.hpp"

namespace clgauge::gate {

/// Measures two suites against each other, one pair of processes after another.
class live_run {
 public:
  /// Starts the first pair to learn its rows. Throws usage_error if a side cannot start, or if the
  /// sides cannot be compared.
  live_run(const live_options& options, const rules& rules);

  /// Spends pairs on the undecided rows until none is left, time is up or a signal arrives. Calls
  /// `on_progress` after each measurement, and says whether that was the last of its pair.
  void measure(const std::function<void(bool ends_pair)>& on_progress);

  /// The verdicts so far.
  judgement verdicts() const;

  /// One side so far as a result file, with each process as one repetition.
  json result_file(std::size_t index) const;

 private:
  row_pair rows_to_measure(const std::string& name);
  bool has_time_for(const std::string& name) const;
  double elapsed_seconds() const;

  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  time_limit time_limit_;
  const rules& rules_;
  worker_pair workers_;
  both_sides sides_;
  error_rates alpha_;
  std::map<std::string, int> failed_attempts_;
  bool has_finished_ = false;
};

}  // namespace clgauge::gate

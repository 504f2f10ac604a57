#pragma once

#include <functional>
#include <map>
#include <string>

#include "gate/live/time_plan.hpp"
#include "gate/live/worker_pair.hpp"
#include "gate/verdicts/judge.hpp"
#include "model/result_file.hpp"

namespace clgauge::gate {

/// Measures two suites against each other, one pair of processes after another.
class live_run {
 public:
  /// Starts the first pair to learn its rows. Throws usage_error if a side cannot start, or if the
  /// sides cannot be compared.
  live_run(const live_options& options, const rules& rules);

  /// Spends pairs on the undecided rows until none is left, time is up, a signal arrives or no
  /// worker starts. Calls `on_progress` after each measurement, and says whether that was the last
  /// of its pair.
  void measure(const std::function<void(bool ends_pair)>& on_progress = [](bool) {});

  /// The verdicts so far.
  judgement verdicts() const;

  /// Empty once `measure` has ended by itself.
  const std::optional<remark>& why_unfinished() const { return why_unfinished_; }

  const both_sides& sides() const { return sides_; }

  /// One side so far as a result file, with each process as one repetition.
  json result_file(std::size_t index) const;

 private:
  struct row_progress {
    double last_seconds = 0;  ///< What its last measurement took.
    int failed_attempts = 0;  ///< Among those in which the baseline took part.
  };

  row_pair sides_to_run(const std::string& name);
  std::vector<open_row> open_rows();
  void measure_with_one_pair(const std::vector<open_row>& rows, int number,
                             const std::function<void(bool)>& on_progress);

  double elapsed() const { return wall_seconds() - start_; }

  double start_ = wall_seconds();
  const rules& rules_;
  worker_pair workers_;
  both_sides sides_;
  time_plan plan_;
  std::map<std::string, row_progress> progress_;
  std::optional<remark> why_unfinished_ = remark{model::interrupted_reason};
};

}  // namespace clgauge::gate

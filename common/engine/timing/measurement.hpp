#pragma once

#include <limits>
#include <string>

#include "engine/timing/stopwatch.hpp"

namespace clgauge {

/// One row from its set-up, through its timed calls, to the checks that make those times count.
/// Members throw as the runner's do.
class measurement {
 public:
  /// Sets `row` up and checks a first call, unless this process `has_checked` the row before.
  measurement(runner& runner, const row& row, const std::string& timer, const std::string& cache,
              bool has_checked = false);

  /// It includes any kernel that the first call compiled.
  double first_call_seconds() const { return first_call_seconds_; }

  clgauge::stopwatch& stopwatch() { return stopwatch_; }

  /// A burst of the stopwatch, with the implementation's counters.
  model::sample time(const burst_limits& limits);

  /// Before a last burst that will be a single long call. That call then runs on poisoned outputs,
  /// which saves `verify` a call of its own unless that needs unseen inputs.
  void poison_for_last_call();

  /// Checks what the last timed call left, one more call on poisoned outputs, and the inputs. It
  /// also checks that the timed calls did the same work as a checked one. If asked to, it gives the
  /// further call inputs that no call has seen, where the problem has any.
  void verify(bool checks_unseen_inputs = true);

 private:
  void expect_device_work() const;
  void expect_no_shortcut_on_right_outputs();
  void expect_no_shortcut_on_repeated_inputs();

  runner& runner_;
  double first_call_seconds_;
  clgauge::stopwatch stopwatch_;
  double fastest_call_seconds_ = std::numeric_limits<double>::infinity();
  bool has_called_;
  bool is_poisoned_ = false;
  std::optional<double> fresh_call_seconds_;  ///< Of the last burst, if that was one poisoned call.
};

}  // namespace clgauge

#pragma once

// A configuration can be right on the timed shape alone, say if it drops the tail of an array. So
// it is confirmed on all that verify_suite tries before it may win. That is too dear for each
// trial.

#include "tune/run/bench.hpp"
#include "tune/run/trial_log.hpp"

namespace clgauge::tune {

/// Confirms a verified trial, or rejects it. Returns false, and does neither, if the suite is too
/// old for that. It changes nothing of `contest`, so threads can call it on trials of their own.
bool confirm_trial(trial& tried, const contest& contest, bench& bench, worker::supervisor& worker);

/// Confirms trials of a contest one after another, and saves the outcomes.
class confirmer {
 public:
  confirmer(contest& contest, bench& bench, trial_log& trial_log)
      : contest_(contest), bench_(bench), trial_log_(trial_log) {}

  /// Whether the trial can win. That is found out now, unless it is known.
  bool passes(std::size_t index);

  /// Tries the challengers, the fastest first, until one passes and so is the new leader. Past
  /// `deadline` it tries only a few, unless there is no leader to fall back on.
  void settle_leader(double deadline);

  /// Started when it is first needed, and ended with this object.
  worker::supervisor& own_worker();

 private:
  contest& contest_;
  bench& bench_;
  trial_log& trial_log_;
  std::optional<worker::supervisor> worker_;
};

}  // namespace clgauge::tune

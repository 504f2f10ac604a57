#pragma once

#include <set>

#include "support/clock.hpp"
#include "tune/run/contest.hpp"

namespace clgauge::tune {

/// What a worker does next while the search goes on.
struct job {
  trial tried;

  /// Its place among the contest's trials, unless it is a new one.
  std::optional<std::size_t> index{};

  /// Whether it is to be confirmed. Otherwise it is screened.
  bool confirms = false;
};

/// Whether a configuration with these bursts needs no more. The finals settle the close ones.
bool is_timed_enough(const trial& tried, double best_seconds);

/// Chooses the earlier trials that a worker goes back to:
///
/// - The fastest one is confirmed, since a wrong one would draw the search towards its like.
/// - One that may have failed by bad luck gets its second chance.
/// - One that was dropped as a clear loser to a trial that has since been rejected is timed
/// further.
///
/// The caller must hold the lock that guards the contest.
class second_looks {
 public:
  explicit second_looks(const contest& contest) : contest_(contest) {}

  /// Without spare time, looks that change nothing may take only a small share of the time.
  std::optional<job> next(bool has_spare_time);

  /// Takes note of a job that `next` gave, with its trial as the job has left it.
  void end(const job& done, double seconds);

 private:
  job begin(std::size_t index, bool confirms);

  const contest& contest_;
  double start_ = wall_seconds();
  std::set<std::size_t> in_progress_;
  std::size_t confirming_ = 0;
  bool has_rejected_a_challenger_ = false;

  // The time that went into looks which changed nothing.
  double passed_confirmation_seconds_ = 0;
  double failed_retry_seconds_ = 0;
};

}  // namespace clgauge::tune

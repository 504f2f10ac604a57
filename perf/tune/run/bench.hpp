#pragma once

#include <atomic>
#include <deque>

#include "comparison/rounds.hpp"
#include "tune/run/contest.hpp"
#include "tune/run/device_turns.hpp"

namespace clgauge::tune {

/// A call this long is not changed by what ran before it.
inline constexpr double long_call_seconds = 0.1;

/// What the threads that measure one problem share, and the steps that they all take.
class bench {
 public:
  /// `suite` is the pattern for all workers.
  bench(const contest& contest, const worker::supervisor& suite);
  ~bench();
  bench(const bench&) = delete;
  bench& operator=(const bench&) = delete;

  device_turns turns;

  /// How many workers may run at once.
  std::atomic<std::size_t> workers = 1;

  /// What it takes a further worker to make the data and the reference.
  double set_up_seconds = 0;

  /// The fastest verified call so far, and what it takes to check one. They say what a hang is.
  std::atomic<double> best_seconds = forever;
  std::atomic<double> check_seconds = 0;

  /// The longest that a configuration has taken to pass `verify_all_shapes`.
  std::atomic<double> verify_seconds = 0;

  /// A worker that has run nothing. Call these two from the main thread only.
  worker::supervisor fresh_worker();

  /// Starts workers for `fresh_worker` to hand out, since a GPU's driver takes a while to start.
  void launch_spare_workers(std::size_t count);

  /// Has `worker` make the data and the reference, unless it has them. Returns how long that would
  /// take another worker. Throws usage_error if it cannot start, or else model::row_error.
  double load(worker::supervisor& worker, const model::row_description& row);

  /// Loads, compiles and checks a first call, all of which `is_too_late` may end as a hang.
  worker::opened_row open(worker::supervisor& worker, const model::row_description& row,
                          const std::function<bool()>& is_too_late);

  /// Runs `row` on all that verify_suite would try. Returns false if the suite is too old for that,
  /// and throws model::row_error if the row fails. `sanitized` gets the sanitizer's remarks.
  bool verify_all_shapes(worker::supervisor& worker, const model::row_description& row,
                         model::sanitizer_report& sanitized);

  /// Runs `requests`, which make calls of about `call_seconds`, or of the best time if that is
  /// longer. Throws model::row_error if the worker is silent for many times as long.
  void cut_off_hangs(worker::supervisor& worker, double call_seconds, bool shares_cores,
                     const std::function<bool()>& is_too_late, const device_turns::step& requests);

 private:
  const worker::supervisor& suite_;
  std::deque<worker::supervisor> spares_;

  /// In which the first worker leaves a case's reference for the others. It lies in memory and has
  /// no name, so nothing is left behind.
  int reference_file_;
};

}  // namespace clgauge::tune

#include "tune/run/finals.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <future>
#include <random>

#include "support/clock.hpp"
#include "tune/run/ranking.hpp"
#include "worker/progress_line.hpp"

namespace clgauge::tune {
namespace {

// The screening's times were taken minutes apart, so any of its fastest may be the best. One
// process narrows those down to the finalists.
constexpr std::size_t max_shortlisted = 16;
constexpr double shortlist_ratio = 1.6;
constexpr std::size_t max_finalists = 5;

// Processes come in groups of `least_finals_processes`. Each group that leaves the result open is
// followed by one with twice the rounds, since a noisy machine needs many.
constexpr std::size_t max_groups = 4;
constexpr std::size_t first_rounds = 10;

using indices = std::vector<std::size_t>;

/// A trial that has passed its screening fails now.
struct late_failure {
  std::size_t trial;
  model::row_error error;
};

bool never_too_late() { return false; }

/// The least that a trial takes of a process: a build from the driver's cache, two calls and their
/// checks.
double least_seconds(double call_seconds, const bench& bench) {
  constexpr double cached_build_seconds = 0.03;
  return cached_build_seconds + 2 * (call_seconds + bench.check_seconds);
}

/// The first of `trials` that one process has time for, but at least two.
indices within(double seconds, indices trials, const problem& problem, const bench& bench) {
  std::size_t count = 0;
  for (seconds -= bench.set_up_seconds; count < trials.size(); ++count) {
    seconds -= least_seconds(problem.trials[trials[count]].seconds(), bench);
    if (seconds < 0 && count >= 2) break;
  }
  trials.resize(count);
  return trials;
}

std::optional<std::size_t> verified_start(const problem& problem) {
  const std::optional<std::size_t> start = problem.start();
  return start && problem.trials[*start].is_verified() ? start : std::nullopt;
}

double least_seconds_of_start(const problem& problem, const bench& bench) {
  const std::optional<std::size_t> start = verified_start(problem);
  return start ? least_seconds(problem.trials[*start].seconds(), bench) : 0;
}

/// One fresh process, in which several trials share the data and take turns.
class finals_process {
 public:
  finals_process(const problem& problem, bench& bench, worker::supervisor worker)
      : problem_(problem), bench_(bench), worker_(std::move(worker)) {}

  /// Compiles each trial, and checks its first call.
  void open(const indices& trials) {
    for (const std::size_t each : trials) {
      rows_[each] = problem_.row_of(problem_.trials[each]);
      blaming(each, [&] { bench_.open(worker_, rows_[each], never_too_late); });
    }
  }

  /// Adds as many of the `wanted` rounds as `seconds` allow, but at least one. The last one also
  /// verifies each trial.
  void run_rounds(indices trials, std::size_t wanted, double seconds) {
    double round_seconds = burst_seconds;
    for (const std::size_t each : trials) {
      if (!is_far_behind(each)) round_seconds += turn_seconds(each);
    }
    const auto count = static_cast<std::size_t>(
        std::clamp(seconds / round_seconds, 1.0, static_cast<double>(wanted)));
    bench_.turns.timed(worker_, [&] {
      for (std::size_t number = 1; number <= count; ++number) {
        std::ranges::shuffle(trials, order_);
        round& bursts = rounds_.emplace_back();
        for (const std::size_t each : trials) {
          if (is_far_behind(each) && number != 1 && number != count) continue;
          blaming(each, [&] { bursts[each] = take_turn(each, number == count); });
        }
      }
    });
  }

  const process_rounds& rounds() const { return rounds_; }

 private:
  double call_seconds(std::size_t trial) const { return problem_.trials[trial].seconds(); }

  /// Such as a slow starting configuration, which would take all of the time.
  bool is_far_behind(std::size_t trial) const {
    return call_seconds(trial) > std::max(4 * bench_.best_seconds, burst_seconds);
  }

  /// A case only sets its arguments anew for a turn, but a C++ implementation may allocate too.
  bool needs_warm_up(std::size_t trial) const {
    return call_seconds(trial) < (rows_.at(trial).type.empty() ? burst_seconds : long_call_seconds);
  }

  double turn_seconds(std::size_t trial) const {
    const double call = call_seconds(trial);
    return std::max(call, burst_seconds) + (needs_warm_up(trial) ? call : 0);
  }

  model::sample take_turn(std::size_t trial, bool verifies) {
    model::sample burst;
    bench_.cut_off_hangs(worker_, 2 * call_seconds(trial), false, never_too_late, [&] {
      worker_.ask({{"do", "reopen"}, {"description", rows_.at(trial)}});
      const bool is_long = call_seconds(trial) >= long_call_seconds;
      if (needs_warm_up(trial)) worker_.time(1, burst_seconds);
      burst = worker_.time(max_burst_calls, burst_seconds, /*poisons=*/is_long && verifies);
      if (verifies) worker_.close();
    });
    return burst;
  }

  static void blaming(std::size_t trial, const std::function<void()>& step) try {
    step();
  } catch (const model::row_error& error) {
    throw late_failure{trial, error};
  }

  const problem& problem_;
  bench& bench_;
  worker::supervisor worker_;
  std::map<std::size_t, model::row> rows_;
  process_rounds rounds_;
  std::mt19937 order_{std::random_device{}()};
};

/// Where calls are long and time is short, there are fewer finalists, and no shortlist.
indices choose_finalists(const problem& problem, bench& bench, double seconds_left) {
  indices trials = problem.fastest_trials();
  std::erase_if(trials, [&](std::size_t each) {
    return problem.trials[each].seconds() > shortlist_ratio * bench.best_seconds;
  });
  trials.resize(std::min(trials.size(), max_shortlisted));
  const double per_process = seconds_left / (least_finals_processes + 1);
  trials = within(per_process - least_seconds_of_start(problem, bench), trials, problem, bench);
  if (trials.size() <= max_finalists) return trials;

  worker::show_progress(fmt::format("timing the fastest {} again", trials.size()));
  finals_process process(problem, bench, bench.fresh_worker());
  process.open(trials);
  for (std::size_t rounds = first_rounds / 2; trials.size() > max_finalists; rounds *= 2) {
    process.run_rounds(trials, rounds, seconds_left / 6);
    trials = by_speed({process.rounds()}, trials);
    trials.resize(std::max(max_finalists, (trials.size() + 1) / 2));
  }
  return trials;
}

/// They set up side by side, as far as the workers allow, and then time one after another.
std::vector<process_rounds> run_group(const problem& problem, bench& bench, const indices& trials,
                                      std::size_t rounds, double seconds) {
  const auto run_process = [&](worker::supervisor worker) {
    finals_process process(problem, bench, std::move(worker));
    process.open(trials);
    process.run_rounds(trials, rounds, seconds / least_finals_processes);
    return process.rounds();
  };
  std::vector<process_rounds> processes;
  std::deque<std::future<process_rounds>> threads;
  while (processes.size() < least_finals_processes) {
    while (threads.size() <
           std::min<std::size_t>(bench.workers, least_finals_processes - processes.size())) {
      threads.push_back(std::async(std::launch::async, run_process, bench.fresh_worker()));
    }
    processes.push_back(threads.front().get());
    threads.pop_front();
  }
  return processes;
}

void run_finals(problem& problem, bench& bench, double deadline) {
  indices finalists = choose_finalists(problem, bench, deadline - wall_seconds());
  if (const std::optional<std::size_t> start = verified_start(problem);
      start && std::ranges::count(finalists, *start) == 0) {
    finalists.push_back(*start);
  }
  std::vector<process_rounds> processes;
  const std::optional<std::size_t> favourite =
      problem.start_wins_ties ? problem.start() : std::nullopt;
  indices undecided = finalists;
  for (std::size_t group = 0; group < max_groups; ++group) {
    worker::show_progress(
        fmt::format("finals of {}, after {} processes", undecided.size(), processes.size()));
    const double start = wall_seconds();
    // The rest of the time is for starting, building and checking.
    for (process_rounds& each :
         run_group(problem, bench, undecided, first_rounds << group, 0.6 * (deadline - start))) {
      processes.push_back(std::move(each));
    }
    const ranking& ranked = problem.finals.emplace(rank(processes, finalists, favourite));
    if (is_settled(ranked) || deadline - wall_seconds() < wall_seconds() - start) return;
    undecided = {ranked.winner};
    for (const rival& other : ranked.rivals) {
      if (ties(other)) undecided.push_back(other.trial);
    }
  }
}

}  // namespace

double least_finals_seconds(const problem& problem, const bench& bench) {
  if (bench.best_seconds == forever) return 0;
  return (least_finals_processes + 1) *
         (bench.set_up_seconds + least_seconds_of_start(problem, bench) +
          2 * least_seconds(bench.best_seconds, bench));
}

void hold_finals(problem& problem, bench& bench, journal& journal, double deadline) {
  for (indices verified; !(verified = problem.fastest_trials()).empty();) {
    bench.best_seconds = problem.trials[verified.front()].seconds();
    try {
      return run_finals(problem, bench, deadline);
    } catch (const late_failure& failure) {
      trial& failed = problem.trials[failure.trial];
      failed = {failed.space, failed.at, failure.error.status,
                std::string("when it was run again: ") + failure.error.what()};
      journal.add(failed);
      problem.finals.reset();
    }
  }
}

}  // namespace clgauge::tune

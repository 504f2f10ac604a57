#include "tune/run/finals.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <future>

#include "support/clock.hpp"
#include "tune/run/confirmation.hpp"
#include "tune/run/ranking.hpp"
#include "tune/run/rejection.hpp"
#include "worker/progress_line.hpp"

namespace clgauge::tune {
namespace {

// The screening's times were taken minutes apart, so any of its fastest may be the best. One
// process narrows those down to the finalists.
constexpr std::size_t max_shortlisted = 16;
constexpr double shortlist_ratio = 1.6;
constexpr std::size_t max_finalists = 5;

using stopping_rule::burst_seconds;
using stopping_rule::first_rounds;
using indices = std::vector<std::size_t>;

bool never_too_late() { return false; }

/// The least that a trial takes of a process: a build from the driver's cache, two calls and their
/// checks.
double least_seconds(double call_seconds, const bench& bench) {
  constexpr double cached_build_seconds = 0.03;
  return cached_build_seconds + 2 * (call_seconds + bench.check_seconds);
}

/// The first of `trials` that one process has time for, but at least two.
indices within(double seconds, indices trials, const contest& contest, const bench& bench) {
  std::size_t count = 0;
  for (seconds -= bench.set_up_seconds; count < trials.size(); ++count) {
    seconds -= least_seconds(contest.trials[trials[count]].seconds(), bench);
    if (seconds < 0 && count >= 2) break;
  }
  trials.resize(count);
  return trials;
}

std::optional<std::size_t> verified_start(const contest& contest) {
  const std::optional<std::size_t> start = contest.start();
  return start && contest.trials[*start].is_verified() ? start : std::nullopt;
}

double least_seconds_of_start(const contest& contest, const bench& bench) {
  const std::optional<std::size_t> start = verified_start(contest);
  return start ? least_seconds(contest.trials[*start].seconds(), bench) : 0;
}

/// One fresh process, in which several trials share the data and take turns.
class finals_process {
 public:
  finals_process(const contest& contest, bench& bench, worker::supervisor worker)
      : contest_(contest), bench_(bench), worker_(std::move(worker)) {}

  /// Compiles each trial, and checks its first call.
  void open(const indices& trials) {
    for (const std::size_t each : trials) {
      rows_[each] = contest_.row_of(contest_.trials[each]);
      comparison::step_of(each, [&] { bench_.open(worker_, rows_[each], never_too_late); });
    }
  }

  /// Adds as many of the `wanted` rounds as `seconds` allow, but at least one. The last one also
  /// verifies each trial.
  void run_rounds(const indices& trials, std::size_t wanted, double seconds) {
    double round_seconds = burst_seconds;
    for (const std::size_t each : trials) {
      if (!is_far_behind(each)) round_seconds += turn_seconds(each);
    }
    const auto count = static_cast<std::size_t>(
        std::clamp(seconds / round_seconds, 1.0, static_cast<double>(wanted)));
    const auto burst_of = [&](std::size_t trial, std::size_t index) {
      const bool is_last = index + 1 == count;
      const bool sits_out = is_far_behind(trial) && index != 0 && !is_last;
      return sits_out ? std::nullopt : std::optional(take_turn(trial, is_last));
    };
    bench_.turns.timed(worker_, [&] {
      rounds_.append_range(comparison::alternate(
          trials, burst_of, [&](const auto& rounds) { return rounds.size() == count; }));
    });
  }

  const process_rounds& rounds() const { return rounds_; }

 private:
  double call_seconds(std::size_t trial) const { return contest_.trials[trial].seconds(); }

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
      burst = comparison::time_burst(worker_, /*poisons=*/is_long && verifies);
      if (verifies) worker_.close();
    });
    return burst;
  }

  const contest& contest_;
  bench& bench_;
  worker::supervisor worker_;
  std::map<std::size_t, model::row_description> rows_;
  process_rounds rounds_;
};

/// Where calls are long and time is short, there are fewer finalists, and no shortlist.
indices choose_finalists(const contest& contest, bench& bench, double seconds_left) {
  indices trials = contest.fastest_trials();
  // The time was too short to confirm these, and any of them may be fast because it is wrong.
  trials.erase(trials.begin(), trials.begin() + std::ssize(contest.challengers()));
  std::erase_if(trials, [&](std::size_t each) {
    return contest.trials[each].seconds() > shortlist_ratio * bench.best_seconds;
  });
  trials.resize(std::min(trials.size(), max_shortlisted));
  const double per_process = seconds_left / (stopping_rule::processes_in_group + 1);
  trials = within(per_process - least_seconds_of_start(contest, bench), trials, contest, bench);
  if (trials.size() <= max_finalists) return trials;

  worker::show_progress(fmt::format("timing the fastest {} again", trials.size()));
  finals_process process(contest, bench, bench.fresh_worker());
  process.open(trials);
  for (std::size_t rounds = first_rounds / 2; trials.size() > max_finalists; rounds *= 2) {
    process.run_rounds(trials, rounds, seconds_left / 6);
    trials = by_speed({process.rounds()}, trials);
    trials.resize(std::max(max_finalists, (trials.size() + 1) / 2));
  }
  return trials;
}

/// They set up side by side, as far as the workers allow, and then time one after another.
std::vector<process_rounds> run_group(const contest& contest, bench& bench, const indices& trials,
                                      std::size_t rounds, double seconds) {
  const auto run_process = [&](worker::supervisor worker) {
    finals_process process(contest, bench, std::move(worker));
    process.open(trials);
    process.run_rounds(trials, rounds, seconds / stopping_rule::processes_in_group);
    return process.rounds();
  };
  std::vector<process_rounds> processes;
  std::deque<std::future<process_rounds>> threads;
  while (processes.size() < stopping_rule::processes_in_group) {
    while (threads.size() < std::min<std::size_t>(bench.workers, stopping_rule::processes_in_group -
                                                                     processes.size())) {
      threads.push_back(std::async(std::launch::async, run_process, bench.fresh_worker()));
    }
    processes.push_back(threads.front().get());
    threads.pop_front();
  }
  return processes;
}

/// A winner that fails on other shapes leaves the finalists, and the others are ranked again.
ranking rank_with_confirmed_winner(const std::vector<process_rounds>& processes, indices& finalists,
                                   const contest& contest, confirmer confirmer) {
  for (;;) {
    ranking ranked = rank(processes, finalists, contest.start());
    if (confirmer.passes(ranked.winner)) return ranked;
    std::erase(finalists, ranked.winner);
  }
}

std::vector<std::string> idle_names_at(const row_space& space, const point& at,
                                       worker::supervisor& worker) {
  std::vector<std::string> names = worker.idle_names(space.row_at(at));
  std::erase_if(names, [&](const std::string& name) { return !space.is_searched(name); });
  return names;
}

/// `at` with the start's value for one more of `names`. Empty if `where` allows none such.
std::optional<point> step_towards_start(const row_space& space, const point& at,
                                        const std::vector<std::string>& names) {
  for (const std::string& name : names) {
    point twin = space.with_start_values(at, {name});
    if (twin != at && space.points().allows(twin)) return twin;
  }
  return std::nullopt;
}

/// A twin that the search has not reached is the same program, so it takes over the times.
std::size_t trial_of_twin(contest& contest, const trial& original, const point& at) {
  if (const auto tried = contest.find(original.space, at)) return *tried;
  contest.trials.push_back(
      {.space = original.space, .at = at, .samples = original.samples, .opened = original.opened});
  return contest.trials.size() - 1;
}

/// Finds the names whose values make no difference to the winner, as when the source has a #define
/// of its own. Only noise has chosen those values, so the winner becomes its twin with the start's.
void reset_idle_names(contest& contest, ranking& ranked, confirmer& confirmer) {
  const trial winner = contest.trials[ranked.winner];
  const row_space& space = contest.spaces[winner.space];
  point at = winner.at;
  std::vector<std::string> names = idle_names_at(space, at, confirmer.own_worker());
  ranked.idle_names = names;
  // Two names can each be idle only because of the other's value, as in `#if A || B`. So one name
  // is reset at a time, and the suite is asked again.
  while (const std::optional<point> twin = step_towards_start(space, at, names)) {
    at = *twin;
    names = idle_names_at(space, at, confirmer.own_worker());
  }
  if (const std::size_t twin = trial_of_twin(contest, winner, at); confirmer.passes(twin)) {
    ranked.winner = twin;
    ranked.idle_names = names;
  }

  // The winner's twins are no rivals of it.
  const auto without_idle_values = [&](std::size_t index) {
    return space.with_start_values(contest.trials[index].at, ranked.idle_names);
  };
  std::erase_if(ranked.rivals, [&](const rival& other) {
    return contest.trials[other.trial].space == winner.space &&
           without_idle_values(other.trial) == without_idle_values(ranked.winner);
  });
}

/// A tie is offered as an equal of the winner, so it is listed only if it is confirmed in time.
void confirm_ties(ranking& ranked, const contest& contest, confirmer& confirmer, double deadline) {
  std::erase_if(ranked.rivals, [&](const rival& other) {
    if (!ties(other) || contest.can_win(contest.trials[other.trial])) return false;
    return wall_seconds() > deadline || !confirmer.passes(other.trial);
  });
}

void run_finals(contest& contest, bench& bench, trial_log& trial_log, std::size_t leader,
                double deadline) {
  const double end_of_timing = deadline - bench.verify_seconds;
  indices finalists = choose_finalists(contest, bench, end_of_timing - wall_seconds());
  // The leader is confirmed, so with it the finals have a winner even if all others fail.
  for (const std::size_t each : {leader, verified_start(contest).value_or(leader)}) {
    if (!std::ranges::contains(finalists, each)) finalists.push_back(each);
  }
  std::vector<process_rounds> processes;
  indices undecided = finalists;
  ranking ranked;
  for (std::size_t group = 0; group < stopping_rule::max_groups; ++group) {
    worker::show_progress(
        fmt::format("finals of {}, after {} processes", undecided.size(), processes.size()));
    const double start = wall_seconds();
    const double seconds = stopping_rule::rounds_share * (end_of_timing - start);
    processes.append_range(run_group(contest, bench, undecided, first_rounds << group, seconds));
    ranked = rank_with_confirmed_winner(processes, finalists, contest, {contest, bench, trial_log});
    contest.finals = ranked;
    if (is_settled(ranked) || end_of_timing - wall_seconds() < wall_seconds() - start) break;
    undecided = {ranked.winner};
    for (const rival& other : ranked.rivals) {
      if (ties(other)) undecided.push_back(other.trial);
    }
  }
  confirmer confirmer(contest, bench, trial_log);
  reset_idle_names(contest, ranked, confirmer);
  confirm_ties(ranked, contest, confirmer, deadline);
  contest.finals = ranked;
}

}  // namespace

double least_finals_seconds(const contest& contest, const bench& bench) {
  if (bench.best_seconds == forever) return 0;
  // Both the leader and the winner may still have to be confirmed.
  return 2 * bench.verify_seconds +
         (stopping_rule::processes_in_group + 1) *
             (bench.set_up_seconds + least_seconds_of_start(contest, bench) +
              2 * least_seconds(bench.best_seconds, bench));
}

void hold_finals(contest& contest, bench& bench, trial_log& trial_log, double deadline) {
  for (;;) {
    confirmer(contest, bench, trial_log).settle_leader(deadline);
    const std::optional<std::size_t> leader = contest.leader();
    if (!leader) return;
    bench.best_seconds = contest.trials[*leader].seconds();
    try {
      return run_finals(contest, bench, trial_log, *leader, deadline);
    } catch (const comparison::subject_failure& late) {
      trial& failed = contest.trials[late.subject];
      reject_unless_forgiven(failed, contest.spaces[failed.space], late.cause,
                             "when it was run again: ");
      trial_log.add(failed);
      contest.finals.reset();
    }
  }
}

}  // namespace clgauge::tune

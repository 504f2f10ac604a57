#include "gate/live/worker_pair.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <future>

#include "comparison/blame.hpp"

namespace clgauge::gate {
namespace {

worker::supervisor start_suite(const live_options& options, std::size_t index) try {
  worker::supervisor suite(options.commands.at(index), options.timeout_seconds);
  side().set_context(suite.hello().context);  // Refuses a later schema.
  return suite;
} catch (const usage_error& error) {
  throw usage_error(fmt::format("the {} ({}) cannot run: {}",
                                index == baseline_index ? "baseline" : "candidate",
                                options.typed_commands.at(index), error.what()));
}

/// Each suite budgets the whole memory for itself. One of release 0.1.0 states no share.
bool fits_twice(const row_pair& rows) {
  return std::ranges::all_of(
      rows, [](const row_result* row) { return row == nullptr || row->row.memory_share <= 0.5; });
}

void note_failure(const row_pair& rows, const comparison::subject_failure& failure) {
  rows[failure.subject]->end_with(failure.cause);
  if (failure.subject != candidate_index || !comparison::may_be_chance(failure.cause)) return;
  rows[candidate_index]->doubts.push_back(
      {"a busy machine or a lack of memory can cause this too"});
}

/// For untimed steps, which may overlap. Returns whether all have succeeded.
bool all_at_once(const row_pair& rows, const std::vector<std::size_t>& sides,
                 const std::function<void(std::size_t)>& step) {
  std::vector<std::future<void>> steps;
  steps.reserve(sides.size());
  for (const std::size_t at : sides) {
    steps.push_back(std::async(std::launch::async, comparison::step_of, at, [&, at] { step(at); }));
  }
  bool have_succeeded = true;
  for (std::future<void>& each : steps) {
    try {
      each.get();
    } catch (const comparison::subject_failure& failure) {
      note_failure(rows, failure);
      have_succeeded = false;
    }
  }
  return have_succeeded;
}

}  // namespace

worker_pair::worker_pair(const live_options& options)
    : suites_{start_suite(options, baseline_index), start_suite(options, candidate_index)} {}

bool worker_pair::measure(const row_pair& rows, const round_limits& limits) {
  const std::vector<burst_round> rounds =
      fits_twice(rows) ? run_side_by_side(rows, limits) : run_in_turn(rows, limits);
  if (rounds.empty()) {
    stop();  // The other side may still have the row open.
    return false;
  }
  const auto summary = comparison::summarize_rounds(rounds);
  for (const std::size_t index : {baseline_index, candidate_index}) {
    if (rows[index] != nullptr) rows[index]->add_sample(summary.samples[index], summary.error);
  }
  return true;
}

std::vector<burst_round> worker_pair::run_side_by_side(const row_pair& rows,
                                                       round_limits limits) try {
  const double start = wall_seconds();
  const std::vector<std::size_t> sides = shuffled_sides(rows);
  // PR_SET_PDEATHSIG kills a worker when the thread that started it ends, so start both from this
  // thread, which outlives them.
  for (const std::size_t at : sides) suites_[at].launch_worker();
  using comparison::part;
  for (const std::size_t at : sides) {
    await_start(suites_[at], at == baseline_index ? part::baseline : part::candidate);
  }
  const auto open = [&](std::size_t at) { suites_[at].open(rows[at]->row).describe(*rows[at]); };
  if (!all_at_once(rows, sides, open)) return {};

  const double opened = wall_seconds();
  limits.set_up_seconds = opened - start;
  // A side that runs alone is paired with itself.
  const auto paired = [&](const std::vector<comparison::round>& rounds) {
    return comparison::pair_up(rounds, std::ranges::min(sides), std::ranges::max(sides));
  };
  const auto rounds = comparison::alternate(
      sides, [&](std::size_t at, std::size_t) { return comparison::time_burst(suites_[at]); },
      [&](const auto& so_far) {
        return rounds_are_enough(paired(so_far), wall_seconds() - opened, limits);
      });

  // The check on unseen inputs costs a second set-up, and one pair's answer holds for the others.
  const auto close = [&](std::size_t at) {
    suites_[at].close(/*checks_unseen_inputs=*/rows[at]->samples.empty());
  };
  if (!all_at_once(rows, sides, close)) return {};
  return paired(rounds);
} catch (const comparison::subject_failure& failure) {
  note_failure(rows, failure);
  return {};
}

std::vector<burst_round> worker_pair::run_in_turn(const row_pair& rows,
                                                  const round_limits& limits) {
  std::vector<burst_round> rounds;
  for (const std::size_t at : shuffled_sides(rows)) {
    stop();  // A worker keeps the data of its last row.
    row_pair alone{};
    alone[at] = rows[at];
    const std::vector<burst_round> own = run_side_by_side(alone, limits);
    if (own.empty()) return {};
    if (rounds.empty()) rounds = own;
    rounds.resize(std::min(rounds.size(), own.size()));
    for (std::size_t round = 0; round < rounds.size(); ++round) rounds[round][at] = own[round][at];
  }
  stop();
  return rounds;
}

void worker_pair::note_skipped_checks(both_sides& sides) {
  suites_[baseline_index].note_skipped_checks(sides.baseline.context);
  suites_[candidate_index].note_skipped_checks(sides.candidate.context);
}

void worker_pair::stop() {
  // Some drivers take most of a second to shut down.
  const auto other = std::async(std::launch::async, [&] { suites_[0].stop_worker(); });
  suites_[1].stop_worker();
  other.wait();
}

std::vector<std::size_t> worker_pair::shuffled_sides(const row_pair& rows) {
  std::vector<std::size_t> sides{baseline_index, candidate_index};
  std::erase_if(sides, [&](std::size_t at) { return rows[at] == nullptr; });
  std::ranges::shuffle(sides, coin_);
  return sides;
}

}  // namespace clgauge::gate

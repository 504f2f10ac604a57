#include "gate/live/worker_pair.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <future>

#include "gate/live/time_plan.hpp"
#include "support/errors.hpp"

namespace clgauge::gate {
namespace {

// More rounds cannot remove what belongs to the process; that takes further pairs.
constexpr std::size_t max_rounds = 100;
constexpr double usual_round_seconds = 0.4;

/// The dearer a row is to set up, the more a further pair would cost, and so the more rounds pay.
constexpr double round_time_per_set_up_time = 0.7;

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

/// Runs one side's `action`, unless it takes no part. An error becomes the row's status.
bool succeeds(row_result* row, const std::function<void()>& action) try {
  if (row != nullptr) action();
  return true;
} catch (const model::row_error& error) {
  row->status = error.status;
  row->reason = error.what();
  return false;
}

/// For untimed steps, which may overlap.
bool both_at_once(const row_pair& rows, std::array<std::size_t, 2> order,
                  const std::function<void(std::size_t)>& step) {
  const auto start = [&](std::size_t index) {
    return std::async(std::launch::async,
                      [&, index] { return succeeds(rows[index], [&] { step(index); }); });
  };
  auto first = start(order[0]);
  auto second = start(order[1]);
  const bool has_first_succeeded = first.get();
  return second.get() && has_first_succeeded;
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
  const pair_summary summary = summarize_rounds(rounds);
  for (const std::size_t index : {baseline_index, candidate_index}) {
    if (rows[index] != nullptr) rows[index]->add_sample(summary.samples[index], summary.error);
  }
  return true;
}

std::vector<burst_round> worker_pair::run_side_by_side(const row_pair& rows,
                                                       const round_limits& limits) {
  const stopwatch set_up;
  const auto order = random_order();
  // PR_SET_PDEATHSIG kills a worker when the thread that started it ends, so start both from this
  // thread, which outlives them.
  for (const std::size_t at : order) {
    if (!succeeds(rows[at], [&] { suites_[at].launch_worker(); })) return {};
  }
  const auto open = [&](std::size_t at) { suites_[at].open(rows[at]->row).describe(*rows[at]); };
  if (!both_at_once(rows, order, open)) return {};

  const double seconds =
      std::min(limits.max_seconds,
               std::max(usual_round_seconds, round_time_per_set_up_time * set_up.seconds()));
  const stopwatch timing;
  std::vector<burst_round> rounds;
  do {
    burst_round& round = rounds.emplace_back();
    // In the same order each round, so that every burst follows one of the other side.
    for (const std::size_t at : order) {
      const auto time = [&] {
        round[at] = suites_[at].time(max_burst_calls, burst_seconds);
        if (rows[1 - at] == nullptr) round[1 - at] = round[at];
      };
      if (!succeeds(rows[at], time)) return {};
    }
  } while (timing.seconds() < seconds && rounds.size() < max_rounds &&
           !show_no_difference(rounds, timing.seconds(), limits.threshold));

  // The check on unseen inputs costs a second set-up, and one pair's answer holds for the others.
  const auto close = [&](std::size_t at) {
    suites_[at].close(/*checks_unseen_inputs=*/rows[at]->samples.empty());
  };
  if (!both_at_once(rows, order, close)) return {};
  return rounds;
}

std::vector<burst_round> worker_pair::run_in_turn(const row_pair& rows,
                                                  const round_limits& limits) {
  std::vector<burst_round> rounds;
  for (const std::size_t at : random_order()) {
    if (rows[at] == nullptr) continue;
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

std::array<std::size_t, 2> worker_pair::random_order() {
  const std::size_t first = coin_() % 2;
  return {first, 1 - first};
}

}  // namespace clgauge::gate

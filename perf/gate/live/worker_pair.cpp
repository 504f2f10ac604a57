#include "gate/live/worker_pair.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "gate/live/rounds.hpp"
#include "support/errors.hpp"

namespace clgauge::gate {
namespace {

using clock = std::chrono::steady_clock;
using seconds = std::chrono::duration<double>;

// A burst must be shorter than the swings of a shared machine, so that both sides meet the same.
constexpr double burst_seconds = 0.004;
constexpr std::uint64_t max_burst_calls = 1'000'000;

// Further rounds cannot remove what belongs to the process; that takes further pairs.
constexpr std::size_t min_rounds = 2;
constexpr std::size_t max_rounds = 32;

/// The dearer a pair is to set up, the more rounds it takes to get its worth out of it.
seconds time_for_rounds(seconds set_up) { return std::max(seconds(0.4), 1.5 * set_up); }

worker::supervisor start_suite(const live_options& options, std::size_t index) try {
  worker::supervisor suite(options.commands.at(index), options.timeout_seconds);
  side().set_context(suite.hello().context);
  return suite;
} catch (const usage_error& error) {
  throw usage_error(fmt::format("the {} ({}) cannot run: {}",
                                index == baseline_index ? "baseline" : "candidate",
                                options.typed_commands.at(index), error.what()));
}

}  // namespace

worker_pair::worker_pair(const live_options& options)
    : suites_{start_suite(options, baseline_index), start_suite(options, candidate_index)} {}

bool worker_pair::measure(const row_pair& rows) {
  const auto start = clock::now();
  const auto open = [&](std::size_t at) { rows[at]->row.bytes = suites_[at].open(rows[at]->row); };
  if (!on_each(rows, open)) return false;

  const bool is_alone = rows[baseline_index] == nullptr || rows[candidate_index] == nullptr;
  const auto enough = clock::now() + time_for_rounds(clock::now() - start);
  std::vector<burst_round> rounds;
  do {
    burst_round& round = rounds.emplace_back();
    const auto time = [&](std::size_t at) {
      round[at] = suites_[at].time(max_burst_calls, burst_seconds);
      if (is_alone) round[1 - at] = round[at];
    };
    if (!on_each(rows, time)) return false;
  } while (!is_alone &&
           (rounds.size() < min_rounds ||
            (rounds.size() < max_rounds && clock::now() < enough && !have_converged(rounds))));

  if (!on_each(rows, [&](std::size_t at) { suites_[at].close(); })) return false;
  const auto samples = summarize_rounds(std::move(rounds));
  return on_each(rows, [&](std::size_t at) { rows[at]->add_sample(samples[at]); });
}

void worker_pair::stop() {
  for (worker::supervisor& suite : suites_) suite.stop_worker();
}

bool worker_pair::on_each(const row_pair& rows, const std::function<void(std::size_t)>& step) {
  bool all_succeeded = true;
  const std::size_t first = coin_() % 2;
  for (const std::size_t index : {first, 1 - first}) {
    try {
      if (rows[index] != nullptr) step(index);
    } catch (const model::row_error& error) {
      rows[index]->status = error.status;
      rows[index]->reason = error.what();
      all_succeeded = false;
    }
  }
  // The other side may still have the row open, and must not outlive its partner.
  if (!all_succeeded) stop();
  return all_succeeded;
}

}  // namespace clgauge::gate

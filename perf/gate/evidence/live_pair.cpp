#include "gate/evidence/live_pair.hpp"

#include <algorithm>
#include <chrono>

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

worker::burst time_burst(worker::client& suite) {
  return suite.time(max_burst_calls, burst_seconds);
}

}  // namespace

live_pair::live_pair(std::array<std::vector<std::string>, 2> commands, double timeout_seconds)
    : commands_(std::move(commands)), timeout_seconds_(timeout_seconds) {}

std::array<worker::greeting, 2> live_pair::greetings() {
  std::array<worker::greeting, 2> greetings;
  on_both([&](worker::client& suite, std::size_t index) { greetings[index] = suite.hello(); });
  return greetings;
}

std::array<process_time, 2> live_pair::measure(const std::string& row_name) {
  const auto start = clock::now();
  std::array<double, 2> bytes{};
  on_both([&](worker::client& suite, std::size_t index) { bytes[index] = suite.open(row_name); });
  std::vector<burst_round> rounds;
  const auto enough = clock::now() + time_for_rounds(clock::now() - start);
  while (rounds.size() < min_rounds ||
         (rounds.size() < max_rounds && clock::now() < enough && !have_converged(rounds))) {
    burst_round& round = rounds.emplace_back();
    on_both([&](worker::client& suite, std::size_t index) { round[index] = time_burst(suite); });
  }
  on_both([](worker::client& suite, std::size_t) { suite.close(); });
  std::array<process_time, 2> times = summarize_rounds(std::move(rounds));
  for (std::size_t index = 0; index < times.size(); ++index) times[index].bytes = bytes[index];
  return times;
}

process_time live_pair::measure_alone(std::size_t index, const std::string& row_name) {
  process_time time;
  on_side(index, [&](worker::client& suite, std::size_t) {
    const double bytes = suite.open(row_name);
    const worker::burst burst = time_burst(suite);
    suite.close();
    time = summarize_rounds({{burst, burst}})[index];
    time.bytes = bytes;
  });
  return time;
}

void live_pair::restart() { workers_ = {}; }

void live_pair::on_side(std::size_t index, const step& action) try {
  std::unique_ptr<worker::client>& suite = workers_[index];
  if (!suite) {
    suite = std::make_unique<worker::client>(commands_[index], timeout_seconds_);
    std::optional<worker::greeting>& first = first_greetings_[index];
    suite->expect_same_context(first ? *first : first.emplace(suite->hello()));
  }
  action(*suite, index);
} catch (const std::runtime_error& error) {
  throw side_failure(index, error.what());
}

void live_pair::on_both(const step& action) {
  const std::size_t first = coin_() % 2;
  on_side(first, action);
  on_side(1 - first, action);
}

}  // namespace clgauge::gate

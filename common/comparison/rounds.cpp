#include "comparison/rounds.hpp"

#include <algorithm>
#include <cmath>
#include <random>
#include <ranges>
#include <span>

#include "comparison/stopping_rule.hpp"
#include "support/statistics.hpp"

namespace clgauge::comparison {
namespace {

double log_ratio(const burst_round& round) {
  return std::log(round[1].seconds_per_call() / round[0].seconds_per_call());
}

/// The geometric mean of the two sides' times per call.
double level_of(std::span<const burst_round> rounds) {
  std::array<double, 2> sums{};
  for (const burst_round& round : rounds) {
    for (const std::size_t side : {0, 1}) sums[side] += round[side].seconds_per_call();
  }
  return std::sqrt(sums[0] * sums[1]);
}

/// A short call takes up to twice as long while the scheduler has the driver's threads on unlucky
/// cores. Such a phase lasts for dozens of rounds, and comes to each process on its own. So this
/// keeps the stretches of rounds in which both sides together were about at their fastest.
std::vector<burst_round> without_slow_phases(const std::vector<burst_round>& rounds) {
  // A stretch holds many calls, so that a cost which only some calls pay still counts.
  constexpr std::size_t stretch = 4;
  constexpr std::uint64_t min_calls_per_burst = 4;
  constexpr double tolerance = 1.1;
  const auto has_short_calls = [](const burst_round& round) {
    return std::min(round[0].calls, round[1].calls) >= min_calls_per_burst;
  };
  if (rounds.size() <= stretch || std::ranges::none_of(rounds, has_short_calls)) return rounds;

  const std::vector levels(std::from_range,
                           rounds | std::views::slide(stretch) | std::views::transform(level_of));
  const double limit = tolerance * std::ranges::min(levels);
  std::vector<burst_round> kept;
  std::size_t end_of_stretch = 0;
  for (std::size_t at = 0; at < rounds.size(); ++at) {
    if (at < levels.size() && levels[at] <= limit) end_of_stretch = at + stretch;
    if (at < end_of_stretch) kept.push_back(rounds[at]);
  }
  return kept;
}

/// With the geometric mean of their times per call.
model::sample combined(std::span<const burst_round> rounds, std::size_t side) {
  model::sample all;
  double log_sum = 0;
  for (const burst_round& round : rounds) {
    log_sum += std::log(round[side].seconds_per_call());
    all.cpu_seconds += round[side].cpu_seconds;
    all.calls += round[side].calls;
  }
  all.seconds =
      std::exp(log_sum / static_cast<double>(rounds.size())) * static_cast<double>(all.calls);
  return all;
}

}  // namespace

model::sample time_burst(worker::supervisor& worker, bool poisons) {
  return worker.time(stopping_rule::max_burst_calls, stopping_rule::burst_seconds, poisons);
}

void step_of(std::size_t subject, const std::function<void()>& step) try {
  step();
} catch (const model::row_error& error) {
  throw subject_failure{subject, error};
}

std::vector<round> alternate(std::vector<std::size_t> subjects, const burst_timer& burst_of,
                             const std::function<bool(const std::vector<round>&)>& are_enough) {
  std::mt19937 chance(std::random_device{}());
  std::vector<round> rounds;
  do {
    // The order is random, except that no round starts with the subject that ended the last one,
    // which would find its own data in the caches. So two subjects alternate strictly.
    const std::size_t last = subjects.back();
    std::ranges::shuffle(subjects, chance);
    if (!rounds.empty() && subjects.front() == last) std::ranges::reverse(subjects);
    round bursts;
    for (const std::size_t subject : subjects) {
      step_of(subject, [&] {
        if (const auto burst = burst_of(subject, rounds.size())) bursts[subject] = *burst;
      });
    }
    rounds.push_back(std::move(bursts));
  } while (!are_enough(rounds));
  return rounds;
}

std::vector<burst_round> pair_up(const std::vector<round>& rounds, std::size_t first,
                                 std::size_t second) {
  std::vector<burst_round> shared;
  for (const round& bursts : rounds) {
    if (!bursts.contains(first) || !bursts.contains(second)) continue;
    shared.push_back({bursts.at(first), bursts.at(second)});
  }
  return shared;
}

pair_summary summarize_rounds(const std::vector<burst_round>& rounds) {
  // Ranked by their ratio, the middle half holds no burst that was disturbed on its own.
  std::vector<burst_round> ranked = without_slow_phases(rounds);
  std::ranges::sort(ranked, {}, log_ratio);
  const std::size_t dropped = ranked.size() / 4;
  const auto middle = std::span(ranked).subspan(dropped, ranked.size() - 2 * dropped);
  const burst_round samples{combined(middle, 0), combined(middle, 1)};
  if (ranked.size() < 2) return {{log_ratio(samples)}, samples};

  const std::vector ratios(std::from_range, std::views::transform(ranked, log_ratio));
  const double variance = trim_ends(ratios, dropped).variance / static_cast<double>(ratios.size());
  return {{log_ratio(samples), std::sqrt(variance)}, samples};
}

bool rounds_are_enough(const std::vector<burst_round>& rounds, double seconds,
                       const round_limits& limits) {
  using namespace stopping_rule;
  const double wanted_seconds =
      std::max(usual_round_seconds, round_time_per_set_up_time * limits.set_up_seconds);
  if (seconds >= std::min(limits.max_seconds, wanted_seconds)) return true;
  if (rounds.size() >= max_rounds) return true;
  if (rounds.size() < (seconds < long_rounds_seconds ? least_short_rounds : least_long_rounds)) {
    return false;
  }
  const pair_summary summary = summarize_rounds(rounds);
  const double scale = std::log1p(limits.threshold);
  return summary.error <= agreeing_error * scale &&
         std::abs(summary.log_ratio) <= agreeing_difference * scale;
}

}  // namespace clgauge::comparison

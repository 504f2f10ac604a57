#include "gate/live/rounds.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "gate/verdicts/trimmed_mean.hpp"

namespace clgauge::gate {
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

  std::vector<double> levels(rounds.size() - stretch + 1);
  for (std::size_t start = 0; start < levels.size(); ++start) {
    levels[start] = level_of(std::span(rounds).subspan(start, stretch));
  }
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

pair_summary summarize_rounds(const std::vector<burst_round>& rounds) {
  // Ranked by their ratio, the middle half holds no burst that was disturbed on its own.
  std::vector<burst_round> ranked = without_slow_phases(rounds);
  std::ranges::sort(ranked, {}, log_ratio);
  const std::size_t dropped = ranked.size() / 4;
  const auto middle = std::span(ranked).subspan(dropped, ranked.size() - 2 * dropped);
  const burst_round samples{combined(middle, 0), combined(middle, 1)};
  if (ranked.size() < 2) return {samples, log_ratio(samples), std::nullopt};

  std::vector<double> ratios(ranked.size());
  std::ranges::transform(ranked, ratios.begin(), log_ratio);
  return {samples, log_ratio(samples),
          std::sqrt(trim_ends(ratios, dropped).variance / static_cast<double>(ratios.size()))};
}

bool show_no_difference(const std::vector<burst_round>& rounds, double seconds, double threshold) {
  // Fewer rounds say little about their own scatter, unless each is long.
  if (rounds.size() < (seconds < 0.1 ? 6 : 2)) return false;
  const pair_summary summary = summarize_rounds(rounds);
  const double scale = std::log1p(threshold);
  return summary.error <= scale / 4 && std::abs(summary.log_ratio) <= scale / 2;
}

}  // namespace clgauge::gate

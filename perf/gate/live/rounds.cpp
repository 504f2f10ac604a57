#include "gate/live/rounds.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "support/statistics.hpp"

namespace clgauge::gate {
namespace {

double log_ratio(const burst_round& round) {
  return std::log(round[1].seconds_per_call() / round[0].seconds_per_call());
}

}  // namespace

// Tukey's error of a trimmed mean: that of the values drawn in to its ends, over the share it
// keeps.
std::optional<double> standard_error(const std::vector<burst_round>& rounds) {
  if (rounds.size() < 2) return std::nullopt;
  std::vector<double> ratios(rounds.size());
  std::ranges::transform(rounds, ratios.begin(), log_ratio);
  std::ranges::sort(ratios);
  const std::size_t dropped = ratios.size() / 4;
  const double lowest = ratios[dropped];
  const double highest = ratios[ratios.size() - 1 - dropped];
  for (double& ratio : ratios) ratio = std::clamp(ratio, lowest, highest);
  return standard_deviation(ratios) * std::sqrt(static_cast<double>(ratios.size())) /
         static_cast<double>(ratios.size() - 2 * dropped);
}

std::array<model::sample, 2> summarize_rounds(std::vector<burst_round> rounds) {
  std::ranges::sort(rounds, {}, log_ratio);
  const std::size_t dropped = rounds.size() / 4;
  const auto kept = std::span(rounds).subspan(dropped, rounds.size() - 2 * dropped);
  std::array<model::sample, 2> times;
  for (std::size_t index = 0; index < times.size(); ++index) {
    model::sample& time = times[index];
    double log_sum = 0;
    for (const burst_round& round : kept) {
      log_sum += std::log(round[index].seconds_per_call());
      time.cpu_seconds += round[index].cpu_seconds;
      time.calls += round[index].calls;
    }
    time.seconds =
        std::exp(log_sum / static_cast<double>(kept.size())) * static_cast<double>(time.calls);
  }
  return times;
}

}  // namespace clgauge::gate

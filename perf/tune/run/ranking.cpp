#include "tune/run/ranking.hpp"

#include <algorithm>
#include <cmath>

#include "gate/live/rounds.hpp"

namespace clgauge::tune {
namespace {

constexpr double difference_that_matters = 0.02;

/// A sample for each process in which both trials ran, from the rounds that they share.
std::array<gate::row_result, 2> pair_up(const std::vector<process_rounds>& processes,
                                        std::size_t first, std::size_t second) {
  std::array<gate::row_result, 2> pair;
  for (const process_rounds& rounds : processes) {
    std::vector<gate::burst_round> shared;
    for (const round& bursts : rounds) {
      if (!bursts.contains(first) || !bursts.contains(second)) continue;
      shared.push_back({bursts.at(first), bursts.at(second)});
    }
    if (shared.empty()) continue;
    const gate::pair_summary summary = gate::summarize_rounds(shared);
    for (const std::size_t side : {0, 1})
      pair[side].add_sample(summary.samples[side], summary.error);
  }
  return pair;
}

ranking against(std::size_t winner, const std::vector<process_rounds>& processes,
                const std::vector<std::size_t>& order) {
  const gate::row_result own = pair_up(processes, winner, winner)[0];
  ranking ranked{winner, own.typical_seconds(), own.samples.size()};
  const gate::estimator estimate = gate::paired_estimator({});
  for (const std::size_t other : order) {
    if (other == winner) continue;
    const auto pair = pair_up(processes, winner, other);
    const gate::bounded_change change = estimate(pair[0], pair[1], 1 - gate::own_confidence).own;
    ranked.rivals.push_back({other, ranked.seconds * (1 + change.value), change});
  }
  return ranked;
}

}  // namespace

std::vector<std::size_t> by_speed(const std::vector<process_rounds>& processes,
                                  std::vector<std::size_t> trials) {
  // Against all others, so that no single trial's luck decides the order.
  std::map<std::size_t, double> log_ratio_sum;
  for (const std::size_t first : trials) {
    for (const std::size_t second : trials) {
      if (first >= second) continue;
      const auto pair = pair_up(processes, first, second);
      const double log_ratio = std::log(pair[1].typical_seconds() / pair[0].typical_seconds());
      log_ratio_sum[first] -= log_ratio;
      log_ratio_sum[second] += log_ratio;
    }
  }
  std::ranges::stable_sort(trials, {}, [&](std::size_t each) { return log_ratio_sum[each]; });
  return trials;
}

ranking rank(const std::vector<process_rounds>& processes, const std::vector<std::size_t>& trials,
             std::optional<std::size_t> start) {
  const std::vector<std::size_t> order = by_speed(processes, trials);
  const auto is_start_that_ties = [&](const rival& other) {
    return other.trial == start && ties(other);
  };
  // This ends at the start at the latest, since that is not its own rival.
  for (auto each = order.begin();; ++each) {
    ranking ranked = against(*each, processes, order);
    if (std::ranges::none_of(ranked.rivals, is_start_that_ties)) return ranked;
  }
}

bool ties(const rival& other) { return other.slower_by.lower <= 0; }

bool is_settled(const ranking& ranking) {
  return std::ranges::all_of(ranking.rivals, [](const rival& other) {
    return other.slower_by.lower > -difference_that_matters;
  });
}

}  // namespace clgauge::tune

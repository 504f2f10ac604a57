#include "tune/run/ranking.hpp"

#include <algorithm>
#include <cmath>

#include "support/statistics.hpp"

namespace clgauge::tune {
namespace {

/// One for each process in which both trials ran, from the rounds that they share.
std::vector<comparison::pair_summary> summaries(const std::vector<process_rounds>& processes,
                                                std::size_t first, std::size_t second) {
  std::vector<comparison::pair_summary> all;
  for (const process_rounds& rounds : processes) {
    const auto shared = comparison::pair_up(rounds, first, second);
    if (!shared.empty()) all.push_back(comparison::summarize_rounds(shared));
  }
  return all;
}

comparison::bounded_change change(const std::vector<process_rounds>& processes, std::size_t from,
                                  std::size_t to) {
  const auto pairs = summaries(processes, from, to);
  return comparison::estimate_paired({pairs.begin(), pairs.end()},
                                     1 - stopping_rule::own_confidence)
      .own;
}

ranking against(std::size_t winner, const std::vector<process_rounds>& processes,
                const std::vector<std::size_t>& order) {
  std::vector<double> logs;
  for (const comparison::pair_summary& own : summaries(processes, winner, winner)) {
    logs.push_back(std::log(own.samples[0].seconds_per_call()));
  }
  ranking ranked{winner, std::exp(mean(logs)), logs.size()};
  for (const std::size_t other : order) {
    if (other == winner) continue;
    const comparison::bounded_change slower_by = change(processes, winner, other);
    ranked.rivals.push_back({other, ranked.seconds * (1 + slower_by.value), slower_by});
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
      const double log_ratio = std::log1p(change(processes, first, second).value);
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
    return other.slower_by.lower > -stopping_rule::difference_that_matters;
  });
}

}  // namespace clgauge::tune

#include "tune/run/time_shares.hpp"

#include <algorithm>

#include "support/clock.hpp"

namespace clgauge::tune {
namespace {

constexpr double default_seconds_per_problem = 60;

/// Enough for some tries, the sanitizer's checks of a winner, and finals in fresh processes.
constexpr double least_seconds_for_kernel = 10;

double share_of(const contest& each) { return each.described().start.program_share; }

bool are_of_a_program(std::span<const contest> contests) {
  const auto is_recorded = [](const contest& each) {
    return each.described().start.reference == "recording";
  };
  return std::ranges::all_of(contests, is_recorded) &&
         std::ranges::any_of(contests, [](const contest& each) { return share_of(each) > 0; });
}

}  // namespace

void order_by_share(std::vector<contest>& contests) {
  std::ranges::stable_sort(contests, std::greater(), share_of);
}

std::optional<double> seconds_for(std::span<const contest> contests, std::size_t index,
                                  const std::optional<time_limit>& limit) {
  const std::span<const contest> open = contests.subspan(index);
  const double left = limit ? limit->seconds - wall_seconds() : 0;
  if (!are_of_a_program(contests)) {
    return limit ? left / static_cast<double>(open.size()) : default_seconds_per_problem;
  }
  const double own = share_of(open.front());
  if (!limit) {
    return std::max(least_seconds_for_kernel,
                    default_seconds_per_problem * own / share_of(contests.front()));
  }
  if (index > 0 && left < least_seconds_for_kernel / 2) return std::nullopt;
  double open_share = 0;
  for (const contest& each : open) open_share += share_of(each);
  const double fair = own > 0 ? left * own / open_share : left / static_cast<double>(open.size());
  const double seconds = std::max(fair, least_seconds_for_kernel);
  // A remainder that the next kernel could not use is better spent on this one.
  return left - seconds < least_seconds_for_kernel / 2 ? left : seconds;
}

}  // namespace clgauge::tune

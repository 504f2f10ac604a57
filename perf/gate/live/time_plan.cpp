#include "gate/live/time_plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

namespace clgauge::gate {
namespace {

using namespace stopping_rule;

/// What an unchanged row takes on a quiet machine, on average.
constexpr double typical_pairs = 3.5;

std::string rough_time(double seconds) {
  return seconds < 300 ? fmt::format("{:.0f} s", std::ceil(seconds))
                       : fmt::format("{:.0f} min", std::ceil(seconds / 60));
}

/// What it takes to bring each row to that many pairs.
double seconds_to_reach(const std::vector<open_row>& rows, double pairs) {
  double seconds = 0;
  for (const open_row& row : rows) {
    seconds += row.seconds * std::max(pairs - static_cast<double>(row.pairs), 0.0);
  }
  return seconds;
}

}  // namespace

// The rounds and the process's start, and the host's work of making and checking the data.
double guess_seconds(const model::row_description& row) { return 0.08 + row.bytes / 0.5e9; }

time_plan::time_plan(std::optional<time_limit> limit, std::size_t rows)
    : limit_(limit.value_or(time_limit{
          std::max(least_default_seconds, default_seconds_per_row * static_cast<double>(rows)),
          true})) {}

bool time_plan::has_time_for(const open_row& row, double elapsed) const {
  // A guess is no reason to give up on a row.
  if (elapsed + (row.pairs == 0 ? 0 : row.seconds) < limit_.seconds) return true;
  return limit_.is_soft && row.need == need::urgent && row.pairs < max_pairs_past_limit;
}

std::vector<open_row> time_plan::next_pair(std::vector<open_row> rows, double elapsed) const {
  std::erase_if(rows, [&](const open_row& row) { return !has_time_for(row, elapsed); });
  double seconds = 0;
  for (const open_row& row : rows) seconds += row.seconds;
  const auto can_wait = [](const open_row& row) { return row.need != need::urgent; };
  // Rows share a pair of processes while there is time, since starting one is dear.
  if (elapsed + confirming_pairs * seconds > limit_.seconds &&
      !std::ranges::all_of(rows, can_wait)) {
    std::erase_if(rows, can_wait);
  }
  return rows;
}

double time_plan::max_round_seconds(const std::vector<open_row>& rows, double elapsed) const {
  double owed = 0;
  for (const open_row& row : rows) {
    owed += static_cast<double>(screening_pairs - std::min(row.pairs, screening_pairs));
  }
  if (limit_.is_soft || owed == 0) return std::numeric_limits<double>::infinity();
  return screening_share * (limit_.seconds - elapsed) / owed;
}

std::string time_plan::forecast(const std::vector<open_row>& rows, double elapsed) const {
  const double least = elapsed + seconds_to_reach(rows, screening_pairs);
  const std::string count = fmt::format("{} row{}", rows.size(), rows.size() == 1 ? "" : "s");
  if (least > limit_.seconds) {
    return fmt::format("{}; timing each twice may take about {}, {}", count, rough_time(least),
                       limit_.is_soft ? "which is past the time limit"
                                      : "and no verdict is possible if --time_limit ends that");
  }
  const double expected = std::min(elapsed + seconds_to_reach(rows, typical_pairs), limit_.seconds);
  return fmt::format("{}; expect about {}, and at most {}{}", count, rough_time(expected),
                     rough_time(limit_.seconds),
                     limit_.is_soft ? " unless a row looks slower" : "");
}

}  // namespace clgauge::gate

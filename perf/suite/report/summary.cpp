#include "suite/report/summary.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "support/text.hpp"

namespace clgauge::perf {
namespace {

using model::result;

/// The fastest row of each implementation of one problem.
using lineup = std::vector<const result*>;

/// The fastest of the rows that are `wanted`, or null.
const result* fastest_of(lineup rows, const auto& wanted) {
  std::erase_if(rows, std::not_fn(wanted));
  return rows.empty() ? nullptr : std::ranges::min(rows, {}, &result::median_seconds);
}

const result* fastest_with(model::role role, const lineup& rows) {
  return fastest_of(rows, [=](const result* each) { return each->row.role == role; });
}

bool is_cached_rate(const result& each) { return each.row.may_fit_in_cache && each.row.bytes > 0; }

std::vector<lineup> lineups_in(const std::vector<result>& timed, bool all_sizes) {
  std::map<std::pair<std::string, std::string>, std::uint64_t> largest;
  for (const result& each : timed) {
    std::uint64_t& n = largest[{each.row.operation, each.row.type}];
    n = std::max(n, each.row.n);
  }
  std::vector<lineup> lineups;
  std::map<std::string, std::size_t> index_of_problem;
  for (const result& each : timed) {
    // A case's shapes have no order, so all of them count.
    const bool is_smaller =
        !each.row.type.empty() && each.row.n < largest[{each.row.operation, each.row.type}];
    if (is_smaller && !all_sizes) continue;
    const auto [place, is_new] = index_of_problem.emplace(each.row.problem, lineups.size());
    lineup& rows = is_new ? lineups.emplace_back() : lineups[place->second];
    const auto earlier = std::ranges::find(
        rows, each.row.implementation, [](const result* row) { return row->row.implementation; });
    if (earlier == rows.end()) {
      rows.push_back(&each);
    } else if (each.median_seconds() < (*earlier)->median_seconds()) {
      *earlier = &each;
    }
  }
  return lineups;
}

/// The featured row, or else the fastest of those that have a limit. It may be null.
const result* row_to_explain(const lineup& rows) {
  if (const result* featured = fastest_with(model::role::featured, rows)) return featured;
  return fastest_of(rows, [](const result* each) { return each->limit.has_value(); });
}

/// What a lineup's speeds are best given in.
struct unit {
  const char* name;
  double (result::*per_second)() const;  ///< Null for the time itself.
};

unit unit_for(const lineup& rows) {
  const auto is_bound_by_arithmetic = [](const result* each) {
    return each->limit && each->limit->bound_by == "arithmetic";
  };
  const model::row_description& row = rows[0]->row;
  if (row.flops > 0 && (row.bytes == 0 || std::ranges::any_of(rows, is_bound_by_arithmetic))) {
    return {"GFLOP/s", &result::flops_per_second};
  }
  if (row.bytes == 0) return {"time", nullptr};
  return {row.may_fit_in_cache ? "GB/s*" : "GB/s", &result::bytes_per_second};
}

std::string against_peer_and_limit(const lineup& rows) {
  const result* chosen = row_to_explain(rows);
  if (chosen == nullptr) return "";
  std::vector<std::string> facts;
  const result* peer = fastest_with(model::role::peer, rows);
  if (peer != nullptr && chosen->row.role == model::role::featured) {
    facts.push_back(fmt::format("{:.2f}x {}", peer->median_seconds() / chosen->median_seconds(),
                                peer->row.implementation));
  }
  if (chosen->limit) facts.push_back(limit_words(*chosen));
  if (facts.empty()) return "";
  return fmt::format("  | {}: {}", chosen->row.implementation, fmt::join(facts, ", "));
}

std::string speeds(const lineup& rows) {
  const result* baseline = fastest_with(model::role::baseline, rows);
  const unit shown = unit_for(rows);
  std::string text = fmt::format("{:>8}", shown.name);
  for (const result* each : rows) {
    text +=
        fmt::format("  {} {}", each->row.implementation,
                    shown.per_second != nullptr ? format_figure((each->*shown.per_second)() / 1e9)
                                                : format_seconds(each->median_seconds()));
    if (baseline == nullptr || each == baseline) continue;
    text +=
        fmt::format(" ({}x {})", format_figure(baseline->median_seconds() / each->median_seconds()),
                    baseline->row.implementation);
  }
  return text;
}

}  // namespace

std::string format_figure(double value) {
  const int decimals = value > 0 ? 2 - static_cast<int>(std::floor(std::log10(value))) : 0;
  return fmt::format("{:.{}f}", value, std::max(decimals, 0));
}

std::string limit_words(const result& result) {
  if (!result.limit) return "";
  const auto& [bound_by, share] = *result.limit;
  if (!share) return bound_by + "-bound";
  const double percent = 100 * *share;
  const std::string figure = fmt::format("{:.{}f}%", percent, percent < 1 ? 1 : 0);
  return result.row.flops > 0 ? fmt::format("{}-bound, {} of the limit", bound_by, figure)
                              : fmt::format("{} of the {} limit", figure, bound_by);
}

std::string summary(std::vector<result> results, bool all_sizes) {
  std::erase_if(results, [](const result& each) { return each.samples.empty(); });
  std::vector<lineup> lineups = lineups_in(results, all_sizes);
  // The table above has said all that there is to say of a lone implementation.
  std::erase_if(lineups, [](const lineup& rows) { return rows.size() < 2; });
  std::string text = std::ranges::any_of(results, is_cached_rate)
                         ? "* may fit in cache, so this need not be memory bandwidth\n"
                         : "";
  if (!lineups.empty()) text += "\nSide by side\n";
  std::size_t width = 0;
  for (const lineup& rows : lineups) width = std::max(width, rows[0]->row.problem.size());
  for (const lineup& rows : lineups) {
    text += fmt::format("{:<{}}{}{}\n", rows[0]->row.problem, width, speeds(rows),
                        against_peer_and_limit(rows));
  }
  return text;
}

}  // namespace clgauge::perf

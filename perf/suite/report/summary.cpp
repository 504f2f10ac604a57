#include "suite/report/summary.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "support/text.hpp"

namespace clgauge::perf {
namespace {

using model::result;

/// The fastest row of each implementation of one problem.
using comparison = std::vector<const result*>;

const result* fastest_with(model::role role, const comparison& rows) {
  const result* best = nullptr;
  for (const result* each : rows) {
    if (each->row.role != role) continue;
    if (best == nullptr || each->median_seconds() < best->median_seconds()) best = each;
  }
  return best;
}

bool is_cached_rate(const result& each) { return each.row.may_fit_in_cache && each.row.bytes > 0; }

std::vector<comparison> comparisons_in(const std::vector<result>& timed, bool all_sizes) {
  std::map<std::pair<std::string, std::string>, std::uint64_t> largest;
  for (const result& each : timed) {
    std::uint64_t& n = largest[{each.row.operation, each.row.type}];
    n = std::max(n, each.row.n);
  }
  std::vector<comparison> comparisons;
  std::map<std::string, std::size_t> index_of_problem;
  for (const result& each : timed) {
    // A case's shapes have no order, so all of them count.
    const bool is_smaller =
        !each.row.type.empty() && each.row.n < largest[{each.row.operation, each.row.type}];
    if (is_smaller && !all_sizes) continue;
    const auto [place, is_new] = index_of_problem.emplace(each.row.problem, comparisons.size());
    comparison& rows = is_new ? comparisons.emplace_back() : comparisons[place->second];
    const auto earlier = std::ranges::find(
        rows, each.row.implementation, [](const result* row) { return row->row.implementation; });
    if (earlier == rows.end()) {
      rows.push_back(&each);
    } else if (each.median_seconds() < (*earlier)->median_seconds()) {
      *earlier = &each;
    }
  }
  return comparisons;
}

/// The featured row, or else the fastest of those that have a limit. It may be null.
const result* row_to_explain(const comparison& rows) {
  const result* best = fastest_with(model::role::featured, rows);
  if (best != nullptr) return best;
  for (const result* each : rows) {
    if (each->limit && (best == nullptr || each->median_seconds() < best->median_seconds()))
      best = each;
  }
  return best;
}

enum class unit { gigabytes, gigaflops };

std::string against_peer_and_limit(const comparison& rows, unit shown) {
  const result* chosen = row_to_explain(rows);
  if (chosen == nullptr) return "";
  std::vector<std::string> facts;
  const result* peer = fastest_with(model::role::peer, rows);
  if (peer != nullptr && chosen->row.role == model::role::featured) {
    facts.push_back(fmt::format("{:.2f}x {}", peer->median_seconds() / chosen->median_seconds(),
                                peer->row.implementation));
  }
  // Beside GB/s, a share of the arithmetic peak would be misread.
  if (chosen->limit && (shown == unit::gigaflops || chosen->limit->bound_by == "memory" ||
                        chosen->limit->bound_by == "link")) {
    facts.push_back(limit_words(*chosen));
  }
  if (facts.empty()) return "";
  return fmt::format("  | {}: {}", chosen->row.implementation, fmt::join(facts, ", "));
}

std::string speed_of(const result& each, unit shown) {
  if (shown == unit::gigaflops) return format_figure(each.flops_per_second() / 1e9);
  return each.row.bytes > 0 ? format_figure(each.bytes_per_second() / 1e9)
                            : format_seconds(each.median_seconds());
}

std::string speeds(const comparison& rows, unit shown) {
  const result* baseline = fastest_with(model::role::baseline, rows);
  std::string text;
  for (const result* each : rows) {
    text += fmt::format("  {} {}", each->row.implementation, speed_of(*each, shown));
    if (baseline == nullptr || each == baseline) continue;
    text +=
        fmt::format(" ({}x)", format_figure(baseline->median_seconds() / each->median_seconds()));
  }
  return text;
}

std::string table_of(const std::vector<comparison>& comparisons, unit shown) {
  if (comparisons.empty()) return "";
  std::size_t width = 0;
  std::set<std::string> baselines;
  for (const comparison& rows : comparisons) {
    width = std::max(width, rows[0]->row.problem.size());
    const result* baseline = fastest_with(model::role::baseline, rows);
    if (baseline != nullptr && rows.size() > 1) baselines.insert(baseline->row.implementation);
  }
  const std::string against =
      baselines.empty() ? "" : fmt::format(" (speed against {})", fmt::join(baselines, " or "));
  std::string text = fmt::format("\n{} by implementation{}\n",
                                 shown == unit::gigaflops ? "GFLOP/s" : "GB/s", against);
  for (const comparison& rows : comparisons) {
    text += fmt::format("{:<{}}{}{}{}\n", rows[0]->row.problem, width,
                        is_cached_rate(*rows[0]) ? '*' : ' ', speeds(rows, shown),
                        against_peer_and_limit(rows, shown));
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
  const std::vector<comparison> comparisons = comparisons_in(results, all_sizes);
  std::vector<comparison> with_flops = comparisons;
  std::erase_if(with_flops, [](const comparison& rows) { return rows[0]->row.flops == 0; });
  const char* footnote = std::ranges::any_of(results, is_cached_rate)
                             ? "* may fit in cache, so this need not be memory bandwidth\n"
                             : "";
  return footnote + table_of(comparisons, unit::gigabytes) + table_of(with_flops, unit::gigaflops);
}

}  // namespace clgauge::perf

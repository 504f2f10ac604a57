#include "suite/report/summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "support/text.hpp"

namespace clgauge::perf {
namespace {

using model::result;

/// The fastest row of each implementation of one problem.
using comparison = std::vector<const result*>;
using limits = std::map<std::string, const result*>;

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
    if (!all_sizes && each.row.n < largest[{each.row.operation, each.row.type}]) continue;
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

std::string featured_against_peer_and_limit(const comparison& rows, const limits& best) {
  const result* featured = fastest_with(model::role::featured, rows);
  if (featured == nullptr) return "";
  std::string text;
  if (const result* peer = fastest_with(model::role::peer, rows)) {
    text += fmt::format(" {:.2f}x {},", peer->median_seconds() / featured->median_seconds(),
                        peer->row.implementation);
  }
  const model::row& row = featured->row;
  if (const auto limit = best.find(row.data_path);
      limit != best.end() && !row.may_fit_in_cache && row.bytes > 0) {
    const double share = featured->bytes_per_second() / limit->second->bytes_per_second();
    text += limit->second == featured ? " sets the limit,"
                                      : fmt::format(" {:.0f}% of limit,", 100 * share);
  }
  return text.empty() ? "" : "  | " + row.implementation + ":" + text.substr(0, text.size() - 1);
}

std::string speeds(const comparison& rows) {
  const result* baseline = fastest_with(model::role::baseline, rows);
  std::string text;
  for (const result* each : rows) {
    text += fmt::format("  {} {}", each->row.implementation,
                        each->row.bytes > 0 ? format_figure(each->bytes_per_second() / 1e9)
                                            : format_seconds(each->median_seconds()));
    if (baseline == nullptr || each == baseline) continue;
    text +=
        fmt::format(" ({}x)", format_figure(baseline->median_seconds() / each->median_seconds()));
  }
  return text;
}

}  // namespace

std::string format_figure(double value) {
  const int decimals = value > 0 ? 2 - static_cast<int>(std::floor(std::log10(value))) : 0;
  return fmt::format("{:.{}f}", value, std::max(decimals, 0));
}

std::string summary(std::vector<result> results, bool all_sizes) {
  std::erase_if(results, [](const result& each) { return each.samples.empty(); });
  if (results.empty()) return "";
  const std::vector<comparison> comparisons = comparisons_in(results, all_sizes);
  const limits best = model::measured_limits(results);
  std::size_t width = 0;
  std::string against;
  for (const comparison& rows : comparisons) {
    width = std::max(width, rows[0]->row.problem.size());
    if (const result* baseline = fastest_with(model::role::baseline, rows)) {
      against = fmt::format(" (speed against {})", baseline->row.implementation);
    }
  }
  std::string text = std::ranges::any_of(results, is_cached_rate)
                         ? "* may fit in cache, so this need not be memory bandwidth\n"
                         : "";
  text += fmt::format("\nGB/s by implementation{}\n", against);
  for (const comparison& rows : comparisons) {
    text += fmt::format("{:<{}}{}{}{}\n", rows[0]->row.problem, width,
                        is_cached_rate(*rows[0]) ? '*' : ' ', speeds(rows),
                        featured_against_peer_and_limit(rows, best));
  }
  for (const auto& [path, fastest] : best) {
    text += fmt::format("Limit, as the best {} rate of this run: {} GB/s, by {}\n", path,
                        format_figure(fastest->bytes_per_second() / 1e9), fastest->row.name);
  }
  return text;
}

}  // namespace clgauge::perf

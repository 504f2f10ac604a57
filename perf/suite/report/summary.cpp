#include "suite/report/summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "support/text.hpp"

namespace clgauge::perf {
namespace {

/// The fastest row of each implementation of one problem.
using contest = std::vector<const outcome*>;

/// The fastest row on each data path, of those that cannot have run in a cache.
using limits = std::map<std::string, const outcome*>;

double seconds_of(const outcome* ended) { return ended->median_seconds.value_or(0); }

const outcome* entry_of(const contest& entries, const std::string& implementation) {
  const auto found = std::ranges::find(
      entries, implementation, [](const outcome* ended) { return ended->row.implementation; });
  return found == entries.end() ? nullptr : *found;
}

std::vector<contest> contests_in(const std::vector<outcome>& verified, bool all_sizes) {
  std::map<std::string, std::uint64_t> largest;
  for (const outcome& ended : verified) {
    std::uint64_t& n = largest[ended.row.operation + "/" + ended.row.type];
    n = std::max(n, ended.row.n);
  }
  std::vector<contest> contests;
  std::map<std::string, std::size_t> numbers;
  for (const outcome& ended : verified) {
    if (!all_sizes && ended.row.n < largest[ended.row.operation + "/" + ended.row.type]) continue;
    const auto [place, is_new] = numbers.emplace(ended.row.problem, contests.size());
    contest& entries = is_new ? contests.emplace_back() : contests[place->second];
    const outcome* rival = entry_of(entries, ended.row.implementation);
    if (rival == nullptr) {
      entries.push_back(&ended);
    } else if (seconds_of(&ended) < seconds_of(rival)) {
      std::ranges::replace(entries, rival, &ended);
    }
  }
  return contests;
}

limits limits_in(const std::vector<outcome>& verified) {
  limits best;
  for (const outcome& ended : verified) {
    if (ended.row.may_fit_in_cache || ended.row.bytes == 0 || ended.row.data_path == "host")
      continue;
    const outcome*& holder = best[ended.row.data_path];
    if (holder == nullptr || ended.bytes_per_second() > holder->bytes_per_second()) holder = &ended;
  }
  return best;
}

std::string standing_of_tuned(const contest& entries, const limits& best) {
  static const std::set<std::string> not_peers{"boost",  "tuned",  "std",
                                               "kernel", "pinned", "mapped"};
  const outcome* tuned = entry_of(entries, "tuned");
  if (tuned == nullptr) return "";
  const outcome* peer = nullptr;
  for (const outcome* entry : entries) {
    if (not_peers.contains(entry->row.implementation)) continue;
    if (peer == nullptr || seconds_of(entry) < seconds_of(peer)) peer = entry;
  }
  std::string text;
  if (peer != nullptr) {
    text +=
        fmt::format(" {:.2f}x {},", seconds_of(peer) / seconds_of(tuned), peer->row.implementation);
  }
  if (const auto limit = best.find(tuned->row.data_path);
      limit != best.end() && !tuned->row.may_fit_in_cache && tuned->row.bytes > 0) {
    const double share = tuned->bytes_per_second() / limit->second->bytes_per_second();
    text += limit->second == tuned ? " sets the limit,"
                                   : fmt::format(" {:.0f}% of limit,", 100 * share);
  }
  return text.empty() ? "" : "  | tuned:" + text.substr(0, text.size() - 1);
}

std::string describe(const contest& entries) {
  const outcome* boost = entry_of(entries, "boost");
  std::string text;
  for (const outcome* entry : entries) {
    text += fmt::format("  {} {}", entry->row.implementation,
                        entry->row.bytes > 0 ? format_figure(entry->bytes_per_second() / 1e9)
                                             : format_seconds(seconds_of(entry)));
    if (boost != nullptr && entry != boost) {
      text += fmt::format(" ({}x)", format_figure(seconds_of(boost) / seconds_of(entry)));
    }
  }
  return text;
}

}  // namespace

std::string format_figure(double value) {
  const int decimals = value > 0 ? 2 - static_cast<int>(std::floor(std::log10(value))) : 0;
  return fmt::format("{:.{}f}", value, std::max(decimals, 0));
}

std::string summary(const std::vector<outcome>& verified, bool all_sizes) {
  if (verified.empty()) return "";
  const std::vector<contest> contests = contests_in(verified, all_sizes);
  const limits best = limits_in(verified);
  std::size_t width = 0;
  for (const contest& entries : contests) width = std::max(width, entries[0]->row.problem.size());

  std::string text;
  if (std::ranges::any_of(verified, [](const outcome& ended) {
        return ended.row.may_fit_in_cache && ended.row.bytes > 0;
      })) {
    text += "* may fit in cache, so this need not be memory bandwidth\n";
  }
  const bool has_boost = std::ranges::any_of(
      contests, [](const contest& entries) { return entry_of(entries, "boost") != nullptr; });
  text += fmt::format("\nGB/s by implementation{}\n", has_boost ? " (speed against boost)" : "");
  for (const contest& entries : contests) {
    text += fmt::format("{:<{}}{}{}{}\n", entries[0]->row.problem, width,
                        entries[0]->row.may_fit_in_cache && entries[0]->row.bytes > 0 ? '*' : ' ',
                        describe(entries), standing_of_tuned(entries, best));
  }
  for (const auto& [path, holder] : best) {
    text += fmt::format("Limit, as the best {} rate of this run: {} GB/s, by {}\n", path,
                        format_figure(holder->bytes_per_second() / 1e9), holder->row.name);
  }
  return text;
}

}  // namespace clgauge::perf

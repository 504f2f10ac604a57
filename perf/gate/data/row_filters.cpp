#include "gate/data/row_filters.hpp"

#include <fmt/format.h>
#include <regex.h>

#include <memory>

#include "support/errors.hpp"
#include "support/row_pattern.hpp"

namespace clgauge::gate {
namespace {

/// Drops the rows that `pattern` does not match. Returns the others' names, each under what is left
/// of it without the match.
std::multimap<std::string, std::string> keep_matches(const std::string& pattern, side& results) {
  const row_pattern checked(
      pattern);  // It explains a bad pattern, but does not say where it matches.
  regex_t compiled{};
  regcomp(&compiled, checked.text().c_str(), REG_EXTENDED);
  const std::unique_ptr<regex_t, void (*)(regex_t*)> owner(&compiled, regfree);
  std::multimap<std::string, std::string> names;
  std::erase_if(results.rows, [&](const auto& row) {
    std::string rest = short_name(row.first);
    regmatch_t match{};
    if (regexec(&compiled, rest.c_str(), 1, &match, 0) != 0) return true;
    rest.erase(static_cast<std::size_t>(match.rm_so),
               static_cast<std::size_t>(match.rm_eo - match.rm_so));
    names.emplace(rest, row.first);
    return false;
  });
  if (names.empty()) {
    throw usage_error(fmt::format("no row of {} matches '{}'", results.source, pattern));
  }
  if (!pattern.empty()) results.source += ", rows that match " + pattern;
  return names;
}

}  // namespace

void pair_rows(const row_filters& filters, both_sides& sides) {
  if (!filters.are_given()) return;
  const auto baseline_names = keep_matches(filters.baseline, sides.baseline);
  std::map<std::string, row_result> partners;
  std::map<std::string, row_result> unpaired = sides.baseline.rows;
  for (const auto& [rest, name] : keep_matches(filters.candidate, sides.candidate)) {
    const auto [partner, end] = baseline_names.equal_range(rest);
    if (partner == end) continue;
    if (std::next(partner) != end) {
      throw usage_error(fmt::format(
          "both '{}' and '{}' would be the baseline of '{}'; narrow --baseline_filter",
          short_name(partner->second), short_name(std::next(partner)->second), short_name(name)));
    }
    partners[name] = sides.baseline.rows.at(partner->second);
    unpaired.erase(partner->second);
  }
  // A row that both patterns match may stand for itself only if it is its own partner.
  std::erase_if(unpaired,
                [&](const auto& row) { return sides.candidate.rows.contains(row.first); });
  partners.merge(unpaired);
  sides.baseline.rows = std::move(partners);
}

}  // namespace clgauge::gate

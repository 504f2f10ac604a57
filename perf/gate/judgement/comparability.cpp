#include "gate/judgement/comparability.hpp"

#include <fmt/format.h>

#include "gate/judgement/verdict.hpp"
#include "support/errors.hpp"

namespace clgauge::gate {
namespace {

std::string first_row(const side& results) {
  return results.rows.empty() ? "no row" : fmt::format("'{}'", results.rows.begin()->first);
}

std::string context_value(const side& results, const std::string& key) {
  const auto value = results.context.find(key);
  return value == results.context.end() ? "(not stated)" : value->second;
}

}  // namespace

void require_same_device(const side& first, const side& second) {
  if (!first.context.contains("device") || !second.context.contains("device")) return;
  if (first.context.at("device") == second.context.at("device")) return;
  throw usage_error(fmt::format(
      "the devices differ: '{}' for {}, '{}' for {}; if that is meant, pass "
      "--allow_different_devices",
      first.context.at("device"), first.source, second.context.at("device"), second.source));
}

void require_comparable(const both_sides& sides, const rules& rules) {
  if (!rules.allow_different_devices) require_same_device(sides.baseline, sides.candidate);
  if (rules.allow_no_common_rows || count_common_rows(sides) > 0) return;
  throw usage_error(fmt::format(
      "the sides have no row in common: {} starts with {}, {} with {}; if that is meant, pass "
      "--allow_no_common_rows",
      sides.baseline.source, first_row(sides.baseline), sides.candidate.source,
      first_row(sides.candidate)));
}

std::vector<remark> changed_circumstances(const both_sides& sides) {
  std::vector<remark> changes;
  for (const char* key :
       {"device", "platform", "driver", "opencl_version", "compute_units", "boost_version", "seed",
        "host_name", "num_cpus", "library_version", "library_build_type"}) {
    const std::string before = context_value(sides.baseline, key);
    const std::string after = context_value(sides.candidate, key);
    if (before == after) continue;
    changes.push_back({fmt::format("{} changed", key), fmt::format("{} -> {}", before, after)});
  }
  return changes;
}

}  // namespace clgauge::gate

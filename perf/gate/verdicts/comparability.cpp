#include "gate/verdicts/comparability.hpp"

#include <fmt/format.h>

#include "gate/verdicts/verdict.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"
#include "worker/protocol.hpp"

namespace clgauge::gate {
namespace {

std::string first_row(const side& results) {
  for (const auto& [name, row] : results.rows) {
    if (!row.is_left_out()) return fmt::format("'{}'", name);
  }
  return "no row";
}

/// Google Benchmark does not name the processor, and its clock rate varies, but its caches do not.
std::string caches_of(const side& run) {
  std::string text;
  for (const json& cache : run.context.value("caches", json::array())) {
    if (!cache.is_object()) continue;
    text += fmt::format("{}L{} {}", text.empty() ? "" : ", ", cache.value("level", 0),
                        format_bytes(cache.value("size", 0.0)));
  }
  return text;
}

/// Releases that do not state their version are older than 1.9.0.
bool divides_time_by_threads(const side& run) {
  const std::string version = run.context_text("library_version");
  return version.empty() || row_pattern("^v?1\\.[0-8]\\.").matches(version);
}

void add_changes(const side& first, const side& second, std::initializer_list<const char*> keys,
                 std::vector<remark>& changes) {
  const auto stated = [](const std::string& text) { return text.empty() ? "(not stated)" : text; };
  for (const char* key : keys) {
    const std::string before = first.context_text(key);
    const std::string after = second.context_text(key);
    if (before == after) continue;
    changes.push_back(
        {fmt::format("{} changed", key), fmt::format("{} -> {}", stated(before), stated(after))});
  }
}

}  // namespace

void require_comparable(const side& first, const side& second, bool allow_different_devices) {
  const auto require_equal = [&](const char* what, const std::string& one, const std::string& two) {
    if (allow_different_devices || one.empty() || two.empty() || one == two) return;
    throw usage_error(fmt::format(
        "{} differ: '{}' for {}, '{}' for {}; if that is meant, pass --allow_different_devices",
        what, one, first.source, two, second.source));
  };
  require_equal("the devices", first.context_text("device"), second.context_text("device"));
  // AMD's drivers give several cards one name, such as gfx1100.
  require_equal("the devices' boards", first.context_text("board"), second.context_text("board"));
  require_equal("the devices' compute units", first.context_text("compute_units"),
                second.context_text("compute_units"));
  require_equal("the processors' caches", caches_of(first), caches_of(second));
  if (first.has_threaded_rows && second.has_threaded_rows &&
      divides_time_by_threads(first) != divides_time_by_threads(second)) {
    throw usage_error(fmt::format(
        "{} and {} have rows with several threads, and only one comes from Google Benchmark 1.9.0 "
        "or later, which stopped dividing the time by the threads; run both with one release",
        first.source, second.source));
  }
}

void require_common_row(const both_sides& sides, const rules& rules) {
  if (rules.allow_no_common_rows || count_common_rows(sides) > 0) return;
  throw usage_error(
      fmt::format("the sides have no row in common: {} starts with {}, {} with {}; to pair rows of "
                  "other names, such as two tunings, use --baseline_filter and --candidate_filter; "
                  "or pass --allow_no_common_rows",
                  sides.baseline.source, first_row(sides.baseline), sides.candidate.source,
                  first_row(sides.candidate)));
}

std::vector<remark> changed_setup(const side& first, const side& second) {
  std::vector<remark> changes;
  add_changes(first, second,
              {"device", "board", "platform", "driver", "opencl_version", "compute_units",
               "boost_version", "num_cpus", "library_version", "library_build_type"},
              changes);
  return changes;
}

std::vector<remark> changed_context(const side& first, const side& second) {
  std::vector<remark> changes = changed_setup(first, second);
  add_changes(first, second, {"seed", "host_name"}, changes);
  return changes;
}

std::vector<remark> skipped_checks(const both_sides& sides) {
  const std::string before = sides.baseline.context_text(worker::skipped_checks_key);
  const std::string after = sides.candidate.context_text(worker::skipped_checks_key);
  std::vector<remark> remarks;
  if (!before.empty() && before != after)
    remarks.push_back({"the baseline skipped checks", before});
  if (!after.empty()) {
    remarks.push_back(
        {before == after ? "both sides skipped checks" : "the candidate skipped checks", after});
  }
  return remarks;
}

std::vector<remark> compare_sources(const both_sides& sides) {
  std::size_t timed = 0;
  std::vector<std::string> same;
  std::vector<std::string> changed;
  for (const auto& [name, row] : sides.candidate.rows) {
    const row_result* before = sides.baseline.find(name);
    if (before == nullptr || before->samples.empty() || row.samples.empty()) continue;
    ++timed;
    if (before->source_hash.empty() || row.source_hash.empty()) continue;
    (before->source_hash == row.source_hash ? same : changed).push_back(name);
  }
  const std::size_t hashed = same.size() + changed.size();
  if (hashed == 0) return {};
  const std::string all_rows = fmt::format("{} row{}{}", hashed, hashed == 1 ? "" : "s",
                                           hashed < timed ? " with a hash of them" : "");
  if (!changed.empty()) {
    return {{fmt::format("the kernel sources differ in {} of {}", changed.size(), all_rows),
             first_few(changed)}};
  }
  // Between two drivers the same sources are what was meant. Otherwise an edit may have been lost.
  return {{fmt::format("both sides ran the same kernel sources in {}, {}", all_rows,
                       changed_setup(sides.baseline, sides.candidate).empty()
                           ? "so no edit of those kernels was measured"
                           : "so those kernels' code explains no difference")}};
}

}  // namespace clgauge::gate

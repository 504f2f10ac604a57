#include "gate/stored/stored_runs.hpp"

#include <fmt/format.h>

#include "gate/stored/result_reader.hpp"
#include "gate/verdicts/comparability.hpp"
#include "gate/verdicts/other_work.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "worker/protocol.hpp"

namespace clgauge::gate {
namespace {

side load_run(const std::string& file, const std::string& metric) {
  constexpr std::size_t max_bytes = std::size_t{256} << 20;
  const std::string text = read_text_file(file, max_bytes);
  try {
    side run = parse_results(text, metric);
    run.source = shell_quote(file);
    return run;
  } catch (const usage_error& error) {
    throw usage_error(fmt::format("cannot use {}: {}", shell_quote(file), error.what()));
  }
}

/// Whether every row that both have timed has the very same time, as in a copy or a part of a file.
bool is_same_run(const side& first, const side& second) {
  bool shares_a_time = false;
  for (const auto& [name, row] : first.rows) {
    const row_result* other = second.find(name);
    if (other == nullptr || other->samples.empty() || row.samples.empty()) continue;
    if (row.samples[0].seconds != other->samples[0].seconds) return false;
    shares_a_time = true;
  }
  return shares_a_time;
}

/// The times of one side are averaged, so they must all be those of the same work.
void require_same_work(const side& first, const side& second) {
  for (const auto& [name, row] : first.rows) {
    const row_result* other = second.find(name);
    const auto difference = other != nullptr ? other_work(row, *other) : std::nullopt;
    if (!difference) continue;
    throw usage_error(fmt::format("{} and {} are not runs of one build: in {} of the first, {}",
                                  second.source, first.source, short_name(name), *difference));
  }
}

void merge_row(const row_result& row, row_result& merged) {
  // A failure outweighs a time, and any time outweighs being left out.
  if (row.has_failed() || (merged.is_left_out() && !row.is_left_out())) {
    merged.row.reproduce = row.row.reproduce;
    merged.status = row.status;
    merged.reason = row.reason;
    merged.has_zero_time = row.has_zero_time;
  } else if (!row.is_left_out()) {
    merged.has_zero_time &= row.has_zero_time;
  }
  if (row.samples.empty()) return;
  if (merged.samples.empty()) {
    // Only an entry with a time describes the row's work.
    const std::string reproduce = merged.row.reproduce;
    merged.row = row.row;
    merged.row.reproduce = reproduce;
  }
  // Files that ran different sources leave their side with no one hash.
  const bool agrees = merged.samples.empty() || merged.source_hash == row.source_hash;
  merged.source_hash = agrees ? row.source_hash : "";
  if (merged.arrays.empty()) merged.arrays = row.arrays;
  merged.add_sample(row.samples[0], row.spreads[0]);
}

}  // namespace

std::vector<side> load_runs(const std::vector<std::string>& files, const std::string& metric,
                            bool allow_different_devices) {
  std::vector<side> runs;
  for (const std::string& file : files) {
    side run = load_run(file, metric);
    for (const side& earlier : runs) {
      require_comparable(earlier, run, allow_different_devices);
      require_same_work(earlier, run);
      require_same_work(run, earlier);
      // A copy would pass for a second run that agrees perfectly with the first.
      if (is_same_run(earlier, run)) {
        throw usage_error(fmt::format("{} and {} hold the same run; give each run once",
                                      earlier.source, run.source));
      }
    }
    runs.push_back(std::move(run));
  }
  return runs;
}

side merge_runs(const std::vector<side>& runs) {
  side all = runs.at(0);
  if (runs.size() == 1) return all;
  all.source += fmt::format(" and {} more", runs.size() - 1);
  for (auto run = runs.begin() + 1; run != runs.end(); ++run) {
    all.was_interrupted |= run->was_interrupted;
    const std::string skipped = run->context_text(worker::skipped_checks_key);
    if (!skipped.empty()) all.context[worker::skipped_checks_key] = skipped;
    for (const remark& change : changed_setup(*(run - 1), *run)) {
      all.doubts.push_back(
          {"within one side, " + change.own, change.quoted + " in " + run->source});
    }
    for (const auto& [name, row] : run->rows) {
      const auto [merged, is_new] = all.rows.emplace(name, row);
      if (!is_new) merge_row(row, merged->second);
    }
  }
  for (auto& [name, row] : all.rows) {
    if (row.samples.empty() || row.samples.size() == runs.size()) continue;
    row.doubts.push_back(
        {fmt::format("timed in only {} of {} files", row.samples.size(), runs.size())});
  }
  return all;
}

both_sides merge_sides(const std::vector<side>& baseline, const std::vector<side>& candidate,
                       const row_filters& filters, bool allow_different_devices) {
  both_sides sides{merge_runs(baseline), merge_runs(candidate)};
  for (const side& before : baseline) {
    for (const side& after : candidate) {
      require_comparable(before, after, allow_different_devices);
      if (filters.baseline != filters.candidate || !is_same_run(before, after)) continue;
      sides.candidate.doubts.push_back(
          {"one run is on both sides", fmt::format("{} and {}", before.source, after.source)});
    }
  }
  pair_rows(filters, sides);
  return sides;
}

}  // namespace clgauge::gate

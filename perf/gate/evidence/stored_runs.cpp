#include "gate/evidence/stored_runs.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "gate/evidence/result_file.hpp"
#include "gate/judgement/comparability.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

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

bool is_same_run(const side& first, const side& second) {
  const auto same_row = [](const auto& left, const auto& right) {
    return left.first == right.first &&
           std::ranges::equal(left.second.times, right.second.times, {}, &process_time::seconds,
                              &process_time::seconds);
  };
  const auto is_timed = [](const auto& row) { return !row.second.times.empty(); };
  return std::ranges::any_of(first.rows, is_timed) &&
         std::ranges::equal(first.rows, second.rows, same_row);
}

void merge(const side& run, side& all) {
  all.context.insert(run.context.begin(), run.context.end());
  all.left_out.insert(run.left_out.begin(), run.left_out.end());
  for (const auto& [name, row] : run.rows) {
    row_evidence& merged = all.rows[name];
    merged.times.insert(merged.times.end(), row.times.begin(), row.times.end());
    if (!row.failure) continue;
    merged.failure = row.failure;
    merged.reproduce = row.reproduce;
  }
}

}  // namespace

side load_runs(const std::vector<std::string>& files, const std::string& metric,
               bool allow_different_devices) {
  side all;
  std::vector<side> runs;
  for (const std::string& file : files) {
    side run = load_run(file, metric);
    for (const side& earlier : runs) {
      if (!allow_different_devices) require_same_device(earlier, run);
      // A copy would pass for a second run that agrees perfectly with the first.
      if (is_same_run(earlier, run)) {
        throw usage_error(fmt::format("{} and {} hold the same run; give each run once",
                                      earlier.source, run.source));
      }
    }
    merge(run, all);
    runs.push_back(std::move(run));
  }
  all.source = runs.at(0).source;
  if (runs.size() > 1) all.source += fmt::format(" and {} more", runs.size() - 1);
  return all;
}

}  // namespace clgauge::gate

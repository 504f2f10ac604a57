#include <ranges>

#include "gate/report/reports.hpp"
#include "model/printable.hpp"
#include "model/result_file.hpp"
#include "support/errors.hpp"
#include "support/statistics.hpp"

namespace clgauge::gate {

json tracker_file(const side& results) {
  std::vector<model::result> rows;
  std::vector<std::string> timed_names;
  for (const auto& [name, row] : results.rows) {
    if (row.has_failed() || row.samples.empty()) {
      if (!row.is_left_out()) {
        print_error("perf_gate", printable("not exported: " + row.row.name + ": " + row.reason));
      }
      rows.push_back({row.row, model::status::left_out, row.reason});
      continue;
    }
    const auto cpu_times = std::views::transform(row.samples, &model::sample::cpu_seconds);
    const model::sample typical{1, row.median_seconds(), median({std::from_range, cpu_times})};
    rows.push_back({row.row, model::status::verified, "", {typical}});
    timed_names.push_back(name);
  }
  if (timed_names.empty()) throw usage_error("no row of " + results.source + " has a time");

  json context = results.context;
  // Bencher reads no file without this list.
  if (!context["caches"].is_array()) context["caches"] = json::array();
  json file = model::result_file(context, rows);
  auto name = timed_names.begin();
  for (json& entry : file["benchmarks"]) {
    // The rows may be any program's, so they keep their names, and gain none of our own keys.
    entry["name"] = entry["run_name"] = *name++;
    for (const char* key : {"operation", "implementation", "data_path", "may_fit_in_cache"})
      entry.erase(key);
  }
  return file;
}

}  // namespace clgauge::gate

#include "gate/stored/tracker_file.hpp"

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
    std::vector<double> cpu_times;
    cpu_times.reserve(row.samples.size());
    for (const model::sample& sample : row.samples) cpu_times.push_back(sample.cpu_seconds);
    rows.push_back(
        {row.row, model::status::verified, "", {{1, row.median_seconds(), median(cpu_times)}}});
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

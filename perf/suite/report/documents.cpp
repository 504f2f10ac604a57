#include "suite/report/documents.hpp"

#include <algorithm>
#include <sstream>

#include "host/host_context.hpp"
#include "suite/library_versions.hpp"
#include "support/quantities.hpp"
#include "support/text.hpp"

namespace clgauge::perf {
namespace {

/// An entry of the JSON as the library's other reporters take it.
library_run as_run(const json& entry) {
  const std::string unit = entry["time_unit"];
  library_run converted;
  converted.run_name.function_name = entry["run_name"];
  converted.iterations = entry["iterations"];
  converted.time_unit = unit == "ns"   ? benchmark::kNanosecond
                        : unit == "us" ? benchmark::kMicrosecond
                        : unit == "ms" ? benchmark::kMillisecond
                                       : benchmark::kSecond;
  converted.report_label = entry.value("label", "");
  converted.aggregate_name = entry.value("aggregate_name", "");
  if (!converted.aggregate_name.empty()) converted.run_type = library_run::RT_Aggregate;
  if (entry.contains("error_message")) mark_failed(converted, entry["error_message"]);

  // The library holds the total seconds of all iterations; or for a ratio, the ratio itself.
  const bool is_ratio = entry.value("aggregate_unit", "") == "percentage";
  const double scale =
      is_ratio ? 1 : static_cast<double>(converted.iterations) / model::units_per_second(unit);
  converted.aggregate_unit = is_ratio ? benchmark::kPercentage : benchmark::kTime;
  converted.real_accumulated_time = entry["real_time"].get<double>() * scale;
  converted.cpu_accumulated_time = entry["cpu_time"].get<double>() * scale;
  for (const auto& [key, value] : entry.items()) {
    if (!model::is_entry_key(key)) {
      converted.counters[key] = value.get<double>();
    } else if (key.ends_with("_per_second")) {
      converted.counters[key] = {value.get<double>(), benchmark::Counter::kIsRate};
    }
  }
  return converted;
}

std::string replay(const json& file, benchmark::BenchmarkReporter&& reporter, bool with_context) {
  std::vector<library_run> runs;
  benchmark::BenchmarkReporter::Context context;
  context.name_field_width = 0;
  for (const json& entry : file["benchmarks"]) {
    context.name_field_width = std::max(context.name_field_width,
                                        runs.emplace_back(as_run(entry)).benchmark_name().size());
  }
  std::ostringstream text;
  std::ostringstream dropped;
  reporter.SetOutputStream(&text);
  reporter.SetErrorStream(with_context ? &text : &dropped);
  reporter.ReportContext(context);
  // In one call, since the CSV reporter takes its columns from the first.
  if (!runs.empty()) reporter.ReportRuns(runs);
  reporter.Finalize();
  return text.str();
}

}  // namespace

json context_of_run(const json& suite_context, const library_options& library) {
  for (const std::string& pair : split(library.context, ',')) {
    const std::string key = pair.substr(0, pair.find('='));
    if (suite_context.contains(key) || key == "left_out" || key == "peaks" ||
        key == "interrupted") {
      throw bad_value("--benchmark_context", pair,
                      "the suite sets that key itself; choose another");
    }
  }
  json context = host_context();
  context.update(suite_context);
  // For the head of a file in the console format, which the library writes.
  for (const auto& [key, value] : suite_context.items()) {
    benchmark::AddCustomContext(key, value.is_string() ? value.get<std::string>() : value.dump());
  }
  return context;
}

std::string document(const std::string& format, const json& context,
                     const std::vector<model::result>& results, const model::file_style& style) {
  const json file = model::result_file(context, results, style);
  if (format == "json") return json_text(file, 2) + "\n";
  if (format == "console") {
    return replay(file, benchmark::ConsoleReporter(benchmark::ConsoleReporter::OO_None), true);
  }
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
  return replay(file, benchmark::CSVReporter(), false);
#pragma GCC diagnostic pop
}

}  // namespace clgauge::perf

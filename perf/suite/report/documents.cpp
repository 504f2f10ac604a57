#include <algorithm>
#include <sstream>

#include "suite/report/recorder.hpp"

namespace clgauge::perf {
namespace {

using nlohmann::ordered_json;

/// The library escapes neither bad UTF-8 nor every control character, and paths may hold both.
ordered_json parse_library_json(std::string text) {
  std::ranges::replace_if(
      text, [](unsigned char letter) { return letter < ' '; }, ' ');
  return ordered_json::parse(ordered_json::parse(worker::to_line(text)).get<std::string>());
}

}  // namespace

std::string recorder::replay(benchmark::BenchmarkReporter&& reporter, bool with_context) const {
  std::ostringstream text;
  std::ostringstream dropped;
  reporter.SetOutputStream(&text);
  reporter.SetErrorStream(with_context ? &text : &dropped);
  reporter.ReportContext(context_.value());
  // In one call, since the CSV reporter takes its columns from the first.
  if (!runs_.empty()) reporter.ReportRuns(runs_);
  reporter.Finalize();
  return text.str();
}

std::string recorder::json_document() const {
  ordered_json document = parse_library_json(replay(benchmark::JSONReporter(), false));
  document["context"].update(ordered_json(supervisor_.greeting().context));
  std::vector<worker::left_out_row> left_out = supervisor_.greeting().left_out;
  for (const worker::row_summary& row : supervisor_.greeting().rows) {
    if (outcomes_.contains(row.name + name_suffix)) continue;
    left_out.push_back({row.name, "the run was interrupted"});
  }
  document["context"]["left_out"] = nlohmann::json(left_out);
  for (ordered_json& entry : document["benchmarks"]) {
    const outcome& ended = outcomes_.at(entry["run_name"]);
    if (ended.failure) {
      entry["name"] = entry["run_name"].get<std::string>() + worker::failed_suffix;
      entry["error_message"] = *ended.failure;
      entry["reproduce"] = ended.row.reproduce;
    } else {
      entry["data_path"] = ended.row.data_path;
      entry["may_fit_in_cache"] = ended.row.may_fit_in_cache;
    }
  }
  return document.dump(2) + "\n";
}

std::string recorder::document(const std::string& format) const {
  if (format == "json") return json_document();
  if (format == "console") {
    return replay(benchmark::ConsoleReporter(benchmark::ConsoleReporter::OO_None), true);
  }
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
  return replay(benchmark::CSVReporter(), false);
#pragma GCC diagnostic pop
}

}  // namespace clgauge::perf

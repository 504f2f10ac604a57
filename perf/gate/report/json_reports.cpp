#include <fmt/chrono.h>

#include <algorithm>
#include <ctime>

#include "gate/judgement/statistics.hpp"
#include "gate/report/escape.hpp"
#include "gate/report/reports.hpp"
#include "gate/report/saved_run.hpp"
#include "gate/report/wording.hpp"

namespace clgauge::gate {
namespace {

using nlohmann::json;

std::string to_text(const json& document) {
  return document.dump(1, ' ', false, json::error_handler_t::replace) + "\n";
}

template <class T>
json or_null(const std::optional<T>& value) {
  return value ? json(*value) : json();
}

json json_of(const side_time& time) {
  return {{"seconds", or_null(time.seconds)}, {"runs", time.processes}};
}

json json_of(const judged_row& row) {
  const bool bounded = row.change && row.change->is_bounded();
  return {{"name", row.name},
          {"verdict", name_of(row.kind)},
          {"fails_gate", row.fails_gate},
          {"threshold", row.threshold},
          {"baseline", json_of(row.baseline)},
          {"candidate", json_of(row.candidate)},
          {"change", row.change ? json(row.change->change()) : json()},
          {"interval", bounded ? json{row.change->lower(), row.change->upper()} : json()},
          {"smallest_visible_slowdown", or_null(row.visible_slowdown)},
          {"runs_to_settle", or_null(row.processes_needed)},
          {"note", describe(row.notes, printable)}};
}

void set_times(json& entry, double real_time, double cpu_time, std::uint64_t iterations) {
  entry["real_time"] = real_time;
  entry["cpu_time"] = cpu_time;
  entry["iterations"] = iterations;
}

void add_repetitions(json entry, const worker::row_summary& row, const times& processes,
                     json& entries) {
  std::vector<double> real_times;
  std::vector<double> cpu_times;
  entry["repetitions"] = processes.size();
  entry["data_path"] = row.data_path;
  entry["may_fit_in_cache"] = row.may_fit_in_cache;
  for (const process_time& time : processes) {
    json& repetition = entries.emplace_back(entry);
    repetition["repetition_index"] = real_times.size();
    set_times(repetition, real_times.emplace_back(time.seconds * 1e9),
              cpu_times.emplace_back(time.cpu_seconds * 1e9), time.calls);
    for (const auto& [rate, amount] :
         {std::pair("bytes_per_second", time.bytes > 0 ? time.bytes : row.bytes),
          std::pair("items_per_second", row.items), std::pair("flops_per_second", row.flops)}) {
      if (amount > 0) repetition[rate] = amount / time.seconds;
    }
  }
  if (processes.size() < 2) return;

  entry["run_type"] = "aggregate";
  const auto add_aggregate = [&](const std::string& name, const auto& statistic) {
    json& aggregate = entries.emplace_back(entry);
    aggregate["name"] = row.name + name_suffix + "_" + name;
    aggregate["aggregate_name"] = name;
    aggregate["aggregate_unit"] = name == "cv" ? "percentage" : "time";
    set_times(aggregate, statistic(real_times), statistic(cpu_times), processes.size());
  };
  add_aggregate("mean", mean);
  add_aggregate("median", median);
  add_aggregate("stddev", standard_deviation);
  add_aggregate("cv", coefficient_of_variation);
  add_aggregate("min", std::ranges::min);
}

}  // namespace

std::string json_report(const judgement& result) {
  json document{{"schema", 1},
                {"exit_status", result.exit_status()},
                {"summary", headline(result)},
                {"baseline", result.baseline_source},
                {"candidate", result.candidate_source},
                {"confidence", result.confidence},
                {"notes", json::array()},
                {"rows", json::array()}};
  for (const remark& note : result.notes) {
    document["notes"].push_back(describe(std::vector{note}, printable));
  }
  for (const judged_row& row : result.rows) document["rows"].push_back(json_of(row));
  return to_text(document);
}

std::string saved_run(const worker::greeting& suite, const side& measured) {
  json context = suite.context;
  context["date"] = fmt::format("{:%FT%T}+00:00", fmt::gmtime(std::time(nullptr)));
  context["executable"] = measured.source;
  context["left_out"] = suite.left_out;
  json entries = json::array();
  std::size_t family = 0;
  for (const worker::row_summary& row : suite.rows) {
    const std::string name = row.name + name_suffix;
    const row_evidence& evidence = measured.rows.at(name);
    json entry{{"name", name},
               {"run_name", name},
               {"run_type", "iteration"},
               {"family_index", family++},
               {"per_family_instance_index", 0},
               {"threads", 1},
               {"time_unit", "ns"}};
    if (evidence.failure) {
      entry.update({{"name", name + worker::failed_suffix},
                    {"repetitions", 1},
                    {"repetition_index", 0},
                    {"error_occurred", true},
                    {"error_message", *evidence.failure},
                    {"reproduce", row.reproduce}});
      set_times(entry, 0, 0, 0);
      entries.push_back(entry);
    } else if (evidence.times.empty()) {
      context["left_out"].push_back(worker::left_out_row{row.name, "the gate did not time it"});
    } else {
      add_repetitions(entry, row, evidence.times, entries);
    }
  }
  return to_text({{"context", context}, {"benchmarks", entries}});
}

}  // namespace clgauge::gate

#include "model/result_file.hpp"

#include <algorithm>

#include "support/row_pattern.hpp"
#include "support/statistics.hpp"

namespace clgauge::model {
namespace {

void add_axes(const std::vector<axis_value>& values, json& object) {
  for (const axis_value& value : values) {
    // A user's axis may be named like one of the parameters that every row has.
    // Readers know a case's row by its lack of a "type", so that name is taken there too.
    const bool is_taken =
        object.contains(value.name) || (object.contains("input") && value.name == "type");
    json& slot = object[is_taken ? "axis:" + value.name : value.name];
    slot = value.is_integer ? json(std::stoll(value.text)) : json(value.text);
  }
}

/// What all entries of a row start from.
json row_entry(const result& result, std::size_t index, const file_style& style) {
  const row_description& row = result.row;
  const std::string name = row.name + name_suffix;
  json entry{{"name", name},
             {"family_index", index},
             {"per_family_instance_index", 0},
             {"run_name", name},
             {"run_type", "iteration"},
             {"repetitions", std::max<std::size_t>(result.samples.size(), 1)},
             {"repetition_index", 0},
             {"threads", 1},
             {"iterations", 1},
             {"real_time", 0.0},
             {"cpu_time", 0.0},
             {"time_unit", style.time_unit},
             {"operation", row.operation},
             {"implementation", row.implementation}};
  if (row.input.empty()) return entry;
  json parameters = row.type.empty() ? json::object() : json{{"type", row.type}, {"n", row.n}};
  parameters["input"] = row.input;
  add_axes(row.parameters, entry["parameters"] = std::move(parameters));
  add_axes(row.tuning, entry["tuning"] = json::object());
  if (!row.reference.empty()) entry["reference_kind"] = row.reference;
  if (row.program_share > 0) entry["program_share"] = row.program_share;
  if (!result.source_hash.empty()) entry["source_hash"] = result.source_hash;
  return entry;
}

/// A sample's times and counters, by their keys in an entry.
using figures = std::map<std::string, double>;

figures figures_of(const sample& sample, double per_second) {
  figures all = sample.counters;
  all["real_time"] = sample.seconds_per_call() * per_second;
  all["cpu_time"] = sample.cpu_seconds / static_cast<double>(sample.calls) * per_second;
  return all;
}

/// From the entry's own time. As statistics, `min` would pair the best time with the worst rate.
void add_rates(const row_description& row, double per_second, json& entry) {
  const double seconds = entry["real_time"].get<double>() / per_second;
  for (const auto& [key, amount] :
       {std::pair("bytes_per_second", row.bytes), std::pair("items_per_second", row.items),
        std::pair("flops_per_second", row.flops)}) {
    if (amount > 0) entry[key] = amount / seconds;
  }
}

struct aggregate {
  std::string name;
  double (*of)(const std::vector<double>&);
  bool is_spread = false;
};

const std::vector<aggregate> aggregates{
    {"mean", mean},
    {"median", median},
    {"stddev", standard_deviation, true},
    {"cv", coefficient_of_variation, true},
    {"min", [](const std::vector<double>& values) { return std::ranges::min(values); }}};

}  // namespace

double units_per_second(const std::string& unit) {
  return unit == "ns" ? 1e9 : unit == "us" ? 1e6 : unit == "ms" ? 1e3 : unit == "s" ? 1 : 0;
}

bool is_entry_key(const std::string& key) {
  static const json keys = [] {
    row_description row;
    row.input = default_input;
    row.bytes = row.items = row.flops = row.program_share = 1;
    row.may_fit_in_cache = true;
    row.reference = "host";
    const json entries = entries_of({.row = row,
                                     .samples = {{1, 1}, {1, 1}},
                                     .kernels = {kernel_info{}},
                                     .source_hash = "0",
                                     .limit = limit{"memory", 1},
                                     .arrays = {array_info{}},
                                     .sanitizer = {.launches = 1}},
                                    0);
    json all = entries.front();
    all.update(entries.back());
    all.update(entries_of({.row = row, .status = status::wrong, .wrong_outputs = {{}}}, 0)[0]);
    return all;
  }();
  return keys.contains(key);
}

json entries_of(const result& result, std::size_t index, const file_style& style) {
  json entries = json::array();
  if (result.is_absent()) return entries;
  const row_description& row = result.row;
  json common = row_entry(result, index, style);
  if (result.has_failed()) {
    // With this name compare.py pairs the entry with nothing, and with times of zero it gives no
    // overall mean, which the missing row would make look better.
    common.update({{"name", row.name + name_suffix + "/FAILED"},
                   {"error_occurred", true},
                   {"error_message", result.reason},
                   {"failure", result.status},
                   {"reproduce", row.reproduce}});
    // Without this time, a later comparison would take a baseline that failed once for broken.
    if (!result.samples.empty()) common["seconds_when_verified"] = result.median_seconds();
    if (!result.arrays.empty()) common["arrays"] = result.arrays;
    if (!result.wrong_outputs.empty()) common["wrong_outputs"] = result.wrong_outputs;
    if (!result.sanitizer.is_empty()) common["sanitizer"] = result.sanitizer;
    return json::array({common});
  }
  common.update({{"data_path", row.data_path}, {"may_fit_in_cache", row.may_fit_in_cache}});
  if (row.may_fit_in_cache) common["label"] = "may fit in cache";
  if (result.limit) common["bound_by"] = result.limit->bound_by;
  if (result.limit && result.limit->share) common["share_of_limit"] = *result.limit->share;

  const double per_second = units_per_second(style.time_unit);
  const bool has_aggregates = result.samples.size() > 1;
  std::map<std::string, std::vector<double>> series;
  for (std::size_t number = 0; number < result.samples.size(); ++number) {
    const figures own = figures_of(result.samples[number], per_second);
    for (const auto& [key, value] : own) series[key].push_back(value);
    if (has_aggregates && style.has_only_aggregates) continue;
    json& entry = entries.emplace_back(common);
    entry.update({{"repetition_index", number}, {"iterations", result.samples[number].calls}});
    entry.update(own);
    add_rates(row, per_second, entry);
  }

  common.erase("repetition_index");
  for (const aggregate& statistic : aggregates) {
    if (!has_aggregates) break;
    json& entry = entries.emplace_back(common);
    entry.update({{"name", row.name + name_suffix + "_" + statistic.name},
                  {"run_type", "aggregate"},
                  {"aggregate_name", statistic.name},
                  {"aggregate_unit", statistic.name == "cv" ? "percentage" : "time"},
                  {"iterations", result.samples.size()}});
    for (const auto& [key, values] : series) entry[key] = statistic.of(values);
    if (!statistic.is_spread) add_rates(row, per_second, entry);
  }
  // Only once, since these lists may be longer than all the rest of an entry.
  if (!result.kernels.empty()) entries.front()["kernel_info"] = result.kernels;
  if (!result.arrays.empty()) entries.front()["arrays"] = result.arrays;
  if (!result.sanitizer.is_empty()) entries.front()["sanitizer"] = result.sanitizer;
  return entries;
}

json result_file(json context, const std::vector<result>& results, const file_style& style) {
  json left_out = json::array();
  json entries = json::array();
  std::size_t index = 0;
  for (const result& result : results) {
    if (result.is_absent()) {
      left_out.push_back({{"name", result.row.name}, {"reason", result.reason}});
      if (result.reason == interrupted_reason) context["interrupted"] = true;
      continue;
    }
    for (json& entry : entries_of(result, index++, style)) entries.push_back(std::move(entry));
  }
  context["left_out"] = std::move(left_out);
  json file;
  file["context"] = std::move(context);
  file["benchmarks"] = std::move(entries);
  return file;
}

}  // namespace clgauge::model

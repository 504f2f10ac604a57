#include "gate/evidence/result_file.hpp"

#include <fmt/format.h>

#include <cstdint>
#include <nlohmann/json.hpp>

#include "gate/evidence/context.hpp"
#include "gate/judgement/statistics.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"
#include "worker/client.hpp"

namespace clgauge::gate {
namespace {

using nlohmann::json;

constexpr const char* nameless_entry = "an entry of \"benchmarks\" is not an object with a name";

/// Google Benchmark writes NaN and Infinity bare, which no JSON parser takes.
std::string with_null_for_non_finite(std::string_view text) {
  std::string strict;
  std::size_t copied = 0;
  bool in_string = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (letter == '"') in_string = !in_string;
    if (letter == '\\') ++at;
    if (in_string || (letter != 'N' && letter != 'n' && letter != 'I' && letter != 'i')) continue;
    for (const std::string_view word : {"NaN", "nan", "Infinity", "inf"}) {
      if (!text.substr(at).starts_with(word)) continue;
      const std::size_t start = at > copied && text[at - 1] == '-' ? at - 1 : at;
      strict.append(text.substr(copied, start - copied)).append("null");
      copied = at + word.size();
      at = copied - 1;
      break;
    }
  }
  return strict.append(text.substr(copied));
}

double seconds_of(const json& entry, const std::string& metric) {
  static const std::map<std::string, double> units{
      {"ns", 1e-9}, {"us", 1e-6}, {"ms", 1e-3}, {"s", 1}};
  const auto time = entry.find(metric);
  if (time == entry.end()) throw usage_error("it has no " + metric);
  if (!time->is_number()) throw usage_error(fmt::format("its {} is not a finite number", metric));
  const std::string unit = entry.value("time_unit", "");
  if (!units.contains(unit)) {
    throw usage_error(fmt::format("its time_unit is '{}', not ns, us, ms or s", unit));
  }
  return time->get<double>() * units.at(unit);
}

double duration_of(const json& entry, const std::string& metric) {
  const double seconds = seconds_of(entry, metric);
  // The bounds keep ratios and squares of times finite.
  if (seconds > 1e-30 && seconds < 1e30) return seconds;
  throw usage_error(fmt::format("its {} is {}, and a time must be {}", metric, entry[metric].dump(),
                                seconds > 0 ? "between 1e-30 and 1e30 s" : "above zero"));
}

/// The entries of one row: its repetitions, its aggregates, or both.
struct row_entries {
  std::vector<double> repetitions;
  std::optional<double> mean, median, deviation;
  std::optional<std::string> failure, skip_reason;
  std::string reproduce;

  void add(const json& entry, const std::string& metric) {
    const std::string aggregate = entry.value("aggregate_name", "");
    if (entry.value("error_occurred", false)) {
      failure = entry.value("error_message", "no message");
      reproduce = entry.value("reproduce", "");
    } else if (entry.value("skipped", false)) {
      skip_reason = entry.value("skip_message", "no message");
    } else if (aggregate.empty()) {
      repetitions.push_back(duration_of(entry, metric));
    } else if (failure || skip_reason || !repetitions.empty()) {
      return;
    } else if (aggregate == "mean" || aggregate == "median") {
      (aggregate == "mean" ? mean : median) = duration_of(entry, metric);
    } else if (aggregate == "stddev" && !entry.value(metric, json()).is_null()) {
      deviation = seconds_of(entry, metric);
    }
  }

  std::optional<process_time> time() const {
    if (repetitions.size() == 1) return process_time{repetitions[0]};
    if (!repetitions.empty()) {
      return process_time{gate::median(repetitions), coefficient_of_variation(repetitions)};
    }
    const std::optional<double> centre = median ? median : mean;
    if (!centre) return std::nullopt;
    if (!deviation) return process_time{*centre};
    return process_time{*centre, *deviation / mean.value_or(*centre)};
  }
};

/// A program may register one name twice; the instances then differ only in their indices.
using instance = std::pair<std::int64_t, std::int64_t>;
using entries_by_name = std::map<std::string, std::map<instance, row_entries>>;

void add_entry(const json& entry, const std::string& metric, entries_by_name& rows) {
  const std::string name = entry.value(entry.contains("run_name") ? "run_name" : "name", "");
  if (name.empty()) throw usage_error(nameless_entry);
  if (entry.contains("big_o") || entry.contains("rms")) return;  // A complexity fit has no time.
  try {
    const instance index{entry.value("family_index", std::int64_t{0}),
                         entry.value("per_family_instance_index", std::int64_t{0})};
    rows[name][index].add(entry, metric);
  } catch (const usage_error& error) {
    throw usage_error(fmt::format("row '{}': {}", name, error.what()));
  }
}

void add_context(const json& context, side& results) {
  results.context = read_context(context);
  const auto left_out = context.find("left_out");
  if (left_out == context.end() || !left_out->is_array()) return;
  for (const auto& [name, reason] : left_out->get<std::vector<worker::left_out_row>>()) {
    results.left_out[name] = reason;
  }
}

void add_row(const std::string& name, const row_entries& entries, side& results) {
  if (entries.failure) {
    results.rows[name].failure = entries.failure;
    results.rows[name].reproduce = entries.reproduce;
  } else if (entries.skip_reason) {
    results.left_out[name] = *entries.skip_reason;
  } else if (const auto time = entries.time()) {
    results.rows[name].times.push_back(*time);
  } else {
    throw usage_error(fmt::format("row '{}' has no repetition, mean or median", name));
  }
}

std::string without_error_code(const json::exception& error) {
  const std::string message = error.what();
  return message.substr(message.find("] ") + 2, 200);
}

}  // namespace

side parse_results(const std::string& text, const std::string& metric) try {
  if (trim(text).empty()) throw usage_error("it is empty");
  side results;
  entries_by_name rows;
  std::string section;
  // Each entry is dropped once read: a tree of them all costs more than the parsing does.
  const auto consume = [&](int depth, json::parse_event_t event, const json& value) {
    if (depth == 1 && event == json::parse_event_t::key) section = value.get<std::string>();
    if (event != json::parse_event_t::object_end) return true;
    if (depth == 1 && section == "context") add_context(value, results);
    if (depth != 2 || section != "benchmarks") return true;
    add_entry(value, metric, rows);
    return false;
  };
  const json document = json::parse(with_null_for_non_finite(text), consume);
  if (!document.contains("benchmarks") || !document["benchmarks"].is_array()) {
    throw usage_error("it has no \"benchmarks\" list, so it is not Google Benchmark's JSON");
  }
  if (!document["benchmarks"].empty()) throw usage_error(nameless_entry);
  if (rows.empty()) throw usage_error("its \"benchmarks\" list holds no row");
  for (const auto& [name, instances] : rows) {
    int count = 0;
    for (const auto& [index, entries] : instances) {
      add_row(++count == 1 ? name : fmt::format("{} #{}", name, count), entries, results);
    }
  }
  return results;
} catch (const json::parse_error& error) {
  throw usage_error(fmt::format(
      "{} ({})",
      trim(text).starts_with('{')
          ? "its JSON is cut short or damaged"
          : "it is not JSON; write results with --benchmark_out=FILE --benchmark_out_format=json",
      without_error_code(error)));
} catch (const json::exception& error) {
  throw usage_error(
      fmt::format("it is not shaped like Google Benchmark's JSON ({})", without_error_code(error)));
}

}  // namespace clgauge::gate

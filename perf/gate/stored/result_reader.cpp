#include "gate/stored/result_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bitset>
#include <cmath>
#include <cstdint>

#include "gate/stored/profile_reader.hpp"
#include "model/printable.hpp"
#include "model/result_file.hpp"
#include "support/errors.hpp"
#include "support/row_pattern.hpp"
#include "support/statistics.hpp"
#include "support/text.hpp"
#include "worker/protocol.hpp"

namespace clgauge::gate {
namespace {

constexpr const char* nameless_entry = "an entry of \"benchmarks\" is not an object with a name";

/// The length of the NaN or infinity at the start of `text`; zero if there is none.
std::size_t non_finite_length(std::string_view text) {
  const std::size_t sign = text.starts_with('-') ? 1 : 0;
  for (const std::string_view word : {"NaN", "nan", "Infinity", "inf"}) {
    if (text.substr(sign).starts_with(word)) return sign + word.size();
  }
  return 0;
}

/// Google Benchmark writes three things that JSON forbids: bare NaN and Infinity, raw control
/// characters in strings, and bytes that are not UTF-8. They become null, escapes and U+FFFD.
std::string to_strict_json(const std::string& text) {
  std::string strict;
  std::size_t copied = 0;
  const auto replace = [&](std::size_t at, std::size_t length, const std::string& replacement) {
    strict.append(text, copied, at - copied).append(replacement);
    copied = at + length;
  };
  bool in_string = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const auto byte = static_cast<unsigned char>(text[at]);
    if (byte == '"') {
      in_string = !in_string;
    } else if (in_string) {
      if (byte < ' ') replace(at, 1, fmt::format("\\u{:04x}", byte));
      if (byte == '\\') ++at;
    } else if (at >= copied && (byte == '-' || byte >= 'I')) {
      const std::size_t length = non_finite_length(std::string_view(text).substr(at));
      if (length > 0) replace(at, length, "null");
    }
  }
  return valid_utf8(strict.append(text, copied));
}

/// Picks the keys of an entry that matter here. A user's counter may have any of these names too,
/// but the library writes counters last, so the first of two equal keys is its own.
class key_filter {
 public:
  bool keeps(std::string_view key) {
    const auto index = static_cast<std::size_t>(std::ranges::find(keys, key) - keys.begin());
    if (index == keys.size() || seen_[index]) return false;
    seen_[index] = true;
    return true;
  }

 private:
  static constexpr auto keys = std::to_array<std::string_view>({"name",
                                                                "run_name",
                                                                "run_type",
                                                                "family_index",
                                                                "per_family_instance_index",
                                                                "threads",
                                                                "aggregate_name",
                                                                "real_time",
                                                                "cpu_time",
                                                                "time_unit",
                                                                "error_occurred",
                                                                "error_message",
                                                                "skipped",
                                                                "skip_message",
                                                                "failure",
                                                                "reproduce",
                                                                "source_hash",
                                                                "program_share",
                                                                "operation",
                                                                "arrays",
                                                                "parameters",
                                                                "bytes_per_second",
                                                                "seconds_when_verified"});
  std::bitset<keys.size()> seen_;
};

// Counters are numbers, which tells them from the optional flags and texts of the same names.

bool has_flag(const json& entry, const char* key) { return entry.value(key, json()) == json(true); }

std::string text_at(const json& entry, const char* key, const std::string& otherwise = "") {
  const auto value = entry.find(key);
  return value != entry.end() && value->is_string() ? value->get<std::string>() : otherwise;
}

/// NaN if the library wrote no finite number.
double seconds_of(const json& entry, const std::string& metric) {
  const auto time = entry.find(metric);
  if (time == entry.end()) throw usage_error("it has no " + metric);
  const std::string unit = entry.value("time_unit", "");
  const double per_second = model::units_per_second(unit);
  if (per_second == 0) {
    throw usage_error(fmt::format("its time_unit is '{}', not ns, us, ms or s", unit));
  }
  return time->is_null() ? std::nan("") : time->get<double>() / per_second;
}

/// The coefficient of variation, but with each time drawn in to at most five median deviations from
/// the median, so that a stray repetition cannot hide a slowdown.
double robust_spread(std::vector<double> times) {
  const double centre = median(times);
  std::vector<double> deviations = times;
  for (double& time : deviations) time = std::abs(time - centre);
  const double reach = 5 * median(deviations);
  for (double& time : times) time = std::clamp(time, centre - reach, centre + reach);
  return coefficient_of_variation(times);
}

/// The entries of one row: its repetitions, its aggregates, or both.
class row_entries {
 public:
  void add(const json& entry, const std::string& aggregate, const std::string& metric) {
    result_.source_hash = text_at(entry, "source_hash");
    add_work(entry);
    if (has_flag(entry, "error_occurred")) {
      result_.status = entry.value("failure", model::status::device_error);
      if (!result_.has_failed()) result_.status = model::status::device_error;
      result_.reason = text_at(entry, "error_message", "no message");
      result_.row.reproduce = text_at(entry, "reproduce");
      if (entry.contains("seconds_when_verified")) {
        repetitions_.push_back(entry["seconds_when_verified"].get<double>());
      }
    } else if (has_flag(entry, "skipped")) {
      skip_reason_ = text_at(entry, "skip_message", "no message");
    } else if (aggregate.empty()) {
      repetitions_.push_back(seconds_of(entry, metric));
      add_cpu_time(entry);
    } else if (aggregate == "mean" || aggregate == "median" || aggregate == "stddev") {
      aggregates_[aggregate] = seconds_of(entry, metric);
      if (aggregate == "median") add_cpu_time(entry);
    }
  }

  row_result result(const std::string& name) const {
    row_result row = result_;
    row.row.name = short_name(name);
    // The repetitions that did not fail still show whether a candidate is slower than this row.
    if (row.has_failed() && repetitions_.empty()) return row;
    if (skip_reason_ && !row.has_failed()) {
      row.status = model::status::left_out;
      row.reason = *skip_reason_;
      return row;
    }
    const double seconds = typical_time(name);
    // The bounds keep ratios and squares of times finite.
    if (seconds > 1e-30 && seconds < 1e30) {
      row.add_sample({1, seconds, cpu_times_.empty() ? 0 : median(cpu_times_)}, spread(seconds));
    } else if (!row.has_failed()) {
      row.has_zero_time = seconds == 0;
      row.reason = fmt::format("its time is {:g} s", seconds);
    }
    return row;
  }

 private:
  /// What `other_work` looks at. Only clgauge's own files have it.
  void add_work(const json& entry) {
    if (const auto arrays = entry.find("arrays"); arrays != entry.end() && arrays->is_array()) {
      arrays->get_to(result_.arrays);
    }
    if (entry.value("program_share", json()).is_number() && entry.contains("parameters")) {
      result_.row.program_share = entry["program_share"];
      result_.row.operation = text_at(entry, "operation");
    }
    const auto parameters = entry.find("parameters");
    if (parameters == entry.end() || !parameters->is_object()) return;
    if (!entry.value("bytes_per_second", json()).is_number()) return;
    result_.row.type = text_at(*parameters, "type");
    result_.row.input = text_at(*parameters, "input");
    result_.row.bytes = entry["bytes_per_second"].get<double>() * seconds_of(entry, "real_time");
  }

  void add_cpu_time(const json& entry) {
    if (entry.value("cpu_time", json()).is_number())
      cpu_times_.push_back(seconds_of(entry, "cpu_time"));
  }

  double typical_time(const std::string& name) const {
    const auto bad = std::ranges::find_if(repetitions_, [](double time) { return !(time >= 0); });
    if (bad != repetitions_.end()) return *bad;
    if (!repetitions_.empty()) return median(repetitions_);
    for (const char* statistic : {"median", "mean"}) {
      if (aggregates_.contains(statistic)) return aggregates_.at(statistic);
    }
    throw usage_error(fmt::format("row '{}' has no repetition, mean or median", name));
  }

  std::optional<double> spread(double seconds) const {
    if (repetitions_.size() > 1) return robust_spread(repetitions_);
    const auto deviation = aggregates_.find("stddev");
    if (deviation == aggregates_.end() || !(deviation->second >= 0)) return std::nullopt;
    return deviation->second / seconds;
  }

  row_result result_;
  std::optional<std::string> skip_reason_;
  std::vector<double> repetitions_;
  std::vector<double> cpu_times_;  ///< Only passed on to trackers.
  std::map<std::string, double> aggregates_;
};

/// A program may register one name twice; the instances then differ only in their indices.
using instance = std::pair<std::int64_t, std::int64_t>;
using entries_by_name = std::map<std::string, std::map<instance, row_entries>>;

void add_entry(const json& entry, const std::string& metric, entries_by_name& rows) {
  const std::string name = text_at(entry, "run_name", text_at(entry, "name"));
  if (name.empty()) throw usage_error(nameless_entry);
  try {
    const std::string run_type = text_at(entry, "run_type");
    if (run_type.empty()) {
      throw usage_error(
          "it has no run_type. That is the old layout, of Google Benchmark before 1.5, in which "
          "aggregates cannot be told from times; run the program with a newer library");
    }
    const std::string aggregate =
        run_type == "aggregate" ? text_at(entry, "aggregate_name", "unnamed") : "";
    if (aggregate == "BigO" || aggregate == "RMS") return;  // A complexity fit has no time.
    const instance index{entry.value("family_index", std::int64_t{0}),
                         entry.value("per_family_instance_index", std::int64_t{0})};
    rows[name][index].add(entry, aggregate, metric);
  } catch (const usage_error& error) {
    throw usage_error(fmt::format("row '{}': {}", name, error.what()));
  }
}

void add_left_out_rows(side& run) {
  run.was_interrupted = has_flag(run.context, "interrupted");
  const json left_out = run.context.value("left_out", json());
  if (!left_out.is_array()) return;
  for (const auto& [name, reason] : left_out.get<std::vector<worker::left_out_row>>()) {
    run.leave_out(name, reason);
    // The last two are how release 0.1.0 marked a run that was cut off.
    run.was_interrupted |= reason == model::interrupted_reason || reason == "interrupted" ||
                           reason == "the gate did not time it";
  }
}

std::string without_error_code(const json::exception& error) {
  const std::string message = error.what();
  return message.substr(message.find("] ") + 2, 200);
}

}  // namespace

side parse_results(const std::string& text, const std::string& metric) try {
  if (trim(text).empty()) throw usage_error("it is empty");
  side run;
  entries_by_name rows;
  std::string section;
  key_filter entry_keys;
  // Each entry is dropped once read: a tree of them all costs more than the parsing does.
  const auto consume = [&](int depth, json::parse_event_t event, const json& value) {
    if (event == json::parse_event_t::key) {
      const auto& key = value.get_ref<const std::string&>();
      if (depth == 1) section = key;
      return depth != 3 || section != "benchmarks" || entry_keys.keeps(key);
    }
    if (event != json::parse_event_t::object_end) return true;
    if (depth == 1 && section == "context") run.set_context(value);
    if (depth != 2 || section != "benchmarks") return true;
    add_entry(value, metric, rows);
    run.has_threaded_rows |= value.value("threads", 1.0) > 1;
    entry_keys = {};
    return false;
  };
  const json document = json::parse(to_strict_json(text), consume);
  if (document.contains("clgauge_profile")) return side_of_profile(document, metric);
  if (!document.contains("benchmarks") || !document["benchmarks"].is_array()) {
    throw usage_error("it has no \"benchmarks\" list, so it is not Google Benchmark's JSON");
  }
  if (!document["benchmarks"].empty()) throw usage_error(nameless_entry);
  if (rows.empty()) throw usage_error("its \"benchmarks\" list holds no row");
  for (const auto& [name, instances] : rows) {
    int count = 0;
    for (const auto& [index, entries] : instances) {
      const std::string unique = ++count == 1 ? name : fmt::format("{} #{}", name, count);
      run.rows[unique] = entries.result(unique);
    }
  }
  add_left_out_rows(run);
  return run;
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

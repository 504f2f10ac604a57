#include "gate/data/side.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "model/result_file.hpp"
#include "support/errors.hpp"
#include "support/row_pattern.hpp"
#include "support/statistics.hpp"

namespace clgauge::gate {

void row_result::add_sample(const model::sample& sample, std::optional<double> spread) {
  samples.push_back(sample);
  spreads.push_back(spread);
}

std::vector<double> row_result::log_seconds() const {
  std::vector<double> logs = seconds_per_call();
  for (double& time : logs) time = std::log(time);
  return logs;
}

double row_result::typical_seconds() const { return std::exp(mean(log_seconds())); }

void side::set_context(const json& value) {
  if (!value.is_object()) throw usage_error("\"context\" is not an object");
  context = value;
  const std::string schema = context_text("clgauge_schema");
  if (schema.empty() || std::strtod(schema.c_str(), nullptr) == model::result_schema) return;
  throw usage_error(fmt::format(
      "its clgauge_schema is {}, and this perf_gate reads only {}; use a newer perf_gate", schema,
      model::result_schema));
}

std::string side::context_text(const std::string& key) const {
  const auto value = context.find(key);
  if (value == context.end() || value->is_null()) return "";
  return value->is_string() ? value->get<std::string>() : json_text(*value);
}

void side::leave_out(const std::string& name, const std::string& reason) {
  row_result row{{{}, model::status::left_out, reason}};
  row.row.name = short_name(name);
  rows.emplace(row.row.name + name_suffix, row);
}

std::string first_few(const std::vector<std::string>& names) {
  constexpr std::size_t max_names = 5;
  std::string text;
  for (std::size_t at = 0; at < std::min(names.size(), max_names); ++at) {
    text += (at == 0 ? "" : ", ") + short_name(names[at]);
  }
  return names.size() > max_names ? fmt::format("{} and {} more", text, names.size() - max_names)
                                  : text;
}

}  // namespace clgauge::gate

#include "model/json.hpp"

#include <array>
#include <utility>

namespace clgauge {

std::string json_text(const json& value, int indent) {
  return value.dump(indent, ' ', false, json::error_handler_t::replace);
}

namespace model {

CLGAUGE_DEFINE_JSON(axis_value, name, text, is_integer, is_in_name)
CLGAUGE_DEFINE_JSON(row_description, operation, implementation, type, n, input, seed, parameters,
                    tuning, timer, cache, name, problem, role, bytes, items, flops, uses_float64,
                    data_path, may_fit_in_cache, memory_share, reference, program_share, reproduce)
CLGAUGE_DEFINE_JSON(sample, calls, seconds, cpu_seconds, counters)
CLGAUGE_DEFINE_JSON(array_info, name, role, bytes, absolute, relative, any_order,
                    absolute_elsewhere, relative_elsewhere, values)

CLGAUGE_DEFINE_JSON(wrong_output, name, elements, wrong_elements, first_index, largest_error, index,
                    coordinates, lane, got, expected, largest_expected)

CLGAUGE_DEFINE_JSON(finding, kind, kernel, file, line, array, message, source_line, count,
                    allowed_because)
CLGAUGE_DEFINE_JSON(sanitizer_report, launches, findings, limits, not_sanitized)

void to_json(json& out, const kernel_info& value) {
  out = {{"name", value.name},
         {"local_bytes", value.local_bytes},
         {"private_bytes", value.private_bytes},
         {"max_work_group", value.max_work_group}};
  if (value.registers) out["registers"] = *value.registers;
  if (value.spilled_bytes) out["spilled_bytes"] = *value.spilled_bytes;
}

void from_json(const json& in, kernel_info& value) {
  CLGAUGE_READ_MEMBER(name)
  CLGAUGE_READ_MEMBER(local_bytes)
  CLGAUGE_READ_MEMBER(private_bytes)
  CLGAUGE_READ_MEMBER(max_work_group)
  if (in.contains("registers")) value.registers = in["registers"].get<std::uint64_t>();
  if (in.contains("spilled_bytes")) value.spilled_bytes = in["spilled_bytes"].get<std::uint64_t>();
}

namespace {

constexpr std::array peak_keys{
    std::pair("device_bytes_per_second", &peaks::device_bytes_per_second),
    std::pair("link_bytes_per_second", &peaks::link_bytes_per_second),
    std::pair("float32_flops_per_second", &peaks::float32_flops_per_second),
    std::pair("float64_flops_per_second", &peaks::float64_flops_per_second),
    std::pair("launch_seconds", &peaks::launch_seconds)};

}  // namespace

void to_json(json& out, const peaks& value) {
  out = json::object();
  for (const auto& [key, member] : peak_keys) {
    if (value.*member > 0) out[key] = value.*member;
  }
  if (!value.error.empty()) out["error"] = value.error;
}

void from_json(const json& in, peaks& value) {
  for (const auto& [key, member] : peak_keys) value.*member = in.value(key, 0.0);
  CLGAUGE_READ_MEMBER(error)
}

}  // namespace model
}  // namespace clgauge

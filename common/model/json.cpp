#include "model/json.hpp"

namespace clgauge {

std::string json_text(const json& value, int indent) {
  return value.dump(indent, ' ', false, json::error_handler_t::replace);
}

namespace model {

CLGAUGE_DEFINE_JSON(axis_value, name, text, is_integer, is_in_name)
CLGAUGE_DEFINE_JSON(row, operation, implementation, type, n, input, seed, parameters, tuning, timer,
                    cache, name, problem, role, bytes, items, flops, data_path, may_fit_in_cache,
                    memory_share, reference, reproduce)
CLGAUGE_DEFINE_JSON(sample, calls, seconds, cpu_seconds, counters)

}  // namespace model
}  // namespace clgauge

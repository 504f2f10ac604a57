#include "gate/evidence/context.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "support/errors.hpp"

namespace clgauge::gate {

std::map<std::string, std::string> read_context(const nlohmann::json& context) {
  if (!context.is_object()) throw usage_error("\"context\" is not an object");
  std::map<std::string, std::string> values;
  for (const auto& [key, value] : context.items()) {
    if (value.is_string()) values[key] = value.get<std::string>();
    if (value.is_number() || value.is_boolean()) values[key] = value.dump();
  }
  const auto schema = values.find("clgauge_schema");
  if (schema != values.end() && schema->second != "1") {
    throw usage_error(fmt::format(
        "its clgauge_schema is {}, and this perf_gate reads only 1; use a newer perf_gate",
        schema->second));
  }
  return values;
}

}  // namespace clgauge::gate

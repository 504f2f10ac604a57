#pragma once

#include <map>
#include <nlohmann/json_fwd.hpp>
#include <string>

namespace clgauge::gate {

/// The plain values of a result file's or a worker's context, as text. Throws usage_error if the
/// context is of a later schema than this program knows.
std::map<std::string, std::string> read_context(const nlohmann::json& context);

}  // namespace clgauge::gate

#pragma once

#include <string>
#include <vector>

namespace clgauge::gate {

/// The words of a command as a shell would split it, with `env` before any leading VAR=value.
/// Throws usage_error, naming `flag`.
std::vector<std::string> parse_command(const std::string& flag, const std::string& text);

}  // namespace clgauge::gate

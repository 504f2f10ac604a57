#pragma once

// The values of flags as people type them. Each function throws usage_error, naming the flag.

#include <string>
#include <vector>

#include "gate/options.hpp"

namespace clgauge::gate {

/// "5%" for all rows, or "PATTERN=5%" for some.
void add_threshold(const std::string& text, rules& rules);

/// `parse_command` for a --suite that must depend on the checkout: a bare path is taken to lie in
/// it.
std::vector<std::string> parse_suite_in_checkout(const std::string& text);

/// The two revisions of "GOOD..BAD". As in git, one that is left out is HEAD.
std::pair<std::string, std::string> parse_range(const std::string& text);

}  // namespace clgauge::gate

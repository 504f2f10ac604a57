#pragma once

#include <optional>
#include <string>

#include "clgauge/row.hpp"

namespace clgauge::verify {

/// The cause, if a third party's implementation is known to get `row` wrong on some devices.
std::optional<std::string> known_defect(const row& row);

}  // namespace clgauge::verify

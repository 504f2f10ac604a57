#pragma once

#include <vector>

#include "clgauge/row.hpp"

namespace clgauge::verify {

/// The sizes, inputs and axis values to try for `pair`'s operation, implementation and type.
std::vector<row> cases_for(const row& pair);

}  // namespace clgauge::verify

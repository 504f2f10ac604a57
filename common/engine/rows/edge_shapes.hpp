#pragma once

#include <vector>

#include "engine/rows/suite_options.hpp"

namespace clgauge {

/// The row of a case at small, odd and edge shapes that its `where` allows. No axis grows past its
/// value in `usual`, and one that a flag has set keeps that value.
std::vector<row> at_edge_shapes(const row& usual, const axis_lists& given);

}  // namespace clgauge

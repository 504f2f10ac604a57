#pragma once

#include "clgauge/detail/registry.hpp"

namespace clgauge::tuned {

/// `scan` as a step of another operation, which answers for the row's overrides.
call prefix_sums(const row& row, const compute::buffer& x, const compute::buffer& y,
                 bool is_inclusive);

}  // namespace clgauge::tuned

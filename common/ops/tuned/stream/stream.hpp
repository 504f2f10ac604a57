#pragma once

#include "clgauge/kernel.hpp"

namespace clgauge::tuned {

/// Copies the row's elements from its first argument to its second, which the caller may replace.
kernel copy_kernel(const row& row, const compute::buffer& x, const compute::buffer& y);

}  // namespace clgauge::tuned

#pragma once

// Outputs that may come in any order, but only all in the same one, as keys and their values do.

#include <deque>

#include "cases/case_array.hpp"

namespace clgauge::cases {

/// Throws usage_error unless each array has as many elements as the one that gives its order.
void expect_equal_sizes_of_pairs(const std::deque<case_array>& arrays);

/// Throws wrong_result if elements have lost their partners. Each array is right by itself.
void check_pairs(const std::deque<case_array>& arrays, device& device);

}  // namespace clgauge::cases

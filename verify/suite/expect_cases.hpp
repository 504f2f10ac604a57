#pragma once

#include <vector>

#include "clgauge/row.hpp"

namespace clgauge::verify {

/// Runs each case within the current test, and fails that test for each wrong one. It is skipped
/// instead if only known defects are wrong, or if no case can run on the device.
void expect_right_results(const std::vector<row>& cases);

/// How many cases have run in all tests so far.
std::size_t cases_tried();

}  // namespace clgauge::verify

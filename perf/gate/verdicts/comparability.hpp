#pragma once

#include <vector>

#include "gate/data/side.hpp"
#include "gate/verdicts/rules.hpp"

namespace clgauge::gate {

/// Throws usage_error if the times of two runs mean different things or, unless that is allowed,
/// come from different devices or processors.
void require_comparable(const side& first, const side& second, bool allow_different_devices);

/// Throws usage_error if no row is on both sides, unless the rules allow that.
void require_common_row(const both_sides& sides, const rules& rules);

/// What differs between two runs and may move their times, such as the driver.
std::vector<remark> changed_setup(const side& first, const side& second);

/// That, and what differs between most runs without harm, such as the host's name.
std::vector<remark> changed_context(const side& first, const side& second);

/// What each side's suite says that it cannot check on its device.
std::vector<remark> skipped_checks(const both_sides& sides);

/// One remark on whether the rows that both sides have timed ran the same kernel sources. None if
/// no such row has a hash on both sides.
std::vector<remark> compare_sources(const both_sides& sides);

}  // namespace clgauge::gate

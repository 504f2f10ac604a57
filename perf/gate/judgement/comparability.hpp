#pragma once

#include <vector>

#include "gate/evidence/side.hpp"
#include "gate/judgement/remark.hpp"
#include "gate/judgement/rules.hpp"

namespace clgauge::gate {

/// Throws usage_error if both name their device and the names differ.
void require_same_device(const side& first, const side& second);

/// Throws usage_error for different devices or no common row, unless the rules allow that.
void require_comparable(const both_sides& sides, const rules& rules);

/// What differs between the sides besides the code, such as the driver.
std::vector<remark> changed_circumstances(const both_sides& sides);

}  // namespace clgauge::gate

#pragma once

#include <string>
#include <vector>

#include "cases/description.hpp"
#include "engine/rows/suite_options.hpp"

namespace clgauge::cases {

/// Adds it to the suite's operations, which then refer to it. `reference_device` is as the flag's.
void register_case(const description& described, const std::string& reference_device);

/// If `words` have --case, registers those cases in place of the suite's operations. That comes
/// before any other flag is parsed, since the cases add flags of their own. Throws usage_error.
void load(const std::vector<std::string>& words, suite_options& options);

/// Evaluates the expressions of every row of the loaded cases. Throws usage_error if one is wrong.
void check_expressions(const suite_options& options);

}  // namespace clgauge::cases

#pragma once

#include <functional>

#include "clgauge/row.hpp"
#include "engine/suite_options.hpp"

namespace clgauge::perf {

/// Visits the rows that the options ask for, those of one problem next to each other. Throws
/// usage_error if they are too many.
void for_each_row(const suite_options& options, device& device,
                  const std::function<void(const row&)>& visit);

}  // namespace clgauge::perf

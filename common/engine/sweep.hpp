#pragma once

#include <vector>

#include "clgauge/detail/registry.hpp"
#include "engine/suite_options.hpp"

namespace clgauge {

/// Every combination of the axes' values: those given as flags, else their own.
std::vector<std::vector<axis_value>> combinations(const std::vector<axis_definition>& axes,
                                                  const suite_options& options,
                                                  const device& device);

/// The operation's types among those asked for; without --types, all of them.
std::vector<const element_type*> chosen_types(const operation_entry& operation,
                                              const suite_options& options);

/// The largest size that the operation runs at unless --sizes is given.
std::size_t max_default_size(const operation_entry& operation, const device& device);

}  // namespace clgauge

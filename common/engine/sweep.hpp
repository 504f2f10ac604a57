#pragma once

// The one listing of rows, for benchmarks and tests alike.

#include <functional>
#include <vector>

#include "clgauge/detail/registry.hpp"
#include "engine/suite_options.hpp"

namespace clgauge {

/// Visits `start` with every combination of the axes' values: those in `given`, else their own. If
/// `start` has no implementation, it gets each in turn. Rows of one problem come one after another.
void for_each_axis_value(const row& start, const axis_lists& given,
                         const std::function<void(const row&)>& visit);

/// The operation's types among those asked for; without --types, all of them.
std::vector<const element_type*> chosen_types(const operation_entry& operation,
                                              const suite_options& options);

/// One row for each operation, implementation and chosen type, with no axis values and no device.
std::vector<row> each_implementation_and_type(const suite_options& options);

/// The largest size that the operation runs at unless --sizes is given.
std::size_t max_default_size(const operation_entry& operation, const device& device);

}  // namespace clgauge

#pragma once

// The one listing of rows, for benchmarks and tests alike.

#include <functional>
#include <optional>
#include <vector>

#include "clgauge/detail/registry.hpp"
#include "engine/rows/suite_options.hpp"
#include "support/search_space.hpp"

namespace clgauge {

/// Visits `start` with every combination of the axes' values: those in `given`, else their own. If
/// `start` has no implementation, it gets each in turn. Rows of one problem come one after another.
void for_each_axis_value(const row& start, const axis_lists& given,
                         const std::function<void(const row&)>& visit);

/// The axes of the operation and then of the implementation, with its `where`. An axis that `row`
/// has a value for has that value alone; any other has all of its own.
///
/// A row's values point to its implementation's own axes. So with any other `options`, even a copy,
/// the row's tuning fixes nothing.
search_space space_around(const row& row, const implementation_options& options);
inline search_space space_around(const row& row) {
  return space_around(row, row.implementation->options);
}

/// `placed`, with the values of a point in a space of that form.
row row_at(const search_space& space, const search_space::point& at, row placed);

/// `partial`, with the first values that `where` allows on the axes that it has no value for.
std::optional<row> with_first_allowed(const row& partial);

/// The condition of the implementation's `where` that the row breaks, as a reason; or "".
std::string why_not_allowed(const row& row);

/// The operation's types among those asked for; without --types, all of them.
std::vector<const element_type*> chosen_types(const operation_entry& operation,
                                              const suite_options& options);

/// One row for each operation, implementation and chosen type, with no axis values and no device.
std::vector<row> each_implementation_and_type(const suite_options& options);

/// The largest size that the operation runs at unless --sizes is given.
std::size_t max_default_size(const operation_entry& operation, const device& device);

}  // namespace clgauge

#pragma once

#include "cases/description.hpp"
#include "clgauge/row.hpp"

namespace clgauge::cases {

/// The row's own values. A run that is not tuned has the first tuning that `where` allows.
parameter_values parameters_of(const description& described, const row& row);

/// The row's shape with each of the first `count` tunings that `where` allows for it.
std::vector<parameter_values> first_tunings(const description& described, const row& row,
                                            std::size_t count);

/// The condition of `where` that these values break, or null.
const formula* broken_condition(const std::vector<formula>& where,
                                const parameter_values& parameters);

}  // namespace clgauge::cases

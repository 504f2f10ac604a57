#pragma once

// Between a `row`, which points into this process's registry, and its description as data.

#include "clgauge/row.hpp"
#include "model/row_description.hpp"

namespace clgauge {

/// With the default timer and cache mode, and with its names set.
model::row_description description_of(const row& row);

/// Throws std::invalid_argument if this suite does not have what `description` names.
row row_described_by(const model::row_description& description, device& device);

}  // namespace clgauge

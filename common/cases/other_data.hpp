#pragma once

// Random data between -1 and 1 hide a missing clamp, or a maximum that starts from 0. So where a
// case states no `range`, its tests also try data that are wide, all negative and all positive.

#include <span>
#include <string>
#include <vector>

#include "cases/description.hpp"
#include "clgauge/detail/argument.hpp"

namespace clgauge::cases {

/// The values of --input that make a difference to the case. The first is the default.
std::vector<std::string> patterns_of(const description& described);

/// Turns the entry's random data into those of `data.pattern`, in the lanes that have no `range`.
void apply_pattern(const data_description& entry, const data_source& data,
                   std::span<std::byte> elements);

/// Moves each real lane up or down by about so many `units` in its last place. A half has so few
/// digits that it moves by one. The directions depend on `units` too.
void nudge(const element_type& type, const data_source& data, double units,
           std::span<std::byte> elements);

/// What a reference gives for one output.
struct reference_outputs {
  std::span<const std::byte> on_default_data;
  std::span<const std::byte> on_other_data;
  std::span<const std::byte> on_nudged_other_data;
};

/// A tolerance for the other data, from the one that the case states for its default data. Nothing
/// if the reference overflows on them, or gives more NaN.
std::optional<tolerance> fitted_tolerance(const element_type& type, const tolerance& stated,
                                          const reference_outputs& outputs);

}  // namespace clgauge::cases

#pragma once

// Random data between -1 and 1 hide a missing clamp, or a maximum that starts from 0. So where a
// case states no `range`, its tests also try data that are wide, all negative and all positive.

#include <algorithm>
#include <cmath>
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
/// digits that it moves by one.
void nudge(const element_type& type, const data_source& data, double units,
           std::span<std::byte> elements);

/// Over the lanes that a tolerance applies to.
struct lane_summary {
  double largest = 0;  ///< Of the finite magnitudes.
  std::size_t not_finite = 0;
};

template <class Measure>
lane_summary summarise(const element_type& type, std::size_t bytes, Measure measure) {
  lane_summary summary;
  for (std::size_t at = 0; at < bytes; at += type.size) {
    type.all_lanes([&](const element_type& lane, std::size_t offset) {
      if (lane.is_floating != type.is_floating) return true;
      const double magnitude = measure(lane, at + offset);
      std::isfinite(magnitude) ? void(summary.largest = std::max(summary.largest, magnitude))
                               : void(++summary.not_finite);
      return true;
    });
  }
  return summary;
}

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

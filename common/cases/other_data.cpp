#include "cases/other_data.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "engine/data/lanes.hpp"
#include "model/row_description.hpp"

namespace clgauge::cases {
namespace {

/// A power of two, so that sums that are exact on the default data stay exact.
constexpr double wide_factor = 256;

bool has_no_range(const data_description& entry, const field& run) {
  return entry.is_random() && !(entry.range && entry.range->has_field(run.name));
}

/// Replaces each lane of the field with `change(lane, its offset)`.
template <class Change>
void change_lanes(const element_type& type, const field& run, std::span<std::byte> elements,
                  Change change) {
  with_scalar_type(*run.scalar, [&]<class T>(T) {
    for_each_piece(elements.size() / type.size, [&](std::size_t first, std::size_t last) {
      for (std::size_t index = first; index < last; ++index) {
        for (std::size_t lane = 0; lane < run.count; ++lane) {
          const std::size_t at = index * type.size + run.offset + lane * sizeof(T);
          T value{};
          std::memcpy(&value, &elements[at], sizeof value);
          value = change(value, at);
          std::memcpy(&elements[at], &value, sizeof value);
        }
      }
    });
  });
}

/// Reals stay between -1 and 1, but keep away from 0, or a wrong 0 would pass for their maximum.
/// For an integer, the sign is its top bit.
template <class T>
T with_sign(T value, bool is_negative) {
  if constexpr (std::is_integral_v<T>) {
    const auto top = static_cast<T>(uint64_t{1} << (8 * sizeof(T) - 1));
    return static_cast<T>(is_negative ? value | top : value & ~top);
  } else {
    const double magnitude = std::abs(+value) + (std::abs(+value) < 0.25 ? 0.5 : 0);
    return static_cast<T>(is_negative ? -magnitude : magnitude);
  }
}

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

}  // namespace

std::vector<std::string> patterns_of(const description& described) {
  bool has_free_lanes = false;
  bool has_free_reals = false;
  for (const data_description& entry : described.data) {
    for (const field& run : fields_of(*entry.type)) {
      if (!described.computes_reference() || !has_no_range(entry, run)) continue;
      has_free_lanes = true;
      has_free_reals = has_free_reals || run.scalar->is_floating;
    }
  }
  std::vector<std::string> patterns{model::default_input};
  // Random integers cover their type already.
  if (has_free_reals) patterns.emplace_back("wide");
  if (has_free_lanes) patterns.insert(patterns.end(), {"negative", "positive"});
  return patterns;
}

void apply_pattern(const data_description& entry, const data_source& data,
                   std::span<std::byte> elements) {
  if (data.pattern == model::default_input) return;
  const bool is_wide = data.pattern == "wide";
  const bool is_negative = data.pattern == "negative";
  for (const field& run : fields_of(*entry.type)) {
    if (!has_no_range(entry, run) || (is_wide && !run.scalar->is_floating)) continue;
    change_lanes(*entry.type, run, elements, [=]<class T>(T value, std::size_t /*at*/) {
      return is_wide ? static_cast<T>(+value * wide_factor) : with_sign(value, is_negative);
    });
  }
}

void nudge(const element_type& type, const data_source& data, double units,
           std::span<std::byte> elements) {
  for (const field& run : fields_of(type)) {
    if (!run.scalar->is_floating) continue;
    const double step = run.scalar->size == sizeof(half)    ? 0x1p-10
                        : run.scalar->size == sizeof(float) ? 0x1p-23 * units
                                                            : 0x1p-52 * units;
    change_lanes(type, run, elements, [&]<class T>(T value, std::size_t at) {
      return static_cast<T>(+value * (data.bits(~at + (static_cast<uint64_t>(units) << 48)) % 2 == 0
                                          ? 1 + step
                                          : 1 - step));
    });
  }
}

// These data are there to find gross mistakes; the default data have checked the precision. So the
// bounds are generous, since a right kernel must pass.
std::optional<tolerance> fitted_tolerance(const element_type& type, const tolerance& stated,
                                          const reference_outputs& outputs) {
  const auto magnitudes = [&](std::span<const std::byte> values) {
    return summarise(type, values.size(), [&](const element_type& lane, std::size_t at) {
      return std::abs(lane.widen(&values[at]));
    });
  };
  const lane_summary usual = magnitudes(outputs.on_default_data);
  const lane_summary other = magnitudes(outputs.on_other_data);
  if (other.not_finite > usual.not_finite) return std::nullopt;

  // Rounding errors grow with the results, and with how far the reference itself moves when its
  // inputs are rounded differently.
  const double growth = usual.largest > 0 ? std::max(other.largest / usual.largest, 1.0) : 1;
  const double sensitivity =
      summarise(type, outputs.on_other_data.size(), [&](const element_type& lane, std::size_t at) {
        return lane.distance(&outputs.on_other_data[at], &outputs.on_nudged_other_data[at]);
      }).largest;
  if (!type.is_floating) {
    return tolerance{stated.absolute * growth + sensitivity, stated.relative};
  }
  // In a long sum of terms with one sign, errors no longer cancel. They reach a few percent.
  constexpr double least_relative = 1.0 / 16;
  constexpr double margin = 4;
  return tolerance{margin * (stated.absolute * growth + sensitivity) + 1e-5 * other.largest,
                   std::max(stated.relative, least_relative)};
}

}  // namespace clgauge::cases

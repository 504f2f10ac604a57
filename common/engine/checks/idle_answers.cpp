#include "engine/checks/idle_answers.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <vector>

namespace clgauge {
namespace {

/// `values` are one element if `step` is zero.
bool passes_though_wrong(const idle_answers& output, const std::byte* values, std::size_t step) {
  const auto& [type, tolerance, expected] = output;
  if (tolerance.is_exact()) return false;
  bool differs = false;
  for (std::size_t at = 0; at < expected.size(); at += type.size, values += step) {
    if (!tolerance.accepts(type, values, &expected[at])) return false;
    differs = differs || !type.all_lanes([&](const element_type& lane, std::size_t offset) {
      return lane.distance(values + offset, &expected[at + offset]) == 0;
    });
  }
  return differs;
}

/// The values that lie near enough to each of some numbers.
struct common_values {
  double low = -HUGE_VAL;
  double high = HUGE_VAL;

  void add(double number, double reach) {
    low = std::max(low, number - reach);
    high = std::min(high, number + reach);
  }

  bool exist() const { return low <= high; }
};

/// How far apart, relative to their size, a reference may leave results that are equal in theory.
double rounding_of(const element_type& lane) {
  if (!lane.is_floating) return 0;
  return lane.needs_fp64 ? 1e-13 : lane.size == sizeof(half) ? 2e-3 : 3e-5;
}

}  // namespace

bool idle_answers::accepts_zeros() const {
  return passes_though_wrong(*this, std::vector<std::byte>(type.size).data(), 0);
}

bool idle_answers::accepts_unchanged(std::span<const std::byte> initial) const {
  return !initial.empty() && passes_though_wrong(*this, initial.data(), type.size);
}

bool idle_answers::accepts_a_constant() const {
  if (tolerance.is_exact()) return false;
  bool varies = false;
  const auto has_constant = [&](const element_type& lane, std::size_t offset) {
    const bool is_complex = lane.name.starts_with("complex");
    std::array<common_values, 2> accepted;  // For the real and the imaginary part.
    std::array<common_values, 2> rounded;
    for (std::size_t at = offset; at < expected.size(); at += type.size) {
      const std::complex<double> value = lane.widen(&expected[at]);
      if (!std::isfinite(std::abs(value))) return false;
      double reach = lane.is_floating == type.is_floating ? tolerance.around(std::abs(value)) : 0;
      if (!lane.is_floating) reach = std::floor(reach);
      if (is_complex) reach /= std::numbers::sqrt2;  // The square that fits within the circle.
      for (const std::size_t part : {0, 1}) {
        const double number = part == 0 ? value.real() : value.imag();
        accepted[part].add(number, reach);
        rounded[part].add(number, rounding_of(lane) * std::abs(value));
        if (!accepted[part].exist()) return false;
      }
    }
    varies = varies || !rounded[0].exist() || !rounded[1].exist();
    return true;
  };
  return type.all_lanes(has_constant) && varies;
}

}  // namespace clgauge

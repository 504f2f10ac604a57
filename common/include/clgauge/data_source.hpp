#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <span>
#include <string>
#include <vector>

#include "clgauge/element_type.hpp"
#include "clgauge/parallel.hpp"

namespace clgauge {

/// The values of `--input` that every operation takes. The first is the default.
inline const std::vector<std::string> standard_patterns{"random", "equal", "ascending",
                                                        "descending", "negative"};

/// The SplitMix64 finaliser: one-to-one, and each bit of the result depends on all of `value`.
constexpr uint64_t scramble(uint64_t value) {
  value = (value ^ (value >> 30)) * 0xBF58476D1CE4E5B9;
  value = (value ^ (value >> 27)) * 0x94D049BB133111EB;
  return value ^ (value >> 31);
}

/// Sets `values[i] = value_at(i)` on all cores.
template <class T, class Function>
void tabulate(std::span<T> values, Function value_at) {
  for_each_piece(values.size(), [&](std::size_t first, std::size_t last) {
    // NOLINTNEXTLINE(performance-unnecessary-copy-initialization)
    const Function local = value_at;  // A copy cannot alias `values`, so it stays in registers.
    for (std::size_t index = first; index < last; ++index) values[index] = local(index);
  });
}

/// The real and imaginary parts in turn; other elements as they are.
template <class T>
auto parts_of(std::span<T> values) {
  if constexpr (complex_element<T>) {
    return std::span(reinterpret_cast<T::value_type*>(values.data()), 2 * values.size());
  } else {
    return values;
  }
}

/// Seeded data for one input. Each element depends on its index alone, so the data are the same on
/// every machine, however many threads make them.
struct data_source {
  std::string pattern;
  uint64_t seed = 0;

  uint64_t bits(uint64_t index) const { return scramble(seed + index * 0x9E3779B97F4A7C15); }

  /// A seeded number below `bound`, unrelated to the elements. Each `draw` gives another.
  uint64_t pick(uint64_t bound, uint64_t draw = 0) const {
    return bound == 0 ? 0 : bits(~draw) % bound;
  }

  /// Any integer, or a real between -1 and 1 that is not 0.
  template <class T>
  T random(uint64_t index) const {
    if constexpr (std::is_integral_v<T>) {
      return static_cast<T>(bits(index));
    } else if constexpr (std::is_same_v<T, half>) {
      const int64_t odd = (static_cast<int64_t>(bits(index)) >> 52) | 1;
      return static_cast<double>(odd) / 2048;
    } else {
      constexpr int digits = std::numeric_limits<T>::digits;
      const int64_t odd = (static_cast<int64_t>(bits(index)) >> (63 - digits)) | 1;
      return static_cast<T>(odd) / static_cast<T>(int64_t{1} << digits);
    }
  }

  /// 1, 2, 3 and so on: rising for as long as the type has a greater finite value.
  template <class T>
  static T rising(uint64_t index) {
    if constexpr (std::is_integral_v<T>) {
      return static_cast<T>(std::min<uint64_t>(index + 1, std::numeric_limits<T>::max()));
    } else if constexpr (std::is_same_v<T, half>) {
      return static_cast<double>(std::min<uint64_t>(index + 1, 65504));
    } else if constexpr (std::is_same_v<T, float>) {
      constexpr float greatest = std::numeric_limits<float>::max();
      constexpr uint64_t whole = 1 << 24;  // Above this, not every whole number is a float.
      if (index < whole) return static_cast<float>(index + 1);
      const uint64_t steps = std::bit_cast<uint32_t>(float{whole}) + (index + 1 - whole);
      return std::bit_cast<float>(
          static_cast<uint32_t>(std::min<uint64_t>(steps, std::bit_cast<uint32_t>(greatest))));
    } else {
      return static_cast<T>(index + 1);
    }
  }

  /// Follows a standard pattern, and takes any other for `random`. Each lane counts as an element.
  void fill(const element_type& type, std::span<std::byte> elements) const;

  template <compound_element Element>
  void fill(std::span<Element> elements) const {
    fill(type_of<Element>(), std::as_writable_bytes(elements));
  }

  template <class Element>
  void fill(std::span<Element> elements) const {
    const auto values = parts_of(elements);
    using T = decltype(values)::value_type;
    if (pattern == "equal") {
      tabulate(values, [](uint64_t) { return T{7}; });
    } else if (pattern == "ascending") {
      tabulate(values, [](uint64_t index) { return rising<T>(index); });
    } else if (pattern == "descending") {
      tabulate(values, [last = values.size() - 1](uint64_t i) { return rising<T>(last - i); });
    } else if (pattern == "negative") {
      tabulate(values, [*this](uint64_t index) { return with_sign_bit(random<T>(index)); });
    } else if constexpr (scalar_element<T>) {
      fill_at_random(type_of<T>(), std::as_writable_bytes(values));
    } else {
      tabulate(values, [*this](uint64_t index) { return random<T>(index); });
    }
  }

 private:
  void fill_at_random(const element_type& scalar, std::span<std::byte> values) const;

  template <class T>
  static T with_sign_bit(T value) {
    if constexpr (std::is_integral_v<T>) {
      return static_cast<T>(value | static_cast<T>(uint64_t{1} << (8 * sizeof(T) - 1)));
    } else {
      return -std::abs(+value);
    }
  }
};

}  // namespace clgauge

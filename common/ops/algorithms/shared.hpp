#pragma once

// What the algorithms' files share: inputs that give them work, and ways to count it.

#include <algorithm>
#include <cstdint>
#include <functional>
#include <limits>
#include <numeric>

#include "clgauge/clgauge.hpp"

namespace clgauge::ops {

/// The largest default sizes. A CPU has thirty of these operations to run in a minute.
inline constexpr std::size_t cpu_size = 1 << 20;
inline constexpr std::size_t cpu_sort_size = 1 << 17;
inline constexpr std::size_t gpu_size = 1 << 24;

inline bool is_seeded(const data_source& data) {
  return data.pattern != "equal" && data.pattern != "ascending" && data.pattern != "descending";
}

/// As `fill`, but seeded values come from so few that many repeat.
template <class T>
void fill_with_ties(std::span<T> values, const data_source& data) {
  data.fill(values);
  if (!is_seeded(data)) return;
  for (T& value : values) value = static_cast<T>(value % (std::ssize(values) / 2 + 2));
}

/// As `fill`, but half of the elements repeat the one before.
template <class T>
void fill_with_runs(std::span<T> values, const data_source& data) {
  data.fill(values);
  for (std::size_t index = 1; index < values.size(); ++index) {
    if (data.bits(~index) % 2 == 0) values[index] = values[index - 1];
  }
}

/// Sorted whatever the pattern. Seeded values rise by 0, 1 or 2, so two such inputs overlap in
/// part.
template <class T>
void fill_sorted(std::span<T> values, const data_source& data) {
  if (!is_seeded(data))
    return data_source{data.pattern == "equal" ? "equal" : "ascending"}.fill(values);
  // Room at both ends for a smaller or a greater value.
  constexpr int64_t limit = std::numeric_limits<T>::max() - 1;
  int64_t level =
      data.pattern == "negative" ? -2 * std::ssize(values) - 1 : -std::ssize(values) / 2;
  for (std::size_t index = 0; index < values.size(); ++index) {
    level += static_cast<int64_t>(data.bits(index) % 3);
    values[index] = static_cast<T>(std::clamp(level, -limit, limit));
  }
}

/// A seeded index in the last quarter of `size`, which must not be 0.
inline std::size_t late_index(std::size_t size, const data_source& data) {
  return size - 1 - data.pick(size / 4);
}

/// The standard inputs make a yes-or-no operation answer yes, which takes all of the work. With
/// these, one element makes it no: the last, or one near the end.
inline const std::vector<std::string> spoiled_patterns{"last", "spoiled"};

/// The element that the pattern wants spoiled, if any.
template <class T>
T* element_to_spoil(std::span<T> values, const data_source& data) {
  if (values.empty() || std::ranges::count(spoiled_patterns, data.pattern) == 0) return nullptr;
  return &values[data.pattern == "last" ? values.size() - 1 : late_index(values.size(), data)];
}

template <class T, class Iterator>
uint64_t index_in(std::span<T> values, Iterator at) {
  return static_cast<uint64_t>(std::to_address(at) - values.data());
}

/// For an in-place call that reads `read` elements, and need write only those of the first `kept`
/// that change.
template <class T>
std::size_t bytes_in_place(const inout<T>& x, std::size_t read, std::size_t kept) {
  if (x.host.empty()) return 2 * x.size() * sizeof(T);
  return sizeof(T) * std::inner_product(x.host.data(), x.host.data() + kept, x.expected.data(),
                                        read, std::plus<>(), std::not_equal_to<>());
}

}  // namespace clgauge::ops

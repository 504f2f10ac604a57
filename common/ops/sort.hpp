#pragma once

#include <algorithm>
#include <array>
#include <limits>

#include "clgauge/clgauge.hpp"

namespace clgauge::ops {

/// Sorts as std::sort does, on all cores: a reference for 2^28 keys would else take half a minute.
template <class T>
void sort_in_parallel(std::span<T> keys) {
  std::vector<std::span<T>> parts{keys};
  while (parts.size() < host_threads() && parts.front().size() > 1 << 18) {
    std::vector<std::span<T>> halves(2 * parts.size());
    run_in_parallel(parts.size(), [&](std::size_t index) {
      const std::span<T> part = parts[index];
      const std::size_t half = part.size() / 2;
      std::nth_element(part.data(), part.data() + half, part.data() + part.size());
      halves[2 * index] = part.first(half);
      halves[2 * index + 1] = part.subspan(half);
    });
    parts = halves;
  }
  run_in_parallel(parts.size(),
                  [&](std::size_t index) { std::sort(parts[index].begin(), parts[index].end()); });
}

template <class T>
struct sort {
  inout<T> keys{{.generate = [](std::span<T> values, const data_source& data) {
    if (data.pattern != "limits") return data.fill(values);
    using limits = std::numeric_limits<T>;
    const std::array<T, 8> edges{limits::lowest(),
                                 limits::max(),
                                 limits::infinity(),
                                 T{0} - limits::infinity(),
                                 limits::denorm_min(),
                                 -T{0},
                                 T{0},
                                 T{1}};
    tabulate(values, [=](uint64_t index) { return edges[data.bits(index) % edges.size()]; });
  }}};

  void reference() {
    sort_in_parallel(keys.expected);
    // -0 and +0 are equal keys with different bits.
    const auto [first, last] = std::equal_range(keys.expected.begin(), keys.expected.end(), T{0});
    keys.any_order(static_cast<std::size_t>(first - keys.expected.begin()),
                   static_cast<std::size_t>(last - keys.expected.begin()));
  }
};
CLGAUGE_OPERATION(sort, int32_t, uint32_t, int64_t, float, double)
    .description("Sorts keys in place")
    .patterns({"limits"})
    .max_default_size(1 << 22, 1 << 24);

}  // namespace clgauge::ops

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

/// Follows one of the sort's own patterns, or a standard one.
template <class T>
void fill_keys(std::span<T> keys, const data_source& data) {
  if (data.pattern == "limits") {
    using limits = std::numeric_limits<T>;
    const std::array<T, 8> edges{limits::lowest(),
                                 limits::max(),
                                 limits::infinity(),
                                 T{0} - limits::infinity(),
                                 limits::denorm_min(),
                                 -T{0},
                                 T{0},
                                 T{1}};
    tabulate(keys, [=](uint64_t index) { return edges[data.bits(index) % edges.size()]; });
  } else if (data.pattern == "narrow") {
    tabulate(keys, [=](uint64_t index) {
      return static_cast<T>(static_cast<int64_t>(data.bits(index) % 100'000) - 50'000);
    });
  } else if (data.pattern == "few") {
    tabulate(keys, [=](uint64_t index) { return data.random<T>(~(data.bits(index) % 16)); });
  } else if (data.pattern == "skewed") {
    // A rank of each bit length is equally likely, so rank r has a chance of about 1 / r: Zipf's
    // law.
    tabulate(keys, [=](uint64_t index) {
      const uint64_t bits = data.bits(index);
      return data.random<T>(~(bits >> (40 + bits % 24)));
    });
  } else if (data.pattern == "sparse") {
    using word = std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>;
    tabulate(keys, [=](uint64_t index) {
      const auto draw = [&](uint64_t nth) {
        return std::bit_cast<word>(data.random<T>(3 * index + nth));
      };
      return std::bit_cast<T>(draw(0) & draw(1) & draw(2));
    });
  } else {
    data.fill(keys);
  }
}

template <class T>
struct sort {
  inout<T> keys{{.generate = fill_keys<T>}};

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
    .patterns({"limits", "narrow", "few", "skewed", "sparse"})
    .max_default_size(1 << 22, 1 << 24);

}  // namespace clgauge::ops

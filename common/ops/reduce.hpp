#pragma once

#include <algorithm>
#include <numeric>

#include "ops/exact_sums.hpp"

namespace clgauge::ops {

template <class T>
struct reduce : operation {
  input<T> x{{.generate = fill_summands<T>}};
  result<T> sum;

  void reference() {
    if (row.pattern != "real") {
      sum.expected = static_cast<T>(std::accumulate(
          x.host.begin(), x.host.end(), int64_t{0},
          [](int64_t total, T value) { return total + static_cast<int64_t>(value); }));
      return;
    }
    sum.expected = static_cast<T>(std::accumulate(x.host.begin(), x.host.end(), 0.0L));
    const double magnitude = std::accumulate(
        x.host.begin(), x.host.end(), 0.0,
        [](double total, T value) { return total + std::abs(static_cast<double>(value)); });
    sum.tolerance.absolute = sum_error_bound<T>(static_cast<double>(n) + 1, magnitude);
  }

  std::string cannot_run() const { return unverifiable_sum<T>(row.pattern, n, false); }
};
CLGAUGE_OPERATION(reduce, int32_t, int64_t, float, double)
    .description("Sums a buffer")
    .patterns({"real"});

template <class T>
struct count {
  static constexpr T wanted = 7;

  input<T> x{{.generate = [](std::span<T> values, const data_source& data) {
    if (data.pattern != "random") return data.fill(values);
    tabulate(values, [=](uint64_t index) {
      return data.bits(~index) % 2 == 0 ? wanted : data.random<T>(index);
    });
  }}};
  result<uint64_t> matches;

  void reference() { matches.expected = static_cast<uint64_t>(std::ranges::count(x.host, wanted)); }
};
CLGAUGE_OPERATION(count, int32_t, int64_t, float, double)
    .description("Counts the elements that equal a value: half of them");

}  // namespace clgauge::ops

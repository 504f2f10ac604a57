#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <limits>
#include <map>
#include <mutex>
#include <ranges>

#include "clgauge/clgauge.hpp"

namespace clgauge::ops {

/// Finds the first element that no other `Beats`.
template <class T, class Beats>
struct extremum : operation {
  input<T> x{{.generate = generate}};
  position found{x};

  void reference() {
    // What a search finds among NaN depends on where it starts, so that one cannot be split.
    if (row.pattern.starts_with("nan")) return void(found.expected = index_in(x.host));
    std::mutex mutex;
    std::map<uint64_t, T> best_of_pieces;  // By their indices, so that the first of equals wins.
    for_each_piece(n, [&](std::size_t first, std::size_t last) {
      if (first == last) return;
      const uint64_t index = first + index_in(x.host.subspan(first, last - first));
      const std::scoped_lock lock(mutex);
      best_of_pieces[index] = x.host[index];
    });
    const auto best = std::ranges::min_element(best_of_pieces | std::views::values, Beats());
    found.expected = n == 0 ? 0 : best.base()->first;
  }

  static uint64_t index_in(std::span<const T> values) {
    const auto best = std::is_same_v<Beats, std::greater<>>
                          ? std::max_element(values.begin(), values.end())
                          : std::min_element(values.begin(), values.end());
    return static_cast<uint64_t>(best - values.begin());
  }

  std::string cannot_run() const {
    const bool needs_floats = row.pattern.starts_with("nan") || row.pattern == "zeros";
    return needs_floats && std::is_integral_v<T> ? "integers have no NaN and no -0" : "";
  }

 private:
  using limits = std::numeric_limits<T>;

  static void generate(std::span<T> values, const data_source& data) {
    const T top = limits::has_infinity ? limits::infinity() : limits::max();
    const T bottom = limits::has_infinity ? -top : limits::lowest();
    const T winner = Beats()(top, bottom) ? top : bottom;
    const T loser = Beats()(top, bottom) ? bottom : top;
    const std::string& pattern = data.pattern;
    data.fill(values);
    if (values.empty() || (pattern != "random" && std::ranges::count(standard_patterns, pattern))) {
      return;
    }
    if (pattern == "limit") return tabulate(values, [=](uint64_t) { return loser; });
    if (pattern == "zeros") {
      return tabulate(values,
                      [=](uint64_t i) { return std::array{loser, -T{0}, T{0}}[data.bits(i) % 3]; });
    }
    // Uniform data repeat their extremum, so they are halved to leave room for a unique one.
    tabulate(values, [=](uint64_t index) { return values[index] / 2; });
    const std::size_t n = values.size();
    if (pattern == "repeated") {
      for (uint64_t draw = 0; draw < 40; ++draw) values[data.pick(n, draw)] = winner;
      return;
    }
    const std::size_t at = pattern == "first" ? 0 : pattern == "last" ? n - 1 : data.pick(n);
    values[at] = limits::has_infinity ? static_cast<T>(Beats()(1, -1) ? 2 : -2) : winner;
    if (pattern == "nan_first") values[0] = limits::quiet_NaN();
    if (pattern != "nan") return;
    for (std::size_t index = 1; index < n; ++index) {
      if (index != at && data.bits(~index) % 4 != 0) values[index] = limits::quiet_NaN();
    }
  }
};

template <class T>
using max_element = extremum<T, std::greater<>>;
template <class T>
using min_element = extremum<T, std::less<>>;

/// The extremum first, last or many times over; nothing but the type's worst value; -0 against +0;
/// NaN nearly everywhere, or first.
inline const std::vector<std::string> extremum_patterns{"first", "last", "repeated", "limit",
                                                        "zeros", "nan",  "nan_first"};

CLGAUGE_OPERATION(max_element, int32_t, int64_t, float, double)
    .description("Finds the position of the first greatest element")
    .patterns(extremum_patterns);
CLGAUGE_OPERATION(min_element, int32_t, int64_t, float, double)
    .description("Finds the position of the first least element")
    .patterns(extremum_patterns);

}  // namespace clgauge::ops

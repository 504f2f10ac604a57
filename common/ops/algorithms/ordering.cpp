// Sorts, tests of order, and permutations.

#include <boost/compute/algorithm.hpp>
#include <boost/compute/algorithm/nth_element.hpp>
#include <boost/compute/function.hpp>
#include <vector>

#include "ops/algorithms/shared.hpp"

namespace clgauge::ops {

template <class T>
struct sort_by_key : operation {
  inout<T> keys{{.generate = fill_with_ties<T>}};
  inout<T> values{{.generate = [](std::span<T> tags, const data_source& data) {
    data_source{"random", data.seed}.fill(tags);
  }}};

  static void apply(std::span<T> keys, std::span<T> values) {
    std::vector<std::pair<T, T>> pairs(keys.size());
    for (std::size_t i = 0; i < pairs.size(); ++i) pairs[i] = {keys[i], values[i]};
    std::sort(pairs.begin(), pairs.end(), [](auto a, auto b) { return a.first < b.first; });
    for (std::size_t i = 0; i < pairs.size(); ++i) std::tie(keys[i], values[i]) = pairs[i];
  }
  void reference() {
    apply(keys.expected, values.expected);
    for (std::size_t first = 0, last = 0; first < n; first = last) {
      while (last < n && keys.expected[last] == keys.expected[first]) ++last;
      values.any_order(first, last);
    }
  }
};
CLGAUGE_OPERATION(sort_by_key, int32_t)
    .description("Sorts keys in place, and a value with each")
    .max_default_size(cpu_sort_size, 1 << 22);
CLGAUGE_IMPLEMENTATION(sort_by_key, boost, .scratch = 2) {
  return [&] { compute::sort_by_key(op.keys.begin(), op.keys.end(), op.values.begin(), queue); };
}
CLGAUGE_IMPLEMENTATION(sort_by_key, std, .scratch = 2) {
  return [&op, keys = op.keys.span(), values = op.values.span()] { op.apply(keys, values); };
}

/// The comparator ignores the low bits, in which an unstable order shows.
template <class T>
struct stable_sort {
  inout<T> x{{.generate = fill_with_ties<T>}};

  static void apply(std::span<T> x) {
    std::stable_sort(x.begin(), x.end(), [](T a, T b) { return a >> 4 < b >> 4; });
  }
  void reference() { apply(x.expected); }
};
CLGAUGE_OPERATION(stable_sort, int32_t)
    .description("Sorts in place by a comparator, and keeps ties in order")
    .max_default_size(cpu_sort_size, 1 << 22);
CLGAUGE_IMPLEMENTATION(stable_sort, boost) {
  BOOST_COMPUTE_FUNCTION(bool, by_high_bits, (T a, T b), { return a >> 4 < b >> 4; });
  return [&, by_high_bits] { compute::stable_sort(op.x.begin(), op.x.end(), by_high_bits, queue); };
}
CLGAUGE_IMPLEMENTATION(stable_sort, std) {
  return [&op, x = op.x.span()] { op.apply(x); };
}

/// Boost.Compute takes the middle element for its pivot, and builds five programs for each pivot.
/// So that a row does not time the compiler, the median starts there unless `--pivot=any` is given.
template <class T>
struct nth_element : operation {
  inout<T> x{{.generate = [this](std::span<T> values, const data_source& data) {
    data.fill(values);
    if (data.pattern == "repeated") tabulate(values, [=](uint64_t i) { return values[i] & 1; });
    if (n == 0 || data.pattern == "repeated" || row.axis_text("pivot") == "any") return;
    std::vector<T> ordered(values.begin(), values.end());
    apply(ordered);
    std::swap(*std::ranges::find(values, ordered[n / 2]), values[n / 2]);
  }}};

  static void apply(std::span<T> x) {
    std::nth_element(x.data(), x.data() + x.size() / 2, x.data() + x.size());
  }
  void reference() {
    apply(x.expected);
    x.any_order(0, n / 2);
    x.any_order(std::min(n / 2 + 1, n), n);
  }
  /// Each element that starts on the wrong side changes places with another.
  std::size_t bytes() const {
    if (x.host.empty()) return 2 * n * sizeof(T);
    const auto is_misplaced = [median = x.expected[n / 2]](T value) { return value > median; };
    return (n + 2 * std::ranges::count_if(x.host.first(n / 2), is_misplaced)) * sizeof(T);
  }
};
CLGAUGE_OPERATION(nth_element, int32_t)
    .description("Puts the median in the middle, with no greater element before it")
    .axis({.name = "pivot",
           .values = {"median"},
           .help = "What nth_element finds in the middle at first: median or any",
           .refusal =
               [](const std::string& value) {
                 return value == "median" || value == "any" ? "" : "expected median or any";
               }})
    .patterns({"repeated"})
    .max_default_size(cpu_size, gpu_size);
CLGAUGE_IMPLEMENTATION(
    nth_element, boost,
    .cannot_run =
        [](const row& row) {
          const bool has_broken_scan =
              row.device->is_cpu() && row.device->info().compute_units() == 1;
          return has_broken_scan && row.n >= 1 << 16
                     ? "Boost.Compute's scan is wrong on one compute unit, so this call might "
                       "never return"
                     : "";
        },
    .scratch = 3) {
  return [&] { compute::nth_element(op.x.begin(), op.x.begin() + op.n / 2, op.x.end(), queue); };
}
CLGAUGE_IMPLEMENTATION(nth_element, std) {
  return [&op, x = op.x.span()] { op.apply(x); };
}

template <class T>
struct is_sorted {
  input<T> x{{.generate = [](std::span<T> values, const data_source& data) {
    fill_sorted(values, data);
    if (T* spoiled = element_to_spoil(values, data)) *spoiled = values.front() - 1;
  }}};
  result<uint32_t> answer;

  static bool apply(std::span<const T> x) { return std::ranges::is_sorted(x); }
  void reference() { answer.expected = apply(x.host); }
  std::size_t bytes() const {
    if (x.host.empty() || answer.expected) return x.size() * sizeof(T);
    return (index_in(x.host, std::ranges::is_sorted_until(x.host)) + 1) * sizeof(T);
  }
};
CLGAUGE_OPERATION(is_sorted, int32_t)
    .description("Tells whether elements are in order: they are")
    .patterns(spoiled_patterns)
    .max_default_size(cpu_size, gpu_size);
CLGAUGE_IMPLEMENTATION(is_sorted, boost) {
  return [&] { op.answer.value = compute::is_sorted(op.x.begin(), op.x.end(), queue); };
}
CLGAUGE_IMPLEMENTATION(is_sorted, std) {
  return [&op, x = op.x.span()] { op.answer.value = op.apply(x); };
}

template <class T>
struct is_permutation {
  input<T> x{{.generate = fill_with_ties<T>}};
  input<T> y{{.generate = [this](std::span<T> values, const data_source& data) {
    std::ranges::copy(x.host, values.begin());
    for (std::size_t i = 1; i < values.size(); ++i)
      std::swap(values[i], values[data.pick(i + 1, i)]);
    if (T* spoiled = element_to_spoil(values, data)) *spoiled ^= 1;
  }}};
  result<uint32_t> answer;

  static std::vector<T> sorted(std::span<const T> values) {
    std::vector<T> copy(values.begin(), values.end());
    std::sort(copy.begin(), copy.end());
    return copy;
  }
  // std::is_permutation is quadratic. Its row checks this reference at small sizes.
  void reference() { answer.expected = sorted(x.host) == sorted(y.host); }
};
CLGAUGE_OPERATION(is_permutation, int32_t)
    .description("Tells whether two ranges hold the same elements: they do")
    .patterns(spoiled_patterns)
    .max_default_size(cpu_sort_size, 1 << 22);
CLGAUGE_IMPLEMENTATION(is_permutation, boost, .scratch = 3) {
  return [&] {
    op.answer.value =
        compute::is_permutation(op.x.begin(), op.x.end(), op.y.begin(), op.y.end(), queue);
  };
}
CLGAUGE_IMPLEMENTATION(is_permutation, std, .max_elements = 1 << 15) {
  return [&op, x = op.x.span(), y = op.y.span()] {
    op.answer.value = std::is_permutation(x.begin(), x.end(), y.begin(), y.end());
  };
}

/// A step from random data touches two or three elements. Here all but the first quarter are in
/// their last order, so all of those move. The input `last` wraps around to the first permutation.
template <class T, class Order>
struct permutation_step : operation {
  inout<T> x{{.generate = [this](std::span<T> values, const data_source& data) {
    fill_sorted(values, data);
    if (Order()(0, 1)) std::ranges::reverse(values);
    if (n == 0 || data.pattern == "last") return;
    T* const successor = &values[late_index(n, data)];
    std::rotate(&values[n / 4], successor, successor + 1);
  }}};
  result<uint32_t> has_not_wrapped;

  static bool apply(std::span<T> x) {
    return Order()(0, 1) ? std::next_permutation(x.begin(), x.end())
                         : std::prev_permutation(x.begin(), x.end());
  }
  void reference() { has_not_wrapped.expected = apply(x.expected); }
  std::size_t bytes() const {
    return bytes_in_place(x, has_not_wrapped.expected ? n - n / 4 : n, n);
  }
};

template <class T>
using next_permutation = permutation_step<T, std::less<>>;
CLGAUGE_OPERATION(next_permutation, int32_t)
    .description("Steps to the next permutation, which moves three quarters of the elements")
    .patterns({"last"})
    .max_default_size(cpu_size, gpu_size);
CLGAUGE_IMPLEMENTATION(next_permutation, boost) {
  return [&] {
    op.has_not_wrapped.value = compute::next_permutation(op.x.begin(), op.x.end(), queue);
  };
}
CLGAUGE_IMPLEMENTATION(next_permutation, std) {
  return [&op, x = op.x.span()] { op.has_not_wrapped.value = op.apply(x); };
}

template <class T>
using prev_permutation = permutation_step<T, std::greater<>>;
CLGAUGE_OPERATION(prev_permutation, int32_t)
    .description("Steps to the previous permutation, which moves three quarters of the elements")
    .patterns({"last"})
    .max_default_size(cpu_size, gpu_size);
CLGAUGE_IMPLEMENTATION(prev_permutation, boost) {
  return [&] {
    op.has_not_wrapped.value = compute::prev_permutation(op.x.begin(), op.x.end(), queue);
  };
}
CLGAUGE_IMPLEMENTATION(prev_permutation, std) {
  return [&op, x = op.x.span()] { op.has_not_wrapped.value = op.apply(x); };
}

}  // namespace clgauge::ops

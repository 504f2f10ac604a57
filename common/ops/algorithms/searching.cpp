// Linear and binary searches. What they look for is the same for all inputs, since Boost.Compute
// builds a program for each value.

#include <array>
#include <bit>
#include <boost/compute/algorithm.hpp>
#include <boost/compute/lambda.hpp>

#include "ops/algorithms/shared.hpp"

namespace clgauge::ops {

/// A text that holds `Needle` in the quarter that the search reaches last, again at the very end
/// of its way, and all but its last element in many places. The input `last` has only the second
/// match, and `absent` has neither.
template <class T, auto Needle, bool IsBackward = false>
struct linear_search : operation {
  static constexpr auto needle = Needle;

  input<T> text{{.generate = generate}};
  position found{text};

  std::size_t bytes() const {
    if (text.host.empty() || found.expected == n) return n * sizeof(T);
    return (IsBackward ? n - found.expected : found.expected + needle.size()) * sizeof(T);
  }

 private:
  static void generate(std::span<T> values, const data_source& data) {
    data.fill(values);
    std::ranges::replace(values, needle.front(), needle.front() + 1);
    if (values.size() < needle.size()) return;
    const std::size_t last = values.size() - needle.size();
    for (std::size_t at = 0; at + 32 < last; at += 32) {
      std::copy_n(needle.begin(), needle.size() - 1, &values[at + data.bits(~at) % 16]);
    }
    const auto plant = [&](std::size_t distance) {
      std::ranges::copy(needle, &values[IsBackward ? last - distance : distance]);
    };
    if (data.pattern == "absent") return;
    plant(last);
    if (data.pattern != "last") plant(late_index(last + 1, data));
  }
};
const std::vector<std::string> search_patterns{"last", "absent"};

template <class T>
struct find : linear_search<T, std::array<T, 1>{0}> {
  static uint64_t apply(std::span<const T> text) {
    return index_in(text, std::find(text.begin(), text.end(), 0));
  }
  void reference() { this->found.expected = apply(this->text.host); }
};
CLGAUGE_OPERATION(find, int32_t)
    .description("Finds the first 0, which is in the last quarter")
    .patterns(search_patterns)
    .max_default_size(cpu_size, 1 << 26);
CLGAUGE_IMPLEMENTATION(find, boost) {
  return
      [&] { op.found.value = compute::find(op.text.begin(), op.text.end(), 0, queue).get_index(); };
}
CLGAUGE_IMPLEMENTATION(find, std) {
  return [&op, text = op.text.span()] { op.found.value = op.apply(text); };
}

template <class T>
struct search_n : linear_search<T, std::array<T, 4>{}> {
  static uint64_t apply(std::span<const T> text) {
    return index_in(text, std::search_n(text.begin(), text.end(), search_n::needle.size(), 0));
  }
  void reference() { this->found.expected = apply(this->text.host); }
};
CLGAUGE_OPERATION(search_n, int32_t)
    .description("Finds the first four 0s in a row, which are in the last quarter")
    .patterns(search_patterns)
    .max_default_size(cpu_size, gpu_size);
CLGAUGE_IMPLEMENTATION(search_n, boost) {
  return [&] {
    op.found.value =
        compute::search_n(op.text.begin(), op.text.end(), op.needle.size(), 0, queue).get_index();
  };
}
CLGAUGE_IMPLEMENTATION(search_n, std) {
  return [&op, text = op.text.span()] { op.found.value = op.apply(text); };
}

template <class T, bool IsBackward>
struct range_search : linear_search<T, std::array<T, 4>{0, -1, 0, -2}, IsBackward> {
  input<T> wanted{
      {.size = this->needle.size(), .generate = [](std::span<T> values, const data_source&) {
         std::ranges::copy(range_search::needle, values.begin());
       }}};

  static uint64_t apply(std::span<const T> text, std::span<const T> wanted) {
    return index_in(
        text, IsBackward ? std::find_end(text.begin(), text.end(), wanted.begin(), wanted.end())
                         : std::search(text.begin(), text.end(), wanted.begin(), wanted.end()));
  }
  void reference() { this->found.expected = apply(this->text.host, wanted.host); }
};

template <class T>
using search = range_search<T, false>;
CLGAUGE_OPERATION(search, int32_t)
    .description("Finds the first match of four elements, which is in the last quarter")
    .patterns(search_patterns)
    .max_default_size(cpu_size, gpu_size);
CLGAUGE_IMPLEMENTATION(search, boost) {
  return [&, &text = op.text, &wanted = op.wanted] {
    op.found.value =
        compute::search(text.begin(), text.end(), wanted.begin(), wanted.end(), queue).get_index();
  };
}
CLGAUGE_IMPLEMENTATION(search, std) {
  return [&op, text = op.text.span(), wanted = op.wanted.span()] {
    op.found.value = op.apply(text, wanted);
  };
}

template <class T>
using find_end = range_search<T, true>;
CLGAUGE_OPERATION(find_end, int32_t)
    .description("Finds the last match of four elements, which is in the first quarter")
    .patterns(search_patterns)
    .max_default_size(cpu_size, gpu_size);
CLGAUGE_IMPLEMENTATION(find_end, boost) {
  return [&, &text = op.text, &wanted = op.wanted] {
    op.found.value =
        compute::find_end(text.begin(), text.end(), wanted.begin(), wanted.end(), queue)
            .get_index();
  };
}
CLGAUGE_IMPLEMENTATION(find_end, std) {
  return [&op, text = op.text.span(), wanted = op.wanted.span()] {
    op.found.value = op.apply(text, wanted);
  };
}

/// Sorted elements, shifted so that the first that is not negative lies in the last quarter. The
/// input `absent` has none.
template <class T, bool HasPredicate>
struct bisection : operation {
  input<T> x{{.generate = [](std::span<T> values, const data_source& data) {
    if (values.empty()) return;
    fill_sorted(values, data);
    const std::size_t point =
        data.pattern == "absent" ? values.size() : late_index(values.size(), data);
    const int64_t zero = values[std::min(point, values.size() - 1)];
    tabulate(values, [=](uint64_t index) {
      const int64_t shifted = values[index] - zero - (index < point ? 1 : 0);
      return static_cast<T>(std::max<int64_t>(shifted, std::numeric_limits<T>::lowest()));
    });
  }}};
  position found{x};

  static uint64_t apply(std::span<const T> x) {
    return index_in(x, HasPredicate
                           ? std::ranges::partition_point(x, [](T value) { return value < 0; })
                           : std::ranges::lower_bound(x, 0));
  }
  void reference() { found.expected = apply(x.host); }
  std::size_t bytes() const { return std::bit_width(n) * sizeof(T); }
};

/// From this size on Boost.Compute bisects in two rounds, and the second is wrong.
constexpr std::size_t two_rounds = 1 << 14;

std::vector<std::size_t> bisection_boundaries(const row& /*row*/) { return {two_rounds}; }

template <class T>
using lower_bound = bisection<T, false>;
CLGAUGE_OPERATION(lower_bound, int32_t)
    .description("Bisects sorted elements for the first that is at least 0")
    .patterns({"absent"})
    .max_default_size(1 << 12, 1 << 12);
CLGAUGE_IMPLEMENTATION(lower_bound, boost, .boundaries = bisection_boundaries) {
  return [&] {
    op.found.value = compute::lower_bound(op.x.begin(), op.x.end(), 0, queue).get_index();
  };
}
CLGAUGE_IMPLEMENTATION(lower_bound, std) {
  return [&op, x = op.x.span()] { op.found.value = op.apply(x); };
}

template <class T>
using partition_point = bisection<T, true>;
CLGAUGE_OPERATION(partition_point, int32_t)
    .description("Bisects for the first element that fails a predicate")
    .patterns({"absent"})
    .max_default_size(1 << 12, 1 << 12);
CLGAUGE_IMPLEMENTATION(partition_point, boost, .boundaries = bisection_boundaries) {
  using compute::lambda::_1;
  return [&] {
    op.found.value = compute::partition_point(op.x.begin(), op.x.end(), _1 < 0, queue).get_index();
  };
}
CLGAUGE_IMPLEMENTATION(partition_point, std) {
  return [&op, x = op.x.span()] { op.found.value = op.apply(x); };
}

}  // namespace clgauge::ops

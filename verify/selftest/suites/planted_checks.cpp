// Operations whose checks are easy to get wrong. Implementations named `right` must pass.

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <utility>

#include "clgauge/clgauge.hpp"
#include "planted.cl.hpp"

namespace clgauge::checks {

constexpr placement host{&pageable_memory, &pageable_memory};

/// Sets each element of y to `function` of the same element of x.
template <class Operation, class Function>
call each(Operation& op, Function function) {
  return [&op, function] { std::ranges::transform(op.x.span(), op.y.data(), function); };
}

template <class T>
struct copy_within : operation {
  input<T> x;
  output<T> y;

  void reference() {
    std::ranges::copy(x.host, y.expected.begin());
    y.tolerance = {.absolute = std::stod(row.axis_text("absolute")),
                   .relative = std::stod(row.axis_text("relative"))};
  }
};
CLGAUGE_OPERATION(copy_within, float, int64_t)
    .axes({text_axis("absolute", {"0"}), text_axis("relative", {"0"})});

CLGAUGE_IMPLEMENTATION(copy_within, adds_two, .memory = host) {
  return each(op, [](T value) { return value + 2; });
}
CLGAUGE_IMPLEMENTATION(copy_within, loosens_own_tolerance, .memory = host) {
  op.y.tolerance.absolute = 2;
  return each(op, [](T value) { return value + 2; });
}
CLGAUGE_IMPLEMENTATION(copy_within, runs_after_loosening, .memory = host) {
  return each(op, [](T value) { return value + 2; });
}
CLGAUGE_IMPLEMENTATION(copy_within, keeps_nothing, .memory = host) {
  op.y.keep(0);
  return [] {};
}
CLGAUGE_IMPLEMENTATION(copy_within, zeros, .memory = host) {
  return each(op, [](T) { return T{0}; });
}

/// Works out its answer once, and copies it in later calls.
CLGAUGE_IMPLEMENTATION(copy_within, remembers, .memory = host) {
  return [&op, kept = std::vector<T>()]() mutable {
    if (kept.empty()) kept.assign_range(op.x.span());
    std::ranges::copy(kept, op.y.data());
  };
}
CLGAUGE_IMPLEMENTATION(copy_within, remembers_half, .memory = host) {
  return [&op, kept = std::vector(std::from_range, op.x.span().first(row.n / 2))] {
    std::ranges::copy(op.x.span().subspan(kept.size()), std::ranges::copy(kept, op.y.data()).out);
  };
}
CLGAUGE_IMPLEMENTATION(copy_within, prepared_once, .memory = host, .prepares_from_inputs = true) {
  return [&op, is_first = true]() mutable {
    if (std::exchange(is_first, false)) std::ranges::copy(op.x.span(), op.y.data());
  };
}
CLGAUGE_IMPLEMENTATION(copy_within, prepared, .memory = host, .prepares_from_inputs = true) {
  return [&op, kept = std::vector(std::from_range, op.x.span())] {
    std::ranges::copy(kept, op.y.data());
  };
}

/// Its implementations capture a value that the operation derives from its data.
template <class T>
struct minus_first {
  T first{};
  input<T> x;
  output<T> y;

  void reference() {
    first = x.host.empty() ? 0 : x.host[0];
    std::ranges::transform(x.host, y.expected.begin(), [this](T value) { return value - first; });
  }
};
CLGAUGE_OPERATION(minus_first, float);
CLGAUGE_IMPLEMENTATION(minus_first, right, .memory = host, .prepares_from_inputs = true) {
  return each(op, [first = op.first](T value) { return value - first; });
}

/// Under its tolerance, the complement of an expected value would pass for it.
template <class T>
struct mostly_zeros {
  output<T> y;

  void reference() {
    y.expected[0] = 100;
    y.tolerance.absolute = 1;
  }
};
CLGAUGE_OPERATION(mostly_zeros, int32_t).sizes({1000});
CLGAUGE_IMPLEMENTATION(mostly_zeros, writes_one, .memory = host) {
  return [&] { op.y.data()[0] = 100; };
}

/// Expects the very NaN that poisons other outputs.
template <class T>
struct all_nan {
  output<T> y;

  void reference() {
    std::ranges::fill(y.expected, std::bit_cast<T>(-1));
    y.tolerance.relative = 1e-6;
  }
};
CLGAUGE_OPERATION(all_nan, float).sizes({1000});
CLGAUGE_IMPLEMENTATION(all_nan, right, .memory = host) {
  return [&] { std::ranges::fill(op.y.span(), std::numeric_limits<T>::quiet_NaN()); };
}
CLGAUGE_IMPLEMENTATION(all_nan, does_nothing, .memory = host) {
  return [] {};
}

template <class T>
struct nudge {
  inout<T> x;

  void reference() {
    for (T& value : x.expected) value *= 1.0001F;
    x.tolerance.relative = 1e-3;
  }
};
CLGAUGE_OPERATION(nudge, float);
CLGAUGE_IMPLEMENTATION(nudge, does_nothing, .memory = host) {
  return [] {};
}

template <class T>
struct no_output {
  input<T> x;

  void reference() {}
};
CLGAUGE_OPERATION(no_output, float);
CLGAUGE_IMPLEMENTATION(no_output, does_nothing, .memory = host) {
  return [] {};
}

template <class T>
struct answer {
  result<T> number;

  void reference() { number.expected = 42; }
};
CLGAUGE_OPERATION(answer, float);
CLGAUGE_IMPLEMENTATION(answer, changes_expected, .memory = host) {
  return [&] { op.number.value = op.number.expected = 7; };
}

template <class T>
struct no_bytes : answer<T> {
  double bytes() const { return std::nan(""); }
};
CLGAUGE_OPERATION(no_bytes, float);
CLGAUGE_IMPLEMENTATION(no_bytes, answers, .memory = host) {
  return [&] { op.number.value = 42; };
}

template <class T>
struct near_any_order : operation {
  input<T> x;
  output<T> y;

  void reference() {
    std::ranges::copy(x.host, y.expected.begin());
    y.tolerance = {.relative = 1e-3};
    y.any_order(0, n);
  }
  auto reversed_and_scaled() const {
    return [this] {
      std::transform(x.span().rbegin(), x.span().rend(), y.data(),
                     [](T value) { return value * 1.0009F; });
    };
  }
};
CLGAUGE_OPERATION(near_any_order, float, complex64);
CLGAUGE_IMPLEMENTATION(near_any_order, right, .memory = host) { return op.reversed_and_scaled(); }
CLGAUGE_IMPLEMENTATION(near_any_order, repeats_one, .memory = host) {
  return [&] {
    op.reversed_and_scaled()();
    op.y.span().front() = op.y.span().back();
  };
}

/// Its range in any order reaches past the elements that it keeps.
template <class T>
struct compact : operation {
  input<T> x;
  output<T> y;

  static std::size_t select(std::span<const T> from, T* to) {
    return std::copy_if(from.rbegin(), from.rend(), to, [](T value) { return value > 0; }) - to;
  }
  void reference() {
    y.keep(select(x.host, y.expected.data()));
    y.any_order(0, n);
  }
};
CLGAUGE_OPERATION(compact, float);
CLGAUGE_IMPLEMENTATION(compact, right, .memory = host) {
  return [&] { std::sort(op.y.data(), op.y.data() + op.select(op.x.span(), op.y.data())); };
}

/// Its output's size depends on an axis of the implementation.
template <class T>
struct per_group : operation {
  const std::size_t group = row.axis("wg");
  output<T> y{{.size = (n + group - 1) / group}};

  void reference() { std::ranges::fill(y.expected, group); }
};
CLGAUGE_OPERATION(per_group, float);
CLGAUGE_IMPLEMENTATION(per_group, right, .axes = {work_group_axis()}, .memory = host) {
  return [&op, group = row.axis("wg")] { std::ranges::fill(op.y.span(), group); };
}

/// The kernel writes the version of its language, and the size of T.
template <class T>
struct build_facts : operation {
  output<T> y{{.size = 2}};

  void reference() {
    y.expected[0] = static_cast<T>(row.axis("language"));
    y.expected[1] = static_cast<T>(row.axis("size_of_t"));
  }
};
CLGAUGE_OPERATION(build_facts, int32_t)
    .axes({integer_axis("language", {120}), integer_axis("size_of_t", {4})})
    .sizes({1});
CLGAUGE_IMPLEMENTATION(build_facts, right, .axes = {text_axis("options", {"-DUNUSED"})}) {
  return kernel(row, planted_cl, "build_facts", row.axis_text("options")).arguments(op.y).over({1});
}

}  // namespace clgauge::checks

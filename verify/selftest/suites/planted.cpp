// Implementations that are wrong on purpose, and for each operation one named `right`.

#include <algorithm>
#include <limits>

#include "clgauge/clgauge.hpp"
#include "ops/extrema.hpp"
#include "planted.cl.hpp"

namespace clgauge::ops {

constexpr placement host{&pageable_memory, &pageable_memory};
constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();

template <class From, class To>
void double_each(From from, To to) {
  std::ranges::transform(from, to.begin(), [](float value) { return 2 * value; });
}

kernel twice_kernel(const row& row, const array_argument& x, const array_argument& y,
                    std::size_t writes) {
  return kernel(row, planted_cl, "twice")
      .arguments(x, y, cl_ulong{row.n}, cl_ulong{writes})
      .over({row.n + 1}, {16});
}

std::size_t all_but_one(const row& row) { return std::max<std::size_t>(row.n, 1) - 1; }

/// Does `work` and then, unless there are no elements, `damage`.
template <class Work, class Damage>
call spoiled(const row& row, Work work, Damage damage) {
  return [=, n = row.n] {
    work();
    if (n > 0) damage();
  };
}

call only_once(const call& work) {
  return [=, is_first = true]() mutable {
    if (std::exchange(is_first, false)) work.timed();
  };
}

template <class T>
struct twice {
  input<T> x;
  output<T> y;

  void reference() { double_each(x.host, y.expected); }
  auto on_host() const {
    return [this] { double_each(x.span(), y.span()); };
  }
};
CLGAUGE_OPERATION(twice, float);

CLGAUGE_IMPLEMENTATION(twice, right) { return twice_kernel(row, op.x, op.y, row.n); }
CLGAUGE_IMPLEMENTATION(twice, does_nothing) {
  return [] {};
}
CLGAUGE_IMPLEMENTATION(twice, drops_last) {
  return twice_kernel(row, op.x, op.y, all_but_one(row));
}
CLGAUGE_IMPLEMENTATION(twice, writes_past_end) { return twice_kernel(row, op.x, op.y, row.n + 1); }
CLGAUGE_IMPLEMENTATION(twice, works_once) {
  return only_once(twice_kernel(row, op.x, op.y, row.n));
}
CLGAUGE_IMPLEMENTATION(twice, writes_before_start, .memory = host) {
  return spoiled(row, op.on_host(), [&] { op.y.data()[-1] = 0; });
}
CLGAUGE_IMPLEMENTATION(twice, yields_nan, .memory = host) {
  return spoiled(row, op.on_host(), [&] { op.y.span().back() = not_a_number; });
}
CLGAUGE_IMPLEMENTATION(twice, changes_input, .memory = host) {
  // It reads the harness's copy, so that every output is right.
  return [&, n = row.n] {
    double_each(op.x.host, op.y.span());
    if (n > 0) op.x.span().front() = 0;
  };
}
CLGAUGE_IMPLEMENTATION(twice, needs_poison, .memory = host) {
  // Right whenever the output is wrong beforehand, as it is before every call but the timed ones.
  return [&, n = row.n] {
    const bool was_right = n > 0 && op.y.span().front() == 2 * op.x.span().front();
    op.on_host()();
    if (was_right) op.y.span().back() = 0;
  };
}

template <class T>
struct roughly : twice<T> {
  void reference() {
    twice<T>::reference();
    this->y.tolerance = {.relative = 1e-3};
  }
};
CLGAUGE_OPERATION(roughly, float);

CLGAUGE_IMPLEMENTATION(roughly, right, .memory = host) {
  return spoiled(row, op.on_host(), [&] { op.y.span().back() *= 1.0005F; });
}
CLGAUGE_IMPLEMENTATION(roughly, strays, .memory = host) {
  return spoiled(row, op.on_host(), [&] { op.y.span().back() *= 1.002F; });
}
CLGAUGE_IMPLEMENTATION(roughly, yields_nan, .memory = host) {
  return spoiled(row, op.on_host(), [&] { op.y.span().back() = not_a_number; });
}
CLGAUGE_IMPLEMENTATION(roughly, works_once, .memory = host) { return only_once(op.on_host()); }

template <class T>
struct twice_in_place {
  inout<T> x;

  void reference() { double_each(x.host, x.expected); }
};
CLGAUGE_OPERATION(twice_in_place, float);

CLGAUGE_IMPLEMENTATION(twice_in_place, right) { return twice_kernel(row, op.x, op.x, row.n); }
CLGAUGE_IMPLEMENTATION(twice_in_place, drops_last) {
  return twice_kernel(row, op.x, op.x, all_but_one(row));
}
CLGAUGE_IMPLEMENTATION(twice_in_place, writes_past_end) {
  return twice_kernel(row, op.x, op.x, row.n + 1);
}
CLGAUGE_IMPLEMENTATION(twice_in_place, works_once) {
  return only_once(twice_kernel(row, op.x, op.x, row.n));
}

bool is_positive(float value) { return value > 0; }

template <class T>
struct keep_positive {
  input<T> x;
  output<T> y;
  position end{y};

  void reference() {
    end.expected = select(x.host, y.expected);
    y.keep(end.expected);
  }
  auto on_host() {
    return [this] { end.value = select(x.span(), y.span()); };
  }
  static uint64_t select(std::span<const T> from, std::span<T> to) {
    return static_cast<uint64_t>(std::ranges::copy_if(from, to.begin(), is_positive).out -
                                 to.begin());
  }
};
CLGAUGE_OPERATION(keep_positive, float);

CLGAUGE_IMPLEMENTATION(keep_positive, right, .memory = host) { return op.on_host(); }
CLGAUGE_IMPLEMENTATION(keep_positive, writes_past_result, .memory = host) {
  return spoiled(row, op.on_host(), [&] { op.y.data()[op.end.value] = 1; });
}
CLGAUGE_IMPLEMENTATION(keep_positive, miscounts, .memory = host) {
  return spoiled(row, op.on_host(), [&] { ++op.end.value; });
}

template <class T>
struct positive_first {
  inout<T> x;

  void reference() {
    const auto others = std::partition(x.expected.begin(), x.expected.end(), is_positive);
    const auto count = static_cast<std::size_t>(others - x.expected.begin());
    x.any_order(0, count);
    x.any_order(count, x.size());
  }
  auto on_host() const {
    return [this] { std::ranges::sort(x.span(), std::greater()); };
  }
};
CLGAUGE_OPERATION(positive_first, float);

CLGAUGE_IMPLEMENTATION(positive_first, right, .memory = host) { return op.on_host(); }
CLGAUGE_IMPLEMENTATION(positive_first, loses_a_key, .memory = host) {
  // The keys stay sorted, and so partitioned.
  return spoiled(row, op.on_host(), [x = op.x.span()] { x[0] = x[1 % x.size()]; });
}
CLGAUGE_IMPLEMENTATION(positive_first, swaps_across, .memory = host) {
  return spoiled(row, op.on_host(), [x = op.x.span()] { std::swap(x.front(), x.back()); });
}

CLGAUGE_IMPLEMENTATION(max_element, right, .memory = host) {
  return [&] { op.found.value = op.index_in(op.x.span()); };
}
CLGAUGE_IMPLEMENTATION(max_element, does_nothing, .memory = host) {
  return [] {};
}
CLGAUGE_IMPLEMENTATION(max_element, drops_last, .memory = host) {
  return [&op, x = op.x.span().first(all_but_one(row))] { op.found.value = op.index_in(x); };
}
CLGAUGE_IMPLEMENTATION(max_element, last_of_equals, .memory = host) {
  return [&op, x = op.x.span()] {
    op.found.value = op.index_in(x);
    for (std::size_t index = 0; index < x.size(); ++index) {
      if (x[index] == x[op.found.value]) op.found.value = index;
    }
  };
}

}  // namespace clgauge::ops

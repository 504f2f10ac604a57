// Operations that filter, rearrange or generate a sequence.

#include <boost/compute/algorithm.hpp>
#include <boost/compute/lambda.hpp>
#include <boost/compute/random/mersenne_twister_engine.hpp>
#include <random>

#include "ops/algorithms/shared.hpp"
#include "ops/exact_sums.hpp"

namespace clgauge::ops {

template <class T, bool IsStable>
struct odd_first : operation {
  inout<T> x;
  position middle{x};

  static uint64_t apply(std::span<T> x) {
    const auto is_odd = [](T value) { return (value & 1) == 1; };
    return index_in(x, IsStable ? std::stable_partition(x.begin(), x.end(), is_odd)
                                : std::partition(x.begin(), x.end(), is_odd));
  }
  void reference() {
    middle.expected = apply(x.expected);
    if (IsStable) return;
    x.any_order(0, middle.expected);
    x.any_order(middle.expected, n);
  }
  std::size_t bytes() const { return bytes_in_place(x, n, n); }
};

template <class T>
using partition = odd_first<T, false>;
CLGAUGE_OPERATION(partition, int32_t)
    .description("Moves the odd elements before the even ones")
    .max_default_size(cpu_size, gpu_size);
CLGAUGE_IMPLEMENTATION(partition, boost, .scratch = 3) {
  using compute::lambda::_1;
  return [&] {
    op.middle.value =
        compute::partition(op.x.begin(), op.x.end(), (_1 & 1) == 1, queue).get_index();
  };
}
CLGAUGE_IMPLEMENTATION(partition, std) {
  return [&op, x = op.x.span()] { op.middle.value = op.apply(x); };
}

template <class T>
using stable_partition = odd_first<T, true>;
CLGAUGE_OPERATION(stable_partition, int32_t)
    .description("Moves the odd elements before the even ones, and keeps each kind in order")
    .max_default_size(cpu_size, gpu_size);
CLGAUGE_IMPLEMENTATION(stable_partition, boost, .scratch = 3) {
  using compute::lambda::_1;
  return [&] {
    op.middle.value =
        compute::stable_partition(op.x.begin(), op.x.end(), (_1 & 1) == 1, queue).get_index();
  };
}
CLGAUGE_IMPLEMENTATION(stable_partition, std) {
  return [&op, x = op.x.span()] { op.middle.value = op.apply(x); };
}

template <class T>
struct remove : operation {
  inout<T> x{{.generate = [](std::span<T> values, const data_source& data) {
    data.fill(values);
    tabulate(values, [=](uint64_t i) { return data.bits(~i) % 2 == 0 ? 0 : values[i]; });
  }}};
  position end{x};

  static uint64_t apply(std::span<T> x) { return index_in(x, std::remove(x.begin(), x.end(), 0)); }
  void reference() { x.keep(end.expected = apply(x.expected)); }
  std::size_t bytes() const { return bytes_in_place(x, n, end.expected); }
};
CLGAUGE_OPERATION(remove, int32_t)
    .description("Removes the 0s in place: half of the elements")
    .max_default_size(cpu_size, gpu_size);
CLGAUGE_IMPLEMENTATION(remove, boost, .scratch = 3) {
  return [&] { op.end.value = compute::remove(op.x.begin(), op.x.end(), 0, queue).get_index(); };
}
CLGAUGE_IMPLEMENTATION(remove, std) {
  return [&op, x = op.x.span()] { op.end.value = op.apply(x); };
}

template <class T>
struct unique : operation {
  inout<T> x{{.generate = fill_with_runs<T>}};
  position end{x};

  static uint64_t apply(std::span<T> x) { return index_in(x, std::unique(x.begin(), x.end())); }
  void reference() { x.keep(end.expected = apply(x.expected)); }
  std::size_t bytes() const { return bytes_in_place(x, n, end.expected); }
};
CLGAUGE_OPERATION(unique, int32_t)
    .description("Keeps the first of each run of equal elements, in place: half of them")
    .max_default_size(cpu_size, gpu_size);
CLGAUGE_IMPLEMENTATION(unique, boost, .scratch = 5) {
  return [&] { op.end.value = compute::unique(op.x.begin(), op.x.end(), queue).get_index(); };
}
CLGAUGE_IMPLEMENTATION(unique, std) {
  return [&op, x = op.x.span()] { op.end.value = op.apply(x); };
}

template <class T>
struct unique_copy {
  input<T> x{{.generate = fill_with_runs<T>}};
  output<T> y;
  position end{y};

  static uint64_t apply(std::span<const T> x, std::span<T> y) {
    return index_in(y, std::unique_copy(x.begin(), x.end(), y.begin()));
  }
  void reference() { y.keep(end.expected = apply(x.host, y.expected)); }
};
CLGAUGE_OPERATION(unique_copy, int32_t)
    .description("Copies the first of each run of equal elements: half of them")
    .max_default_size(cpu_size, gpu_size);
CLGAUGE_IMPLEMENTATION(unique_copy, boost, .scratch = 4) {
  return [&] {
    op.end.value = compute::unique_copy(op.x.begin(), op.x.end(), op.y.begin(), queue).get_index();
  };
}
CLGAUGE_IMPLEMENTATION(unique_copy, std) {
  return [&op, x = op.x.span(), y = op.y.span()] { op.end.value = op.apply(x, y); };
}

template <class T>
struct reduce_by_key {
  input<T> keys{{.generate = fill_with_runs<T>}};
  input<T> values{{.generate = fill_summands<T>}};
  output<T> run_keys;
  output<T> sums;
  position end{sums};

  static uint64_t apply(std::span<const T> keys, const T* values, T* run_keys, T* sums) {
    uint64_t runs = 0;
    for (auto first = keys.begin(); first != keys.end(); ++runs) {
      const auto last = std::find_if(first, keys.end(), [&](T key) { return key != *first; });
      run_keys[runs] = *first;
      sums[runs] =
          std::accumulate(values + index_in(keys, first), values + index_in(keys, last), T{0});
      first = last;
    }
    return runs;
  }
  void reference() {
    end.expected =
        apply(keys.host, values.host.data(), run_keys.expected.data(), sums.expected.data());
    run_keys.keep(end.expected);
    sums.keep(end.expected);
  }
};
CLGAUGE_OPERATION(reduce_by_key, int32_t)
    .description("Sums the values of each run of equal keys")
    .max_default_size(cpu_size, gpu_size);
CLGAUGE_IMPLEMENTATION(reduce_by_key, boost, .scratch = 2) {
  return [&] {
    const auto ends = compute::reduce_by_key(op.keys.begin(), op.keys.end(), op.values.begin(),
                                             op.run_keys.begin(), op.sums.begin(), queue);
    op.end.value = ends.second.get_index();
  };
}
CLGAUGE_IMPLEMENTATION(reduce_by_key, std) {
  return [&] {
    op.end.value = op.apply(op.keys.span(), op.values.data(), op.run_keys.data(), op.sums.data());
  };
}

template <class T>
struct reverse {
  inout<T> x;

  static void apply(std::span<T> x) { std::reverse(x.begin(), x.end()); }
  void reference() { apply(x.expected); }
};
CLGAUGE_OPERATION(reverse, int32_t)
    .description("Reverses elements in place")
    .max_default_size(cpu_size, 1 << 26);
CLGAUGE_IMPLEMENTATION(reverse, boost) {
  return [&] { compute::reverse(op.x.begin(), op.x.end(), queue); };
}
CLGAUGE_IMPLEMENTATION(reverse, std) {
  return [&op, x = op.x.span()] { op.apply(x); };
}

template <class T>
struct reverse_copy {
  input<T> x;
  output<T> y;

  static void apply(std::span<const T> x, T* y) { std::reverse_copy(x.begin(), x.end(), y); }
  void reference() { apply(x.host, y.expected.data()); }
};
CLGAUGE_OPERATION(reverse_copy, int32_t)
    .description("Copies elements in reverse order")
    .max_default_size(cpu_size, 1 << 26);
CLGAUGE_IMPLEMENTATION(reverse_copy, boost) {
  return [&] { compute::reverse_copy(op.x.begin(), op.x.end(), op.y.begin(), queue); };
}
CLGAUGE_IMPLEMENTATION(reverse_copy, std) {
  return [&op, x = op.x.span(), y = op.y.data()] { op.apply(x, y); };
}

/// Where a rotation of [first, last) starts.
template <class Iterator>
Iterator after_a_third(Iterator first, Iterator last) {
  return first + (last - first + 2) / 3;
}

template <class T>
struct rotate {
  inout<T> x;

  static void apply(std::span<T> x) {
    std::rotate(x.begin(), after_a_third(x.begin(), x.end()), x.end());
  }
  void reference() { apply(x.expected); }
};
CLGAUGE_OPERATION(rotate, int32_t)
    .description("Moves the first third of the elements to the end, in place")
    .max_default_size(cpu_size, gpu_size);
CLGAUGE_IMPLEMENTATION(rotate, boost) {
  return [&queue, first = op.x.begin(), last = op.x.end()] {
    compute::rotate(first, after_a_third(first, last), last, queue);
  };
}
CLGAUGE_IMPLEMENTATION(rotate, std) {
  return [&op, x = op.x.span()] { op.apply(x); };
}

template <class T>
struct rotate_copy {
  input<T> x;
  output<T> y;

  static void apply(std::span<const T> x, T* y) {
    std::rotate_copy(x.begin(), after_a_third(x.begin(), x.end()), x.end(), y);
  }
  void reference() { apply(x.host, y.expected.data()); }
};
CLGAUGE_OPERATION(rotate_copy, int32_t)
    .description("Copies elements, with the first third last")
    .max_default_size(cpu_size, gpu_size);
CLGAUGE_IMPLEMENTATION(rotate_copy, boost) {
  return [&, first = op.x.begin(), last = op.x.end()] {
    compute::rotate_copy(first, after_a_third(first, last), last, op.y.begin(), queue);
  };
}
CLGAUGE_IMPLEMENTATION(rotate_copy, std) {
  return [&op, x = op.x.span(), y = op.y.data()] { op.apply(x, y); };
}

/// Each call seeds its engine, so that all give the same numbers.
template <class T>
struct mt19937 : operation {
  const T seed = static_cast<T>(row.seed);
  output<T> y;

  void apply(std::span<T> numbers) const { std::ranges::generate(numbers, std::mt19937(seed)); }
  void reference() { apply(y.expected); }
};
CLGAUGE_OPERATION(mt19937, uint32_t)
    .description("Seeds a Mersenne Twister and draws numbers from it")
    .max_default_size(1 << 18, 1 << 18);
CLGAUGE_IMPLEMENTATION(mt19937, boost) {
  return [&, engine = compute::mt19937(queue)]() mutable {
    engine.seed(op.seed, queue);
    engine.generate(op.y.begin(), op.y.end(), queue);
  };
}
CLGAUGE_IMPLEMENTATION(mt19937, std) {
  return [&op, y = op.y.span()] { op.apply(y); };
}

}  // namespace clgauge::ops

// Operations on two sorted ranges, which hold n elements between them and may repeat them.

#include <boost/compute/algorithm.hpp>

#include "ops/algorithms/shared.hpp"

namespace clgauge::ops {

template <class T, const auto& Algorithm>
struct combination : operation {
  input<T> a{{.size = n - n / 2, .generate = fill_sorted<T>}};
  input<T> b{{.size = n / 2, .generate = fill_sorted<T>}};
  output<T> y;
  position end{y};

  static uint64_t apply(std::span<const T> a, std::span<const T> b, std::span<T> y) {
    return index_in(y, Algorithm(a, b, y.data()).out);
  }
  void reference() { y.keep(end.expected = apply(a.host, b.host, y.expected)); }

  call on_host() {
    return [this, first = a.span(), second = b.span(), to = y.span()] {
      end.value = apply(first, second, to);
    };
  }

  using iterator = compute::buffer_iterator<T>;
  call on_device(iterator (*algorithm)(iterator, iterator, iterator, iterator, iterator,
                                       compute::command_queue&),
                 compute::command_queue& queue) {
    return [this, algorithm, &queue] {
      end.value = algorithm(a.begin(), a.end(), b.begin(), b.end(), y.begin(), queue).get_index();
    };
  }
};

template <class T>
using merge = combination<T, std::ranges::merge>;
CLGAUGE_OPERATION(merge, int32_t)
    .description("Merges two sorted ranges")
    .max_default_size(cpu_size, gpu_size);
CLGAUGE_IMPLEMENTATION(merge, boost) { return op.on_device(compute::merge, queue); }
CLGAUGE_IMPLEMENTATION(merge, std) { return op.on_host(); }

template <class T>
using set_union = combination<T, std::ranges::set_union>;
CLGAUGE_OPERATION(set_union, int32_t)
    .description("Copies the elements that are in either of two sorted ranges")
    .max_default_size(cpu_size, gpu_size);
CLGAUGE_IMPLEMENTATION(set_union, boost) { return op.on_device(compute::set_union, queue); }
CLGAUGE_IMPLEMENTATION(set_union, std) { return op.on_host(); }

template <class T>
using set_intersection = combination<T, std::ranges::set_intersection>;
CLGAUGE_OPERATION(set_intersection, int32_t)
    .description("Copies the elements that are in both of two sorted ranges")
    .max_default_size(cpu_size, gpu_size);
CLGAUGE_IMPLEMENTATION(set_intersection, boost) {
  return op.on_device(compute::set_intersection, queue);
}
CLGAUGE_IMPLEMENTATION(set_intersection, std) { return op.on_host(); }

template <class T>
using set_difference = combination<T, std::ranges::set_difference>;
CLGAUGE_OPERATION(set_difference, int32_t)
    .description("Copies the elements of one sorted range that another lacks")
    .max_default_size(cpu_size, gpu_size);
CLGAUGE_IMPLEMENTATION(set_difference, boost) {
  return op.on_device(compute::set_difference, queue);
}
CLGAUGE_IMPLEMENTATION(set_difference, std) { return op.on_host(); }

template <class T>
using set_symmetric_difference = combination<T, std::ranges::set_symmetric_difference>;
CLGAUGE_OPERATION(set_symmetric_difference, int32_t)
    .description("Copies the elements that are in just one of two sorted ranges")
    .max_default_size(cpu_size, gpu_size);
CLGAUGE_IMPLEMENTATION(set_symmetric_difference, boost) {
  return op.on_device(compute::set_symmetric_difference, queue);
}
CLGAUGE_IMPLEMENTATION(set_symmetric_difference, std) { return op.on_host(); }

template <class T>
struct includes : operation {
  input<T> whole{{.size = n - n / 3, .generate = fill_sorted<T>}};
  input<T> part{{.size = n / 3, .generate = [this](std::span<T> values, const data_source& data) {
                   tabulate(values,
                            [&](uint64_t i) { return whole.host[2 * i + data.bits(i) % 2]; });
                   // What follows a spoiled element rises with it, so that the range stays sorted.
                   if (T* spoiled = element_to_spoil(values, data)) {
                     std::fill(spoiled, values.data() + values.size(), whole.host.back() + 1);
                   }
                 }}};
  result<uint32_t> answer;

  static bool apply(std::span<const T> whole, std::span<const T> part) {
    return std::ranges::includes(whole, part);
  }
  void reference() { answer.expected = apply(whole.host, part.host); }
};
CLGAUGE_OPERATION(includes, int32_t)
    .description("Tells whether one sorted range holds all of another: it does")
    .patterns(spoiled_patterns)
    .max_default_size(cpu_size, gpu_size);
CLGAUGE_IMPLEMENTATION(includes, boost) {
  return [&] {
    op.answer.value =
        compute::includes(op.whole.begin(), op.whole.end(), op.part.begin(), op.part.end(), queue);
  };
}
CLGAUGE_IMPLEMENTATION(includes, std) {
  return [&op, whole = op.whole.span(), part = op.part.span()] {
    op.answer.value = op.apply(whole, part);
  };
}

}  // namespace clgauge::ops

#pragma once

#include <boost/iterator/counting_iterator.hpp>
#include <boost/iterator/transform_iterator.hpp>
#include <numeric>

#include "ops/exact_sums.hpp"
#include "ops/tuned/tuned.hpp"

namespace clgauge::ops {

/// Where BLAS keeps the `n` elements of a vector. A negative increment walks them backwards.
struct blas_layout {
  std::size_t n;
  std::size_t offset;
  int64_t increment;

  std::size_t stride() const { return static_cast<std::size_t>(std::abs(increment)); }
  std::size_t extent() const { return offset + (n == 0 ? 0 : (n - 1) * stride() + 1); }
  int64_t first() const {
    return static_cast<int64_t>(increment > 0 || n == 0 ? offset : extent() - 1);
  }

  /// An iterator at element `index` of the vector in `storage`.
  template <class T>
  auto at(const T* storage, std::size_t index) const {
    return boost::make_transform_iterator(boost::counting_iterator(static_cast<int64_t>(index)),
                                          reader<T>{storage + first(), increment});
  }

  /// Moves the first `n` of `storage` to their places, and puts NaN between them.
  template <class T>
  void spread(std::span<T> storage) const {
    if (storage.size() == n) return;
    for (std::size_t at = storage.size(); at-- > 0;) {
      if (at >= offset && (at - offset) % stride() == 0) {
        storage[at] = storage[(at - offset) / stride()];
      } else {
        std::ranges::fill(parts_of(storage.subspan(at, 1)), NAN);
      }
    }
  }

 private:
  template <class T>
  struct reader {
    const T* start;
    int64_t step;
    T operator()(int64_t index) const { return start[index * step]; }
  };
};

template <class T, bool ConjugatesX>
struct dot_product : operation {
  const blas_layout x_layout{n, static_cast<std::size_t>(row.axis("offx")), row.axis("incx")};
  const blas_layout y_layout{n, static_cast<std::size_t>(row.axis("offy")), row.axis("incy")};
  const std::size_t result_index = static_cast<std::size_t>(row.axis("off_result"));

  input<T> x{{x_layout.extent(), [this](std::span<T> values, const data_source& data) {
                fill_summands(values.first(n), data);
                x_layout.spread(values);
              }}};
  input<T> y{{y_layout.extent(), [this](std::span<T> values, const data_source& data) {
                fill_factors(values.first(n), data);
                y_layout.spread(values);
              }}};
  output<T> result{{result_index + 3}};

  /// Written out, since the library's complex product spends most of its time on infinities.
  template <class Number>
  static Number product(Number left, Number right) {
    if constexpr (complex_element<T>) {
      const auto imaginary = ConjugatesX ? -left.imag() : left.imag();
      return {left.real() * right.real() - imaginary * right.imag(),
              left.real() * right.imag() + imaginary * right.real()};
    } else {
      return left * right;
    }
  }

  void reference() {
    using wide_part = std::conditional_t<std::is_same_v<part_type<T>, float>, double, long double>;
    using wide = std::conditional_t<complex_element<T>, std::complex<wide_part>, wide_part>;
    result.expected[result_index] = static_cast<T>(sum_over(wide{}, product<wide>));
    result.keep(result_index, 1);
    if (row.pattern != "real") return;
    const double magnitude =
        sum_over(0.0, [](T left, T right) { return double{std::abs(left)} * std::abs(right); });
    // Each part of a complex result is a real dot product of twice the length.
    const double parts = complex_element<T> ? 2 : 1;
    result.tolerance.absolute =
        std::sqrt(parts) * sum_error_bound<T>(parts * static_cast<double>(n) + 2, magnitude);
  }

  double bytes() const { return 2.0 * n * sizeof(T); }
  double flops() const { return (complex_element<T> ? 8.0 : 2.0) * n; }
  std::string cannot_run() const { return unverifiable_sum<T>(row.pattern, n, true); }

  tuned::dot_operands operands() const {
    return {n,
            {x.buffer(), x_layout.first(), x_layout.increment},
            {y.buffer(), y_layout.first(), y_layout.increment},
            ConjugatesX,
            result.buffer(),
            result_index};
  }

 private:
  template <class Sum, class Term>
  Sum sum_over(Sum zero, Term term) const {
    return std::inner_product(x_layout.at(x.host.data(), 0), x_layout.at(x.host.data(), n),
                              y_layout.at(y.host.data(), 0), zero, std::plus<>(), term);
  }
};

template <class T>
using dot = dot_product<T, false>;
template <class T>
using dotu = dot_product<T, false>;
template <class T>
using dotc = dot_product<T, true>;

std::vector<axis_definition> blas_axes();

/// Reasons to leave a row out, for `implementation_options::cannot_run`.
std::string needs_one_queue(const row& row);
std::string needs_32_bit_indices(const row& row);

CLGAUGE_OPERATION(dot, float, double)
    .description("BLAS dot product")
    .axes(blas_axes())
    .patterns({"real"});
CLGAUGE_OPERATION(dotu, complex64, complex128)
    .description("BLAS complex dot product")
    .axes(blas_axes())
    .patterns({"real"})
    .max_default_size(1 << 24, 1 << 27);
CLGAUGE_OPERATION(dotc, complex64, complex128)
    .description("BLAS complex dot product that conjugates x")
    .axes(blas_axes())
    .patterns({"real"})
    .max_default_size(1 << 24, 1 << 27);

/// Registers `body(op, row)` as the implementation `name` of all three.
#define CLGAUGE_DOT_IMPLEMENTATION(name, options, body)                 \
  CLGAUGE_IMPLEMENTATION(dot, name, options) { return body(op, row); }  \
  CLGAUGE_IMPLEMENTATION(dotu, name, options) { return body(op, row); } \
  CLGAUGE_IMPLEMENTATION(dotc, name, options) { return body(op, row); }

}  // namespace clgauge::ops

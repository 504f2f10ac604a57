#pragma once

#include <complex>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace clgauge {

using std::int32_t;
using std::int64_t;
using std::uint32_t;
using std::uint64_t;
using complex64 = std::complex<float>;
using complex128 = std::complex<double>;

template <class T>
concept complex_element = std::is_same_v<T, complex64> || std::is_same_v<T, complex128>;

template <class T>
concept element = std::is_same_v<T, int32_t> || std::is_same_v<T, uint32_t> ||
    std::is_same_v<T, int64_t> || std::is_same_v<T, uint64_t> || std::is_same_v<T, float> ||
    std::is_same_v<T, double> || complex_element<T>;

/// What the harness needs to know of an element, so that its own code is compiled once.
struct element_type {
  std::string name;         ///< As in a row's name.
  std::string opencl_name;  ///< A complex number is a vector of two.
  std::string numpy_name;
  std::size_t size;
  bool is_floating;
  bool needs_fp64;
  std::string (*format)(const std::byte* value);
  std::complex<double> (*widen)(const std::byte* value);

  /// How far apart two values are. Two NaNs count as equal.
  double (*distance)(const std::byte* first, const std::byte* second);
};

/// Every `element`, in the order of that concept.
const std::vector<element_type>& element_types();

template <element T>
const element_type& type_of();

}  // namespace clgauge

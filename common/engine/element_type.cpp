#include "clgauge/element_type.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>

namespace clgauge {
namespace {

template <class T>
T load(const std::byte* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

template <class T>
std::string format_element(const std::byte* bytes) {
  const T value = load<T>(bytes);
  if constexpr (complex_element<T>) {
    return fmt::format("({}, {})", value.real(), value.imag());
  } else {
    return fmt::format("{}", value);
  }
}

template <class T>
double difference(T first, T second) {
  if constexpr (complex_element<T>) {
    return std::hypot(difference(first.real(), second.real()),
                      difference(first.imag(), second.imag()));
  } else if constexpr (std::is_integral_v<T>) {
    // In integers, since a double cannot tell large 64-bit neighbours apart.
    using bits = std::make_unsigned_t<T>;
    return static_cast<double>(bits(std::max(first, second)) - bits(std::min(first, second)));
  } else {
    const bool are_equal = first == second || (std::isnan(first) && std::isnan(second));
    return are_equal ? 0 : std::abs(static_cast<double>(first) - second);
  }
}

template <class T>
element_type describe(const char* name, const char* opencl_name, const char* numpy_name) {
  return {name,
          opencl_name,
          numpy_name,
          sizeof(T),
          !std::is_integral_v<T>,
          std::is_same_v<T, double> || std::is_same_v<T, complex128>,
          format_element<T>,
          [](const std::byte* bytes) { return std::complex<double>(load<T>(bytes)); },
          [](const std::byte* first, const std::byte* second) {
            return difference(load<T>(first), load<T>(second));
          }};
}

}  // namespace

const std::vector<element_type>& element_types() {
  static const std::vector types{describe<int32_t>("int32", "int", "i4"),
                                 describe<uint32_t>("uint32", "uint", "u4"),
                                 describe<int64_t>("int64", "long", "i8"),
                                 describe<uint64_t>("uint64", "ulong", "u8"),
                                 describe<float>("float32", "float", "f4"),
                                 describe<double>("float64", "double", "f8"),
                                 describe<complex64>("complex64", "float2", "c8"),
                                 describe<complex128>("complex128", "double2", "c16")};
  return types;
}

template <element T>
const element_type& type_of() {
  return *std::ranges::find(element_types(), &format_element<T>, &element_type::format);
}

template const element_type& type_of<int32_t>();
template const element_type& type_of<uint32_t>();
template const element_type& type_of<int64_t>();
template const element_type& type_of<uint64_t>();
template const element_type& type_of<float>();
template const element_type& type_of<double>();
template const element_type& type_of<complex64>();
template const element_type& type_of<complex128>();

}  // namespace clgauge

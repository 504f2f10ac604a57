#include "clgauge/element_type.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <deque>
#include <limits>

namespace clgauge {
namespace {

constexpr uint16_t half_sign = 0x8000;
constexpr uint16_t half_infinity = 0x7C00;

template <class T>
auto load(const std::byte* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return std::conditional_t<std::is_same_v<T, half>, float, T>(value);
}

template <class T>
std::string format_element(const std::byte* bytes) {
  const auto value = load<T>(bytes);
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
    return static_cast<double>(static_cast<uint64_t>(std::max(first, second)) -
                               static_cast<uint64_t>(std::min(first, second)));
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
          sizeof(T),
          !std::is_integral_v<T>,
          one_of<T, double, complex128>,
          {},
          format_element<T>,
          [](const std::byte* bytes) { return std::complex<double>(load<T>(bytes)); },
          [](const std::byte* first, const std::byte* second) {
            return difference(load<T>(first), load<T>(second));
          }};
}

/// Every vector of every scalar.
const std::vector<element_type>& vector_types() {
  static const std::vector<element_type> types = [] {
    std::vector<element_type> all;
    for (const element_type& scalar : element_types()) {
      if (scalar.name.starts_with("complex")) continue;
      for (const std::size_t lanes : {2, 3, 4, 8, 16}) {
        const std::size_t size = scalar.size * (lanes == 3 ? 4 : lanes);
        all.push_back({fmt::format("{}x{}", scalar.name, lanes),
                       fmt::format("{}{}", scalar.opencl_name, lanes),
                       "",
                       size,
                       size,
                       scalar.is_floating,
                       scalar.needs_fp64,
                       {{"", 0, &scalar, lanes, true}}});
      }
    }
    return all;
  }();
  return types;
}

void add_fields(const struct_member& member, std::vector<field>& fields) {
  const element_type& type = *member.type;
  const std::size_t length = std::max<std::size_t>(member.array_length, 1);
  if (type.fields.empty()) return fields.push_back({member.name, member.offset, &type, length});
  for (std::size_t index = 0; index < length; ++index) {
    const std::string name =
        member.array_length == 0 ? member.name : fmt::format("{}[{}]", member.name, index);
    for (field inner : type.fields) {
      inner.name = inner.name.empty() ? name : name + "." + inner.name;
      inner.offset += member.offset + index * type.size;
      fields.push_back(std::move(inner));
    }
  }
}

}  // namespace

half::half(double value) : bits(std::signbit(value) ? half_sign : 0) {
  const double magnitude = std::abs(value);
  constexpr double rounds_to_infinity = 65520;
  if (!(magnitude < rounds_to_infinity)) {
    bits |= std::isnan(value) ? half_infinity | 0x200 : half_infinity;
    return;
  }
  // Subnormal numbers have the spacing of the lowest exponent. The leading 1 of a normal number,
  // and any carry from rounding, add themselves to the exponent's bits.
  const int exponent = magnitude < 0x1p-14 ? -14 : std::ilogb(magnitude);
  const auto steps = static_cast<int>(std::nearbyint(std::ldexp(magnitude, 10 - exponent)));
  bits |= static_cast<uint16_t>(((exponent + 14) << 10) + steps);
}

half::operator float() const {
  const int exponent = (bits & half_infinity) >> 10;
  const int fraction = bits & 0x3FF;
  const int steps = exponent == 0 ? fraction : fraction + 0x400;
  float magnitude =
      static_cast<float>(steps) * static_cast<float>(1U << std::max(exponent, 1)) * 0x1p-25F;
  if (exponent == 31) {
    magnitude = fraction == 0 ? INFINITY : std::numeric_limits<float>::quiet_NaN();
  }
  return (bits & half_sign) != 0 ? -magnitude : magnitude;
}

std::string element_type::name_of_lane(std::size_t offset) const {
  const field& run = *std::ranges::find_if(fields, [&](const field& each) {
    return offset >= each.offset && offset < each.offset + each.count * each.scalar->size;
  });
  const std::size_t lane = (offset - run.offset) / run.scalar->size;
  if (!run.is_vector) {
    return "field " + (run.count == 1 ? run.name : fmt::format("{}[{}]", run.name, lane));
  }
  const std::string part =
      run.count <= 4 ? std::string(1, "xyzw"[lane]) : fmt::format("s{:x}", lane);
  return run.name.empty() ? "lane " + part : fmt::format("field {}.{}", run.name, part);
}

std::string element_type::format(const std::byte* value) const {
  if (fields.empty()) return format_lane(value);
  constexpr std::size_t most_letters = 100;
  std::string lanes;
  const bool is_whole = all_lanes([&](const element_type& lane, std::size_t offset) {
    if (lanes.size() > most_letters) return false;
    lanes += (lanes.empty() ? "" : ", ") + lane.format_lane(value + offset);
    return true;
  });
  return fmt::format("({}{})", lanes, is_whole ? "" : ", ...");
}

const std::vector<element_type>& element_types() {
  static const std::vector types{describe<int8_t>("int8", "char", "i1"),
                                 describe<uint8_t>("uint8", "uchar", "u1"),
                                 describe<int16_t>("int16", "short", "i2"),
                                 describe<uint16_t>("uint16", "ushort", "u2"),
                                 describe<int32_t>("int32", "int", "i4"),
                                 describe<uint32_t>("uint32", "uint", "u4"),
                                 describe<int64_t>("int64", "long", "i8"),
                                 describe<uint64_t>("uint64", "ulong", "u8"),
                                 describe<half>("float16", "half", "f2"),
                                 describe<float>("float32", "float", "f4"),
                                 describe<double>("float64", "double", "f8"),
                                 describe<complex64>("complex64", "float2", "c8"),
                                 describe<complex128>("complex128", "double2", "c16")};
  return types;
}

const element_type* opencl_type_named(std::string_view name) {
  // Vectors come first, since the complex types share two of their names.
  for (const auto* types : {&vector_types(), &element_types()}) {
    const auto found = std::ranges::find(*types, name, &element_type::opencl_name);
    if (found != types->end()) return &*found;
  }
  return nullptr;
}

const element_type& vector_of(const element_type& scalar, std::size_t lanes) {
  return *opencl_type_named(fmt::format("{}{}", scalar.opencl_name, lanes));
}

const element_type& struct_of(std::string name, std::size_t size, std::size_t alignment,
                              const std::vector<struct_member>& members) {
  static std::deque<element_type> structs;
  element_type& type =
      structs.emplace_back(element_type{name, "", "", size, alignment, false, false});
  type.opencl_name = std::move(name);
  for (const struct_member& member : members) {
    add_fields(member, type.fields);
    type.is_floating = type.is_floating || member.type->is_floating;
    type.needs_fp64 = type.needs_fp64 || member.type->needs_fp64;
  }
  return type;
}

template <class T>
const element_type& detail::single_lane_type() {
  return *std::ranges::find(element_types(), &format_element<T>, &element_type::format_lane);
}

template const element_type& detail::single_lane_type<int8_t>();
template const element_type& detail::single_lane_type<uint8_t>();
template const element_type& detail::single_lane_type<int16_t>();
template const element_type& detail::single_lane_type<uint16_t>();
template const element_type& detail::single_lane_type<int32_t>();
template const element_type& detail::single_lane_type<uint32_t>();
template const element_type& detail::single_lane_type<int64_t>();
template const element_type& detail::single_lane_type<uint64_t>();
template const element_type& detail::single_lane_type<half>();
template const element_type& detail::single_lane_type<float>();
template const element_type& detail::single_lane_type<double>();
template const element_type& detail::single_lane_type<complex64>();
template const element_type& detail::single_lane_type<complex128>();

}  // namespace clgauge

#pragma once

#include <array>
#include <boost/preprocessor/seq/for_each.hpp>
#include <boost/preprocessor/stringize.hpp>
#include <boost/preprocessor/variadic/to_seq.hpp>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace clgauge {

using std::int16_t;
using std::int32_t;
using std::int64_t;
using std::int8_t;
using std::uint16_t;
using std::uint32_t;
using std::uint64_t;
using std::uint8_t;
using complex64 = std::complex<float>;
using complex128 = std::complex<double>;

/// OpenCL C's `half`. It only stores a value; arithmetic on it is that of `float`.
struct half {
  half() = default;
  half(double value);  ///< Rounds to the nearest, and a tie to the even one.
  operator float() const;

  uint16_t bits;
};

/// OpenCL C's vector of `Lanes` scalars. One of 3 takes the room of 4.
template <class Scalar, std::size_t Lanes>
struct alignas(sizeof(Scalar) * (Lanes == 3 ? 4 : Lanes)) vec : std::array<Scalar, Lanes> {
  static_assert(Lanes == 2 || Lanes == 3 || Lanes == 4 || Lanes == 8 || Lanes == 16);
};

template <class T, class... Choices>
concept one_of = (std::is_same_v<T, Choices> || ...);

template <class T>
concept complex_element = one_of<T, complex64, complex128>;

template <class T>
concept scalar_element = one_of<T, int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t, int64_t,
                                uint64_t, half, float, double>;

struct element_type;

/// A run of scalars within a vector or a struct.
struct field {
  std::string name;  ///< Such as "position" or "corners[2].x"; empty for a vector's lanes.
  std::size_t offset;
  const element_type* scalar;
  std::size_t count = 1;
  bool is_vector = false;
};

/// What the harness needs to know of an element, so that its own code is compiled once. An element
/// consists of lanes, which are compared one by one; a scalar or a complex number is a single lane.
struct element_type {
  std::string name;         ///< As in a row's name.
  std::string opencl_name;  ///< A complex number is a vector of two.
  std::string numpy_name;   ///< Of a single lane only.
  std::size_t size;
  std::size_t alignment;
  bool is_floating;  ///< In any lane, as is the next.
  bool needs_fp64;
  std::vector<field> fields{};  ///< Of a vector or a struct. What they leave out is padding.

  // Of a single lane only.
  std::string (*format_lane)(const std::byte* value) = nullptr;
  std::complex<double> (*widen)(const std::byte* value) = nullptr;

  /// How far apart two values are. Two NaNs count as equal.
  double (*distance)(const std::byte* first, const std::byte* second) = nullptr;

  bool is_vector() const { return fields.size() == 1 && fields[0].name.empty(); }
  bool is_struct() const { return !fields.empty() && !is_vector(); }

  /// The type of the first lane.
  const element_type& scalar() const { return fields.empty() ? *this : *fields[0].scalar; }

  /// Calls `test(lane's type, offset)` on each lane, until it returns false.
  template <class Test>
  bool all_lanes(Test test) const {
    if (fields.empty()) return test(*this, std::size_t{0});
    for (const field& run : fields) {
      for (std::size_t lane = 0; lane < run.count; ++lane) {
        if (!test(*run.scalar, run.offset + lane * run.scalar->size)) return false;
      }
    }
    return true;
  }

  /// Such as "lane y" or "field weights[3]".
  std::string name_of_lane(std::size_t offset) const;
  std::string format(const std::byte* value) const;
};

/// The scalar and complex types.
const std::vector<element_type>& element_types();

/// The scalar or vector type that OpenCL C calls so, such as "uchar4"; else null.
const element_type* opencl_type_named(std::string_view name);

const element_type& vector_of(const element_type& scalar, std::size_t lanes);

struct struct_member {
  std::string name;
  std::size_t offset;
  const element_type* type;
  std::size_t array_length = 0;  ///< Zero if it is no array.
};

/// Makes a new type, which lasts as long as the program.
const element_type& struct_of(std::string name, std::size_t size, std::size_t alignment,
                              const std::vector<struct_member>& members);

// CLGAUGE_STRUCT adds an overload of this for a user's struct.
template <scalar_element Scalar, std::size_t Lanes>
const element_type& clgauge_type_of(const vec<Scalar, Lanes>* /*tag*/);

/// A vector, or a struct that CLGAUGE_STRUCT has described.
template <class T>
concept compound_element = requires(const T* tag) { clgauge_type_of(tag); };

template <class T>
concept element = scalar_element<T> || complex_element<T> || compound_element<T>;

namespace detail {
template <class T>
const element_type& single_lane_type();
}

template <element T>
const element_type& type_of() {
  if constexpr (compound_element<T>) {
    return clgauge_type_of(static_cast<const T*>(nullptr));
  } else {
    return detail::single_lane_type<T>();
  }
}

template <scalar_element Scalar, std::size_t Lanes>
const element_type& clgauge_type_of(const vec<Scalar, Lanes>* /*tag*/) {
  return vector_of(type_of<Scalar>(), Lanes);
}

namespace detail {
template <class Member>
struct_member member_at(const char* name, std::size_t offset) {
  using each = std::remove_extent_t<Member>;
  static_assert(scalar_element<each> || compound_element<each>,
                "a member must be a scalar, a vec, a described struct, or an array of one of them");
  return {name, offset, &type_of<each>(), std::extent_v<Member>};
}
}  // namespace detail

}  // namespace clgauge

// NOLINTBEGIN(bugprone-macro-parentheses): these arguments name types and members.

/// Makes the struct `type` an element. It stands in the struct's namespace, and lists all of its
/// members: one that was forgotten would pass for padding, so the binding refuses that.
#define CLGAUGE_STRUCT(type, ...)                                                              \
  inline const ::clgauge::element_type& clgauge_type_of(const type* /*tag*/) {                 \
    [[maybe_unused]] const auto lists_every_member = [](const type& clgauge_value) {           \
      [[maybe_unused]] const auto& [__VA_ARGS__] = clgauge_value;                              \
    };                                                                                         \
    static const ::clgauge::element_type* described = &::clgauge::struct_of(                   \
        #type, sizeof(type), alignof(type),                                                    \
        {BOOST_PP_SEQ_FOR_EACH(CLGAUGE_MEMBER, type, BOOST_PP_VARIADIC_TO_SEQ(__VA_ARGS__))}); \
    return *described;                                                                         \
  }                                                                                            \
  static_assert(std::is_trivially_copyable_v<type>)

#define CLGAUGE_MEMBER(unused, type, member)                                       \
  ::clgauge::detail::member_at<decltype(type::member)>(BOOST_PP_STRINGIZE(member), \
                                                                          offsetof(type, member)),

// NOLINTEND(bugprone-macro-parentheses)

#pragma once

// Code for C++'s scalar types, applied to an element_type that is known only at run time.

#include <cstring>
#include <span>
#include <vector>

#include "clgauge/data_source.hpp"

namespace clgauge {

/// The type's fields. A scalar has one, without a name.
inline std::vector<field> fields_of(const element_type& type) {
  std::vector<field> fields = type.fields;
  if (fields.empty()) fields.push_back({"", 0, &type});
  return fields;
}

/// Calls `use` with a value of the C++ type that `scalar` describes.
template <class Use>
void with_scalar_type(const element_type& scalar, Use use) {
  const auto try_each = [&](auto... values) {
    (void)((&scalar == &type_of<decltype(values)>() && (use(values), true)) || ...);
  };
  try_each(int8_t{}, uint8_t{}, int16_t{}, uint16_t{}, int32_t{}, uint32_t{}, int64_t{}, uint64_t{},
           half{}, float{}, double{});
}

/// Has `fill(span of scalars, data, field's name)` make the lanes of `elements`: those of a struct
/// field by field, each with a seed of its own, and all others at once.
template <class Fill>
void fill_lanes(const element_type& type, std::span<std::byte> elements, const data_source& data,
                Fill fill) {
  const auto fill_bytes = [&](const element_type& scalar, std::span<std::byte> bytes,
                              const data_source& source, const std::string& name) {
    with_scalar_type(scalar, [&]<class T>(T) {
      fill(std::span(reinterpret_cast<T*>(bytes.data()), bytes.size() / sizeof(T)), source, name);
    });
  };
  if (!type.is_struct()) return fill_bytes(type.scalar(), elements, data, "");
  const std::size_t count = elements.size() / type.size;
  for (const field& run : type.fields) {
    const std::size_t run_bytes = run.count * run.scalar->size;
    std::vector<std::byte> values(count * run_bytes);
    fill_bytes(*run.scalar, values, {data.pattern, scramble(data.seed + run.offset)}, run.name);
    for_each_piece(count, [&](std::size_t first, std::size_t last) {
      for (std::size_t index = first; index < last; ++index) {
        std::memcpy(&elements[index * type.size + run.offset], &values[index * run_bytes],
                    run_bytes);
      }
    });
  }
}

}  // namespace clgauge

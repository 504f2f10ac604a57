#include "engine/data/npy_header.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "model/json.hpp"
#include "support/text.hpp"

// NOLINTBEGIN(misc-no-recursion): structured types nest, up to `max_nesting`.

namespace clgauge {
namespace {

constexpr int max_nesting = 32;
constexpr std::size_t max_item_bytes = 1 << 20;

/// The header's Python literal as JSON, with lists for its tuples.
json as_json(std::string_view python) {
  std::string text;
  int depth = 0;
  for (std::size_t at = 0; at < python.size(); ++at) {
    const char letter = python[at];
    if (letter == '\'' || letter == '"') {
      const std::size_t end = std::min(python.find(letter, at + 1), python.size());
      text += json_text(std::string(python.substr(at + 1, end - at - 1)));
      at = end;
    } else if (letter == '(' || letter == '[' || letter == '{') {
      if (++depth > max_nesting) throw bad_array_file("its type nests too deeply");
      text += letter == '{' ? '{' : '[';
    } else if (letter == ')' || letter == ']' || letter == '}') {
      --depth;
      if (text.ends_with(',')) text.pop_back();
      text += letter == '}' ? '}' : ']';
    } else if (std::isspace(static_cast<unsigned char>(letter)) == 0) {
      text += lower_case(std::string(1, letter));  // For True and False.
    }
  }
  return json::parse(text);
}

std::vector<std::size_t> extents_in(const json& tuple) {
  if (!std::ranges::all_of(tuple, &json::is_number_unsigned))
    throw bad_array_file("its shape overflows");
  return tuple.get<std::vector<std::size_t>>();
}

void add_bytes(npy_header& item, std::size_t bytes) {
  if (bytes > max_item_bytes - item.item_bytes)
    throw bad_array_file("an item of it has more than 1 MiB");
  item.item_bytes += bytes;
}

/// An item of a type such as "<f4".
npy_header plain_item(const std::string& code) {
  const std::string kind = code.substr(std::min<std::size_t>(code.size(), 1));
  // A complex number is two reals, and a truth value is a byte.
  const std::string lane = kind == "c8" ? "f4" : kind == "c16" ? "f8" : kind == "b1" ? "u1" : kind;
  const auto scalar = std::ranges::find(element_types(), lane, &element_type::numpy_name);
  if (scalar == element_types().end()) throw bad_array_file("OpenCL has no type like its " + code);
  if (code[0] == '>' && scalar->size > 1) {
    throw bad_array_file("it is big-endian; save array.astype(array.dtype.newbyteorder('<'))");
  }
  const std::size_t count = kind.starts_with('c') ? 2 : 1;
  npy_header item;
  item.fields = {{"", 0, &*scalar, count, count > 1}};
  item.item_bytes = count * scalar->size;
  return item;
}

/// PyOpenCL's vector types are structured ones with the fields s0, s1 and so on, and a fourth
/// named padding0 after three. Makes such an item one run of lanes.
void join_vector_lanes(npy_header& item) {
  std::vector<field> lanes = item.fields;
  if (lanes.size() == 4 && lanes.back().name == "padding0") lanes.pop_back();
  if (!std::ranges::contains(std::array{2UL, 3UL, 4UL, 8UL, 16UL}, lanes.size())) return;
  for (std::size_t index = 0; index < lanes.size(); ++index) {
    const field& lane = lanes[index];
    if (lane.name != fmt::format("s{}", index) || lane.scalar != lanes[0].scalar ||
        lane.count != 1 || lane.offset != index * lane.scalar->size) {
      return;
    }
  }
  if (item.item_bytes != vector_of(*lanes[0].scalar, lanes.size()).size) return;
  item.fields = {{"", 0, lanes[0].scalar, lanes.size(), true}};
  item.has_padding = false;
}

npy_header item_of(const json& type);

/// `member` is [name, type] or [name, type, shape], and a name may be [title, name].
void add_member(const json& member, npy_header& item) {
  const std::string name = member.at(0).is_array() ? member[0].at(1) : member[0];
  const json& type = member.at(1);
  if (const std::string code = type.is_string() ? type.get<std::string>() : "";
      name.empty() && code.starts_with("|V")) {
    std::size_t bytes = 0;
    std::from_chars(code.data() + 2, code.data() + code.size(), bytes);
    item.has_padding = true;
    return add_bytes(item, bytes);
  }
  const npy_header inner = item_of(type);
  const std::size_t length = member.size() > 2 ? product_of(extents_in(member[2])) : 1;
  const std::size_t start = item.item_bytes;
  add_bytes(item, product_of({length, inner.item_bytes}));
  if (type.is_string()) {
    field run = inner.fields[0];
    return item.fields.push_back(
        {name, start, run.scalar, length * run.count, run.is_vector && length == 1});
  }
  item.has_padding = item.has_padding || inner.has_padding;
  item.has_inner_structs = item.has_inner_structs || !inner.fields[0].name.empty();
  for (std::size_t index = 0; index < length; ++index) {
    const std::string outer = member.size() > 2 ? fmt::format("{}[{}]", name, index) : name;
    for (field run : inner.fields) {
      run.name = run.name.empty() ? outer : outer + "." + run.name;
      run.offset += start + index * inner.item_bytes;
      item.fields.push_back(std::move(run));
    }
  }
}

npy_header item_of(const json& type) {
  if (type.is_string()) return plain_item(type);
  npy_header item;
  for (const json& member : type) add_member(member, item);
  if (item.item_bytes == 0 || item.fields.empty())
    throw bad_array_file("its type holds no numbers");
  join_vector_lanes(item);
  return item;
}

}  // namespace

std::size_t product_of(const std::vector<std::size_t>& extents) {
  std::size_t product = 1;
  for (const std::size_t extent : extents) {
    if (__builtin_mul_overflow(product, extent, &product))
      throw bad_array_file("its shape overflows");
  }
  return product;
}

npy_header parse_npy_header(const std::string& text) try {
  const json entries = as_json(text);
  npy_header header = item_of(entries.at("descr"));
  header.shape = extents_in(entries.at("shape"));
  header.items = product_of(header.shape);
  const auto long_extents = std::ranges::count_if(header.shape, [](auto each) { return each > 1; });
  if (entries.at("fortran_order").get<bool>() && long_extents > 1) {
    throw bad_array_file("it is in Fortran order; save numpy.ascontiguousarray(array)");
  }
  return header;
} catch (const json::exception&) {
  throw bad_array_file("its header is not one that NumPy writes");
}

}  // namespace clgauge

// NOLINTEND(misc-no-recursion)

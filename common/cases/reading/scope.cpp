#include "cases/reading/scope.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <regex>

#include "engine/data/struct_layout.hpp"
#include "support/text.hpp"

// NOLINTBEGIN(misc-no-recursion): definitions and structs nest, as deep as the file does.

namespace clgauge::cases {
namespace {

constexpr std::size_t max_struct_bytes = 1 << 20;

/// Gives each list or number in nested tables under the name that a `field` has: "corner.x".
void flatten(const entry& value, const std::string& name,
             std::map<std::string, const entry*>& leaves) {
  if (value.what != entry::kind::table) return void(leaves[name] = &value);
  for (const entry& member : value.items)
    flatten(member, (name.empty() ? "" : name + ".") + member.key, leaves);
}

}  // namespace

bool is_identifier(std::string_view text) {
  const auto is_allowed = [](unsigned char each) {
    return each < 128 && (std::isalnum(each) != 0 || each == '_');
  };
  return !text.empty() && std::ranges::all_of(text, is_allowed) && std::isdigit(text[0]) == 0;
}

void expect_identifier(const entry& declaration) {
  if (is_identifier(declaration.key)) return;
  declaration.refuse(
      fmt::format("'{}' cannot be a name; use letters, digits and _", declaration.key));
}

void scope::add_axis(const entry& declaration, bool is_integer) {
  if (has(declaration.key)) declaration.refuse(declaration.key + " is in both [shape] and [tune]");
  axes_[declaration.key] = is_integer;
}

void scope::add_definition(const std::string& name, std::vector<entry> factors) {
  definitions_[name] = std::move(factors);
}

expression scope::expression_of(const entry& value) const try {
  if (value.what == entry::kind::number) return expression(text_of(value.value));
  if (value.what != entry::kind::text) {
    value.refuse(fmt::format("`{}` must be a number, or an expression in quotes", value.key));
  }
  const expression written(value.text);
  for (const std::string& name : written.names()) {
    if (!has(name)) {
      auto known = std::views::keys(axes_) | std::ranges::to<std::vector>();
      known.append_range(std::views::keys(definitions_));
      value.refuse(
          fmt::format("unknown name {} in '{}'{}", name, value.text, suggestion(name, known)));
    }
    if (axes_.contains(name) && !axes_.at(name))
      value.refuse(name + " stands for text, not for a number");
    used_.insert(name);
    if (axes_.contains(name) || resolved_.contains(name)) continue;
    if (!being_resolved_.insert(name).second) value.refuse(name + " is defined by itself");
    if (being_resolved_.size() > 100) value.refuse("definitions may nest 100 deep");
    const std::vector<entry>& factors = definitions_.at(name);
    std::string product;
    for (const entry& factor : factors) {
      const std::string text = expression_of(factor).text();
      product += factors.size() == 1 ? text : (product.empty() ? "(" : " * (") + text + ")";
    }
    being_resolved_.erase(name);
    resolved_.emplace(name, expression(product));
  }
  return written.with(resolved_);
} catch (const expression_error& error) {
  value.refuse(error.what());
}

formula scope::formula_of(const entry& value) const {
  if (value.what == entry::kind::number || value.what == entry::kind::truth)
    return {value.value, value.origin};
  return {expression_of(value), value.origin};
}

std::vector<formula> scope::formulas_of(std::span<const entry> values) const {
  std::vector<formula> all;
  for (const entry& value : values) all.push_back(formula_of(value));
  return all;
}

literal scope::literal_of(const entry& value, const element_type* type) const {
  std::map<std::string, const entry*> leaves;
  flatten(value, "", leaves);
  if (leaves.empty()) value.refuse(fmt::format("`{}` is empty", value.key));
  std::vector<std::string> known;
  for (const field& run : type == nullptr ? std::vector<field>() : type->fields)
    known.push_back(run.name);
  literal read{{}, value.origin};
  for (const auto& [name, leaf] : leaves) {
    if (!name.empty() && std::ranges::count(known, name) == 0) {
      leaf->refuse(
          type == nullptr || !type->is_struct()
              ? "only a struct has fields, and this has no struct as its `type`"
              : fmt::format("{} has no field {}{}", type->name, name, suggestion(name, known)));
    }
    read.fields[name] = formulas_of(leaf->as_list());
  }
  return read;
}

void scope::add_struct(const entry& fields, bool is_packed) {
  expect_identifier(fields);
  if (structs_.contains(fields.key) || opencl_type_named(fields.key) != nullptr) {
    fields.refuse("there is a type named " + fields.key + " already");
  }
  const element_type& added = struct_from(fields, fields.key, is_packed);
  structs_[fields.key] = &added;
}

const element_type& scope::type_of(const entry& type) const {
  if (type.what == entry::kind::table) return struct_from(type, "struct", false);
  return type_named(type, std::string(trim(type.as_text())));
}

const element_type& scope::type_named(const entry& place, const std::string& name) const {
  if (structs_.contains(name)) return *structs_.at(name);
  constexpr std::string_view long_form = "unsigned ";
  const std::string short_name =
      name.starts_with(long_form) ? "u" + name.substr(long_form.size()) : name;
  if (const element_type* built_in = opencl_type_named(short_name)) return *built_in;
  std::vector<std::string> known;
  for (const element_type& type : element_types()) {
    // Such as NumPy's "float32", which is not OpenCL C's name for it.
    if (type.name == name)
      place.refuse(fmt::format("OpenCL C calls the type {} {}", name, type.opencl_name));
    known.push_back(type.opencl_name);
  }
  known.append_range(std::views::keys(structs_));
  place.refuse(fmt::format("unknown type '{}'{}", name, suggestion(name, known)));
}

const element_type& scope::struct_from(const entry& fields, const std::string& name,
                                       bool is_packed) const {
  if (fields.as_table().empty()) fields.refuse("a struct needs a field");
  struct_layout layout(is_packed);
  for (const entry& member : fields.items) {
    expect_identifier(member);
    static const std::regex array(R"( *([\w ]{1,100}?) *\[ *([1-9]\d{0,6}) *\] *)");
    std::smatch parts;
    if (member.text.size() < 200 && std::regex_match(member.text, parts, array)) {
      layout.add(member.key, type_named(member, parts.str(1)), std::stoul(parts.str(2)));
    } else {
      layout.add(member.key, type_of(member), 0);
    }
    if (layout.size() > max_struct_bytes) member.refuse("a struct may have 1 MiB");
  }
  return layout.type_named(name);
}

}  // namespace clgauge::cases

// NOLINTEND(misc-no-recursion)

#include <fmt/format.h>

#include "cases/reading/parts.hpp"
#include "engine/data/images.hpp"

namespace clgauge::cases {
namespace {

std::optional<array_file> open_file(const entry* name, const element_type* type,
                                    description& read) {
  if (name == nullptr) return std::nullopt;
  const std::filesystem::path path =
      read.files.emplace_back(read.path.parent_path() / name->as_text());
  try {
    return array_file(path, type);
  } catch (const usage_error& error) {
    name->refuse(error.what());
  }
}

template <class Entry>
cl_uint code_chosen_by(const entry* choice, const std::vector<Entry>& entries) {
  if (choice == nullptr) return 0;
  std::vector<std::string> names(entries.size());
  std::ranges::transform(entries, names.begin(), &Entry::name);
  return entries[choice->as_choice(names)].code;
}

/// Two extents make a 2-D image, unless `image_type` says otherwise.
cl_mem_object_type image_type_of(const entry& declaration) {
  const entry& image = declaration.at("image");
  const std::size_t extents = image.as_list().size();
  if (extents < 1 || extents > 3) image.refuse("`image` takes 1 to 3 extents");
  const cl_uint code = code_chosen_by(declaration.find("image_type"), image_types());
  const image_type_entry type =
      code == 0 ? image_types()[extents - 1] : type_of_image({.image_type = code});
  if (type.extents() == extents) return type.code;
  image.refuse(fmt::format("an {} has {} extent{}, and `image` has {}", type.name, type.extents(),
                           type.extents() == 1 ? "" : "s", extents));
}

image_layout image_format_of(const entry& declaration, const element_type& pixel) try {
  return with_format_for(
      pixel, {.channel_type = code_chosen_by(declaration.find("format"), channel_types()),
              .channel_order = code_chosen_by(declaration.find("channels"), channel_orders()),
              .image_type = image_type_of(declaration)});
} catch (const std::invalid_argument& error) {
  declaration.refuse(error.what());
}

/// The size, or an image's extents.
std::vector<entry> extents_of(const entry& declaration, const data_description& data) {
  if (const entry* image = declaration.find("image")) return {std::from_range, image->as_list()};
  const std::optional<array_file>& file = data.file ? data.file : data.expected;
  if (declaration.find("size") != nullptr || !file) return {declaration.at("size")};
  return {{.what = entry::kind::number,
           .origin = declaration.origin,
           .value = static_cast<std::int64_t>(file->size())}};
}

void refuse_contradictions(const entry& declaration, const data_description& data) {
  const auto has = [&](const char* key) { return declaration.find(key) != nullptr; };
  for (const auto& [first, second] :
       {std::pair("file", "fill"), {"file", "range"}, {"fill", "range"}, {"size", "image"}}) {
    if (has(first) && has(second))
      declaration.refuse(fmt::format("{} has both `{}` and `{}`", data.name, first, second));
  }
  for (const char* key : {"format", "channels", "image_type"}) {
    if (has(key) && !has("image"))
      declaration.refuse(fmt::format("`{}` belongs to an `image`", key));
  }
  for (const char* key :
       {"expected", "tolerance", "tolerance_elsewhere", "any_order", "same_order_as"}) {
    if (!has(key) || data.is_checked()) continue;
    declaration.refuse(
        fmt::format(R"({} has `{}`, so it needs role = "output" or "inout")", data.name, key));
  }
}

/// All that needs no expression, since those may use the size of any entry.
data_description declared_by(const entry& declaration, const scope& names, description& read) {
  expect_identifier(declaration);
  declaration.expect_keys({"type", "size", "image", "image_type", "format", "channels", "role",
                           "file", "fill", "range", "expected", "tolerance", "tolerance_elsewhere",
                           "any_order", "same_order_as", "svm"});
  if (names.has(declaration.key))
    declaration.refuse(declaration.key + " is a name in [shape] or [tune] already");
  data_description data{declaration.key, declaration.origin};
  if (const entry* role = declaration.find("role")) {
    data.role = static_cast<data_role>(role->as_choice({"input", "output", "inout", "scratch"}));
  }
  refuse_contradictions(declaration, data);
  if (const entry* type = declaration.find("type")) data.type = &names.type_of(*type);
  data.file = open_file(declaration.find("file"), data.type, read);
  if (data.file) data.type = &data.file->type();
  data.expected = open_file(declaration.find("expected"), data.type, read);
  data.type = data.expected ? &data.expected->type() : data.type;
  if (data.type == nullptr) declaration.refuse(data.name + " needs a `type`, or a .npy `file`");
  if (declaration.find("image") != nullptr) data.image = image_format_of(declaration, *data.type);
  data.is_in_svm = declaration.truth_or("svm", false);
  if (data.is_in_svm && data.image) declaration.refuse("an image cannot be in `svm`");
  data.is_in_any_order = declaration.truth_or("any_order", false);
  return data;
}

std::optional<tolerance_description> tolerance_from(const entry* bounds, const scope& names) {
  if (bounds == nullptr) return std::nullopt;
  if (bounds->what != entry::kind::table) {
    bounds->refuse(fmt::format("write {} = {{ absolute = A, relative = R }}", bounds->key));
  }
  bounds->expect_keys({"absolute", "relative"});
  const auto bound = [&](const char* key) {
    return bounds->find(key) == nullptr ? formula{number(), bounds->origin}
                                        : names.formula_of(bounds->at(key));
  };
  return tolerance_description{bound("absolute"), bound("relative")};
}

std::size_t order_giver_named(const entry& name, const entry& table, const description& read) {
  const auto giver = std::ranges::find(read.data, name.as_text(), &data_description::name);
  if (giver != read.data.end() && table.at(giver->name).truth_or("any_order", false) &&
      table.at(giver->name).find("same_order_as") == nullptr) {
    return static_cast<std::size_t>(giver - read.data.begin());
  }
  name.refuse(fmt::format(
      "`same_order_as` names another output that has any_order = true and no `same_order_as` of "
      "its own, and {} is none",
      name.text));
}

}  // namespace

std::vector<formula> data_description::formulas() const {
  std::vector<formula> all = extents;
  for (const auto& values : {fill, range}) {
    for (const auto& [field, lanes] : values.value_or(literal()).fields) all.append_range(lanes);
  }
  for (const auto& bounds : {tolerance, tolerance_elsewhere}) {
    if (bounds) all.insert(all.end(), {bounds->absolute, bounds->relative});
  }
  return all;
}

void read_data(const entry& table, scope& names, description& read) {
  for (const entry& declaration : table.as_table()) {
    const data_description& data = read.data.emplace_back(declared_by(declaration, names, read));
    names.add_definition(data.name + ".size", extents_of(declaration, data));
  }
  for (data_description& data : read.data) {
    const entry& declaration = table.at(data.name);
    data.extents = names.formulas_of(extents_of(declaration, data));
    if (const entry* fill = declaration.find("fill"))
      data.fill = names.literal_of(*fill, data.type);
    if (const entry* range = declaration.find("range"))
      data.range = names.literal_of(*range, data.type);
    data.tolerance = tolerance_from(declaration.find("tolerance"), names);
    data.tolerance_elsewhere = tolerance_from(declaration.find("tolerance_elsewhere"), names);
    if (const entry* giver = declaration.find("same_order_as")) {
      data.same_order_as = order_giver_named(*giver, table, read);
      data.is_in_any_order = true;
    }
    // Poison would replace the data that it is given, as a histogram is given zeros.
    if (data.role == data_role::output && data.has_given_data()) data.role = data_role::inout;
  }
  if (std::ranges::none_of(read.data, &data_description::is_checked)) {
    table.refuse(R"(nothing in [data] has role = "output" or "inout", so nothing can be checked)");
  }
}

}  // namespace clgauge::cases

#include <fmt/format.h>

#include <array>
#include <boost/algorithm/hex.hpp>

#include "cases/reading/parts.hpp"
#include "support/text.hpp"

namespace clgauge::cases {
namespace {

data_argument data_named(const entry& name, const description& read) {
  std::vector<std::string> known;
  for (const data_description& data : read.data) {
    if (data.name == trim(name.as_text())) return {known.size()};
    known.push_back(data.name);
  }
  for (const axis_definition& axis :
       name.key == "data" ? std::vector<axis_definition>() : read.shape) {
    known.push_back(axis.name);
  }
  name.refuse(fmt::format("unknown name {}{}", name.text, suggestion(name.text, known)));
}

data_argument part_of_data(const entry& argument, const scope& names, const description& read) {
  argument.expect_keys({"data", "cast", "offset", "size"});
  data_argument part = data_named(argument.at("data"), read);
  part.is_cast = argument.truth_or("cast", false);
  if (const entry* offset = argument.find("offset")) part.offset = names.formula_of(*offset);
  if (const entry* size = argument.find("size")) part.size = names.formula_of(*size);
  if ((part.offset || part.size) && read.data[part.index].image)
    argument.refuse("an image has no sub-buffers");
  if (part.size && read.data[part.index].is_in_svm)
    argument.refuse("an SVM pointer has an `offset`, but no `size`");
  return part;
}

sampler_argument sampler_from(const entry& settings) {
  settings.expect_keys({"normalized", "addressing", "filter"});
  constexpr std::array<cl_addressing_mode, 5> modes{CL_ADDRESS_CLAMP_TO_EDGE, CL_ADDRESS_CLAMP,
                                                    CL_ADDRESS_NONE, CL_ADDRESS_REPEAT,
                                                    CL_ADDRESS_MIRRORED_REPEAT};
  constexpr std::array<cl_filter_mode, 2> filters{CL_FILTER_NEAREST, CL_FILTER_LINEAR};
  const auto choice = [&](const char* key, const std::vector<std::string>& choices) {
    return settings.find(key) == nullptr ? 0 : settings.at(key).as_choice(choices);
  };
  return {settings.truth_or("normalized", false),
          modes.at(choice("addressing",
                          {"clamp_to_edge", "clamp", "none", "repeat", "mirrored_repeat"})),
          filters.at(choice("filter", {"nearest", "linear"}))};
}

bytes_argument bytes_from(const entry& digits) try {
  const std::string bytes = boost::algorithm::unhex(digits.as_text());
  if (bytes.empty()) digits.refuse("`bytes` is empty");
  const std::span view = std::as_bytes(std::span(bytes));
  return {view.begin(), view.end()};
} catch (const boost::algorithm::hex_decode_error&) {
  digits.refuse("`bytes` takes two hexadecimal digits for each byte");
}

decltype(argument_description::form) form_of(const entry& argument, const scope& names,
                                             const description& read) {
  const std::string word(trim(argument.text));
  if (is_identifier(word) && !names.has(word)) return data_named(argument, read);
  if (argument.what != entry::kind::table)
    return value_argument{names.literal_of(argument, nullptr)};
  if (argument.find("data") != nullptr) return part_of_data(argument, names, read);
  argument.expect_keys({"type", "value", "local", "sampler", "bytes", "null", "data"});
  if (argument.items.size() == 1) {
    const entry& only = argument.items[0];
    if (only.key == "local") return local_argument{names.formula_of(only)};
    if (only.key == "sampler") return sampler_from(only);
    if (only.key == "bytes") return bytes_from(only);
    if (only.key == "null" && only.as_truth()) return null_argument();
  }
  argument.expect_keys({"type", "value"});
  const element_type* type =
      argument.find("type") == nullptr ? nullptr : &names.type_of(argument.at("type"));
  return value_argument{names.literal_of(argument.at("value"), type), type};
}

}  // namespace

argument_description read_argument(const entry& argument, const scope& names,
                                   const description& read) {
  return {form_of(argument, names, read), argument.origin};
}

}  // namespace clgauge::cases

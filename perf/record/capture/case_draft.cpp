#include "record/capture/case_draft.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "support/files.hpp"
#include "support/text.hpp"

namespace clgauge::record {
namespace {

namespace fs = std::filesystem;

/// A string of JSON is one of TOML too.
std::string quoted_text(const std::string& text) { return json_text(text); }

/// OpenCL C allows more letters in a name than a case does.
std::string plain_name(std::string name) {
  std::ranges::replace_if(
      name, [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '.'; }, '_');
  return name;
}

std::string as_comment(const std::string& text) {
  constexpr std::size_t width = 98;
  std::string lines;
  std::size_t column = width;
  for (const std::string& word : split(trim(text), ' ')) {
    if (column + word.size() >= width) lines += "\n#", column = 1;
    lines += " " + word;
    column += word.size() + 1;
  }
  return text.empty() ? "" : lines.substr(1) + "\n";
}

std::string bound_text(const error_bound& bound) {
  if (bound.relative == 0) return fmt::format("{{ absolute = {:.3g} }}", bound.absolute);
  return fmt::format("{{ absolute = {:.3g}, relative = {:.3g} }}", bound.absolute, bound.relative);
}

std::string array_table(const case_draft::array& array) {
  const element_description& elements = array.elements;
  const output_check& check = array.check;
  std::string struct_table;
  if (!elements.struct_fields.empty()) struct_table = "\n[packed_struct." + elements.type + "]\n";
  for (std::size_t index = 0; index < elements.struct_fields.size(); ++index) {
    struct_table += fmt::format("field_{} = \"{}\"\n", index, elements.struct_fields[index]);
  }
  std::string table =
      fmt::format("{}\n[data.{}]\n{}type = \"{}\"\n{}file = \"{}/{}\"\n", struct_table, array.name,
                  as_comment(check.type.empty() ? elements.explanation : ""),
                  check.type.empty() ? elements.type : check.type, elements.image_keys,
                  case_draft::data_folder, array.memory->before);
  if (array.is_idle_output) table += "# Other launches change this, and this one does not.\n";
  if (!array.is_output()) return table;
  if (check.is_skipped) return table + "role = \"scratch\"\n";
  table += fmt::format("role = \"inout\"\nexpected = \"{}/{}\"\n", case_draft::data_folder,
                       array.memory->after);
  if (elements.bound_elsewhere && check.type.empty()) {
    table += "tolerance_elsewhere = " + bound_text(*elements.bound_elsewhere) + "\n";
  }
  if (check.bound || check.is_in_any_order) {
    table += "# The results may differ between runs on the recording's device.\n";
  }
  if (check.bound) table += "tolerance = " + bound_text(*check.bound) + "\n";
  return check.is_in_any_order ? table + "any_order = true\n" : table;
}

/// A number or a list of them, or nothing if TOML cannot hold the value.
std::optional<std::string> literal_text(const element_type& type, const saved_argument& given) {
  if (type.size != given.value.size()) return std::nullopt;
  std::vector<std::string> lanes;
  const bool is_writable = type.all_lanes([&](const element_type& lane, std::size_t offset) {
    const auto* value = reinterpret_cast<const std::byte*>(&given.value[offset]);
    std::string& text = lanes.emplace_back(lane.format_lane(value));
    if (lane.is_floating && text.find_first_of(".e") == std::string::npos) text += ".0";
    const double size = std::abs(lane.widen(value).real());
    return lane.is_floating ? std::isfinite(size) : size < 0x1p63;
  });
  if (!is_writable) return std::nullopt;
  return type.is_vector() ? fmt::format("[{}]", fmt::join(lanes, ", ")) : lanes.front();
}

std::string value_text(const saved_argument& given, const declared_parameter& declared) {
  const element_type* type = opencl_type_named(declared.resolved_name);
  const auto literal = type == nullptr ? std::nullopt : literal_text(*type, given);
  if (!literal) return fmt::format("{{ bytes = \"{:02x}\" }}", fmt::join(given.value, ""));
  if (declared.type_name == declared.resolved_name) return *literal;
  return fmt::format("{{ type = \"{}\", value = {} }}", declared.resolved_name, *literal);
}

std::string sampler_text(const std::vector<std::uint32_t>& settings) {
  constexpr std::array addressing{"none", "clamp_to_edge", "clamp", "repeat", "mirrored_repeat"};
  return fmt::format(R"({{ sampler = {{ normalized = {}, addressing = "{}", filter = "{}" }} }})",
                     settings.at(0) != 0, addressing.at(settings.at(1) - CL_ADDRESS_NONE),
                     settings.at(2) == CL_FILTER_LINEAR ? "linear" : "nearest");
}

}  // namespace

case_draft::case_draft(fs::path folder, const kernel_profile& kernel,
                       const snapshot_entry& snapshot)
    : folder_(std::move(folder)),
      name_(plain_name(kernel.name)),
      function_(kernel.function),
      snapshot_(snapshot),
      parameters_(snapshot.arguments.size()) {
  for (std::size_t axis = 0; axis < snapshot.size.dimensions; ++axis) {
    const std::uint32_t local = snapshot.size.local.at(axis);
    if (local == 0 || snapshot.size.global.at(axis) % local == 0) continue;
    throw std::runtime_error("its last work-group is smaller than the others, which no case's is");
  }
  // Two names may differ only in letters that were replaced, or that the file system ignores.
  while (fs::exists(folder_ / (name_ + ".toml"))) name_ += '_';
  for (const saved_memory& memory : snapshot.memories) {
    arrays.push_back({fmt::format("data_{}", arrays.size()), &memory});
  }
  write_sources();
}

case_draft::~case_draft() {
  if (is_kept_) return;
  std::error_code ignored;
  fs::remove(hidden_file(), ignored);
  fs::remove_all(folder_ / sources_folder / name_, ignored);
}

void case_draft::write_sources() {
  for (const compiled_unit& unit : snapshot_.units) {
    fs::path place = fs::path(sources_folder) / name_;
    if (!source_files_.empty()) place /= fmt::format("unit-{}", source_files_.size() + 1);
    fs::create_directories(folder_ / place);
    auto files = unit.headers;
    std::string main_file = "kernel.cl";
    while (!files.try_emplace(main_file, unit.source).second) main_file.insert(0, "_");
    for (const auto& [name, stored] : files) {
      fs::copy_file(folder_ / data_folder / stored, folder_ / place / name);
      all_text_ += read_text_file(folder_ / place / name, SIZE_MAX);
    }
    all_text_ += unit.options;
    source_files_.push_back(place / main_file);
  }
}

void case_draft::declare(std::vector<declared_parameter> parameters) {
  if (parameters.size() != parameters_.size()) {
    throw std::runtime_error("some of its arguments were set through an extension");
  }
  parameters_ = std::move(parameters);
  const bool uses_floats = std::ranges::any_of(std::array{"float", "double", "half", "imagef"},
                                               [&](const char* word) { return mentions(word); });
  for (array& each : arrays) {
    // Of several parameters that take one buffer, the widest type says most.
    const declared_parameter* taker = nullptr;
    for (std::size_t index = 0; index < parameters_.size(); ++index) {
      if (snapshot_.arguments[index].memory != &each - arrays.data()) continue;
      if (taker == nullptr || parameters_[index].type_size > taker->type_size) {
        taker = &parameters_[index];
      }
    }
    if (taker == nullptr) continue;
    const std::string name = plain_name(taker->name);
    if (!name.empty() && std::ranges::count(arrays, name, &array::name) == 0) each.name = name;
    each.elements = describe_elements(*each.memory, *taker, folder_ / data_folder, uses_floats);
    if (!each.elements.struct_fields.empty()) each.elements.type = each.name + "_element";
  }
}

std::string case_draft::program_keys() const {
  std::string keys = "source = " + quoted_text(source_files_.front()) + "\n";
  const auto add = [&](const char* key, const std::string& text) {
    if (!text.empty()) keys += fmt::format("{} = {}\n", key, quoted_text(text));
  };
  add("options", snapshot_.units.front().options);
  if (snapshot_.units.size() == 1) return keys;
  keys += "link = [\n";
  for (std::size_t index = 1; index < snapshot_.units.size(); ++index) {
    keys += fmt::format("  {{ source = {}, options = {} }},\n", quoted_text(source_files_[index]),
                        quoted_text(snapshot_.units[index].options));
  }
  keys += "]\n";
  add("link_options", snapshot_.link_options);
  return keys;
}

std::string case_draft::argument_text(const saved_argument& given,
                                      const declared_parameter& declared) const {
  if (declared.kind == parameter_kind::value) return value_text(given, declared);
  if (!given.sampler.empty()) return sampler_text(given.sampler);
  if (given.memory < 0) {
    if (declared.kind == parameter_kind::buffer &&
        std::ranges::count(given.value, 0) == std::ssize(given.value)) {
      return "{ null = true }";
    }
    if (given.value.empty()) return fmt::format("{{ local = {} }}", given.bytes);
    if (declared.kind == parameter_kind::unknown) return value_text(given, declared);
    throw std::runtime_error(fmt::format(
        "its argument {} had been released, or was made by an extension", declared.name));
  }
  const array& data = arrays.at(given.memory);
  std::string keys;
  if (given.memory_bytes != data.memory->bytes) {
    keys += fmt::format(", offset = {}, size = {}", given.memory_offset, given.memory_bytes);
  }
  // The cast also spares each run of the case the build that would resolve a typedef.
  const bool takes_anything = declared.type_name == "uchar" || declared.type_name == "char";
  if (declared.kind == parameter_kind::buffer && declared.type_name != data.elements.type &&
      !takes_anything) {
    keys += ", cast = true";
  }
  return keys.empty() ? quoted_text(data.name)
                      : fmt::format("{{ data = {}{} }}", quoted_text(data.name), keys);
}

std::string case_draft::run_table() const {
  std::string table =
      fmt::format("\n[run.recorded]\nkernel = {}\nargs = [\n", quoted_text(function_));
  for (std::size_t index = 0; index < parameters_.size(); ++index) {
    const declared_parameter& declared = parameters_[index];
    table += fmt::format("  {},{}{}\n", argument_text(snapshot_.arguments[index], declared),
                         declared.declaration.empty() ? "" : "  # ", declared.declaration);
  }
  table += "]\n";
  const auto add = [&](const char* key, const auto& extents) {
    const auto used = std::span(extents).first(snapshot_.size.dimensions);
    if (std::ranges::max(used) > 0) table += fmt::format("{} = [{}]\n", key, fmt::join(used, ", "));
  };
  add("global", snapshot_.size.global);
  add("local", snapshot_.size.local);
  add("offset", snapshot_.offset);
  return table;
}

fs::path case_draft::write() const {
  std::string text = fmt::format(
      "# One launch that perf_record saved. The expected outputs are what the program got, which\n"
      "# shows that a result is unchanged, but not that it is right.\n"
      "format = 1\nname = \"{}\"\n{}\n[reference]\nrecording = {{ device = {}, driver = {} }}\n",
      name_, program_keys(), quoted_text(snapshot_.target.device),
      quoted_text(snapshot_.target.driver));
  std::set<int> written;
  for (const saved_argument& argument : snapshot_.arguments) {
    if (argument.memory < 0 || !written.insert(argument.memory).second) continue;
    text += array_table(arrays.at(argument.memory));
  }
  output_file(hidden_file()).write(text + run_table());
  return hidden_file();
}

std::string case_draft::keep() {
  fs::rename(write(), folder_ / (name_ + ".toml"));
  is_kept_ = true;
  return name_ + ".toml";
}

}  // namespace clgauge::record

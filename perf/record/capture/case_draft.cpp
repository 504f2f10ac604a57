#include "record/capture/case_draft.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <ranges>
#include <set>

#include "record/capture/no_case.hpp"
#include "record/shared/whole_file.hpp"
#include "support/files.hpp"
#include "support/includes.hpp"
#include "support/text.hpp"

namespace clgauge::record {
namespace {

namespace fs = std::filesystem;

/// A string of JSON is one of TOML too.
std::string quoted_text(const std::string& text) { return json_text(text); }

/// OpenCL C allows more letters in a name than [data] does.
std::string data_name(std::string name) {
  std::ranges::replace_if(
      name, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
  return name;
}

std::vector<std::string> texts_of(const snapshot_entry& snapshot, const fs::path& store) {
  std::vector<std::string> texts;
  for (const compiled_unit& unit : snapshot.units) {
    for (const auto& [path, stored] : unit.files) texts.push_back(content_of(store / stored));
  }
  return texts;
}

std::string options_of(const snapshot_entry& snapshot) {
  std::string options;
  for (const compiled_unit& unit : snapshot.units) options += unit.options + " ";
  return options;
}

/// The store keeps its file until the folder is finished. A link takes no further room.
void link_or_copy(const fs::path& stored, const fs::path& target) {
  if (fs::exists(target)) return;
  std::error_code has_no_links;
  fs::create_hard_link(stored, target, has_no_links);
  if (has_no_links) output_file(target).write(content_of(stored));
}

/// A driver's message may hold bytes that a comment in TOML cannot.
std::string printable(std::string text) {
  std::ranges::replace_if(
      text, [](unsigned char letter) { return std::isprint(letter) == 0; }, '?');
  return text;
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

/// The keys that say how an output is compared.
std::string check_keys(const case_draft::array& output) {
  const output_check& check = output.check;
  std::string keys;
  if (output.elements.bound_elsewhere && check.type.empty()) {
    keys += "tolerance_elsewhere = " + bound_text(*output.elements.bound_elsewhere) + "\n";
  }
  if (check.bound || check.is_in_any_order) {
    keys += "# The results may differ between runs on the recording's device.\n";
  }
  if (check.bound) keys += "tolerance = " + bound_text(*check.bound) + "\n";
  if (check.is_in_any_order) keys += "any_order = true\n";
  if (!check.same_order_as.empty())
    keys += "same_order_as = " + quoted_text(check.same_order_as) + "\n";
  return keys;
}

std::string array_table(const case_draft::array& array, bool is_output,
                        const fs::path& data_folder) {
  const element_description& elements = array.elements;
  std::string table;
  if (!elements.struct_fields.empty()) table = "\n[packed_struct." + elements.type + "]\n";
  for (std::size_t index = 0; index < elements.struct_fields.size(); ++index) {
    table += fmt::format("field_{} = \"{}\"\n", index, elements.struct_fields[index]);
  }
  const std::size_t together = array.check.elements_each;
  table +=
      fmt::format("\n[data.{}]\n{}type = {}\n{}", array.name,
                  as_comment(array.check.type.empty() ? elements.explanation : ""),
                  together == 1 ? quoted_text(array.type())
                                : fmt::format(R"({{ values = "{}[{}]" }})", array.type(), together),
                  elements.image_keys);
  if (array.memory->is_svm) table += "svm = true\n";
  if (array.is_poisoned() && !array.initial.empty()) {
    table += "# As the program had it, but with poison in the part that the kernel only writes.\n";
  }
  if (!array.initial.empty()) table += "file = " + quoted_text(data_folder / array.initial) + "\n";
  if (!is_output) {
    return table +
           (array.is_idle_output ? "# Other launches change this, and this one does not.\n" : "");
  }
  if (array.check.is_skipped) return table + "role = \"scratch\"\n";
  return table + fmt::format("role = \"{}\"\nexpected = {}\n{}",
                             array.initial.empty() ? "output" : "inout",
                             quoted_text(data_folder / array.memory->after), check_keys(array));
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

case_draft::case_draft(case_shelf& shelf, std::string name, const kernel_profile& kernel,
                       const snapshot_entry& snapshot)
    : shelf_(shelf),
      name_(std::move(name)),
      sources_(shelf.sources_of(snapshot, name_)),
      function_(kernel.function),
      snapshot_(snapshot),
      parameters_(snapshot.arguments.size()),
      source_texts_(texts_of(snapshot, folder().store())),
      text_(function_, source_texts_, options_of(snapshot)) {
  for (const saved_memory& memory : snapshot.memories) {
    arrays.push_back({fmt::format("data_{}", arrays.size()), &memory});
  }
}

void case_draft::declare(kernel_signature signature) {
  if (signature.parameters.size() != parameters_.size()) {
    throw no_case("some of its arguments were set through an extension");
  }
  parameters_ = std::move(signature.parameters);
  if (signature.why_unread.empty()) built_ins_ = std::move(signature.built_ins);
  const auto mentions_floats = [](const std::string& text) {
    return std::ranges::any_of(std::array{"float", "double", "half", "imagef"},
                               [&](const char* word) { return text.contains(word); });
  };
  const bool uses_floats =
      std::ranges::any_of(source_texts_, mentions_floats) || mentions_floats(options_of(snapshot_));
  for (array& each : arrays) describe(each, uses_floats);
}

bool case_draft::reaches(std::initializer_list<std::string_view> parts) const {
  if (!built_ins_) return text_.mentions(parts);
  return std::ranges::any_of(
      std::views::cartesian_product(*built_ins_, parts),
      [](const auto& pair) { return std::get<0>(pair).contains(std::get<1>(pair)); });
}

void case_draft::describe(array& data, bool uses_floats) {
  const declared_parameter* taker = nullptr;
  bool is_read_only = false;
  kernel_text::accesses evident;
  for (std::size_t index = 0; index < parameters_.size(); ++index) {
    if (snapshot_.arguments[index].memory != &data - arrays.data()) continue;
    const declared_parameter& declared = parameters_[index];
    // Of several parameters that take one buffer, the widest type says most.
    if (taker == nullptr || declared.type_size > taker->type_size) taker = &declared;
    is_read_only |= declared.is_read_only;
    const kernel_text::accesses own =
        built_ins_ ? kernel_text::accesses{declared.reading.is_read, declared.reading.is_written}
                   : text_.accesses_through(declared.name);
    evident = {evident.has_load || own.has_load, evident.has_store || own.has_store};
  }
  if (taker == nullptr) return;
  const std::string name = data_name(taker->name);
  if (!name.empty() && !std::ranges::contains(arrays, name, &array::name)) data.name = name;
  // A launch can write to memory without changing it.
  const bool may_be_written =
      data.memory->is_changed() ||
      (!is_read_only && (data.is_idle_output || evident.has_store || data.memory->is_image()));
  data.elements =
      describe_elements(*data.memory, *taker, folder().store(), uses_floats, may_be_written);
  if (!data.elements.struct_fields.empty()) data.elements.type = data.name + "_element";
  // Poison in integers that are read, such as indices, could make the kernel stray or never end.
  data.may_be_only_written = may_be_written && (data.elements.is_floating || !evident.has_load);
}

std::string case_draft::program_keys() const {
  const auto keys_of_unit = [&](std::size_t index, const char* separator) {
    const compiled_unit& unit = snapshot_.units.at(index);
    const fs::path place = place_of_unit(sources_, index);
    std::string options = unit.options;
    for (const std::string& folder : unit.include_folders) {
      options += include_option(folder == "." ? place : place / folder);
    }
    std::string source = "source = " + quoted_text(place / unit.source);
    if (options.empty()) return source;
    return source + separator + "options = " + quoted_text(std::string(trim(options)));
  };
  std::string keys = keys_of_unit(0, "\n") + "\n";
  if (snapshot_.units.size() == 1) return keys;
  keys += "link = [\n";
  for (std::size_t index = 1; index < snapshot_.units.size(); ++index) {
    keys += "  { " + keys_of_unit(index, ", ") + " },\n";
  }
  keys += "]\n";
  if (snapshot_.link_options.empty()) return keys;
  return keys + "link_options = " + quoted_text(snapshot_.link_options) + "\n";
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
    throw no_case(fmt::format("its argument {} had been released, or was made by an extension",
                              declared.name));
  }
  const array& data = arrays.at(given.memory);
  std::string keys;
  if (given.is_svm) {
    if (given.memory_offset > 0) keys += fmt::format(", offset = {}", given.memory_offset);
  } else if (given.memory_bytes != data.memory->bytes) {
    keys += fmt::format(", offset = {}, size = {}", given.memory_offset, given.memory_bytes);
  }
  // The cast also spares each run of the case the build that would resolve a typedef.
  const bool takes_anything = declared.type_name == "uchar" || declared.type_name == "char";
  const bool is_as_declared = declared.type_name == data.type() && data.check.elements_each == 1;
  if (declared.kind == parameter_kind::buffer && !is_as_declared && !takes_anything) {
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
  for (const auto [items, group] : std::views::zip(snapshot_.size.global, snapshot_.size.local)) {
    if (group > 0 && items % group != 0) return table + "round_up = false\n";
  }
  return table;
}

std::string case_draft::case_text(const fs::path& data_folder) const {
  std::string text =
      "# One launch that perf_record saved. The expected outputs are what the program got, which\n"
      "# shows that a result is unchanged, but not that it is right.\n";
  if (!unconfirmed.empty())
    text += "#\n" + as_comment("Unconfirmed, since " + printable(unconfirmed));
  text += fmt::format(
      "format = 1\nname = \"{}\"\n{}\n[reference]\nrecording = {{ device = {}, driver = {}{} }}\n",
      name_, program_keys(), quoted_text(snapshot_.target.name),
      quoted_text(snapshot_.target.driver),
      source_hash.empty() ? "" : ", source_hash = " + quoted_text(source_hash));
  if (share > 0) text += fmt::format("share = {:.4g}  # Of the program's kernel time.\n", share);
  if (!fault.empty()) text += "fault = " + quoted_text(fault) + "\n";
  std::set<int> written;
  for (const saved_argument& argument : snapshot_.arguments) {
    if (argument.memory < 0 || !written.insert(argument.memory).second) continue;
    const array& data = arrays.at(argument.memory);
    // A case needs an output even to be read, before poison has shown any.
    text += array_table(data, data.is_output() || !has_output(), data_folder);
  }
  return text + run_table();
}

fs::path case_draft::write() const {
  output_file(path()).write(case_text(folder().store().filename()));
  return path();
}

bool case_draft::depends_on_drivers_work_groups() const {
  return snapshot_.size.local[0] == 0 &&
         reaches({"get_local_", "get_group_id", "get_num_groups", "sub_group"});
}

std::string case_draft::loose_math() const {
  std::vector<std::string> uses;
  if (reaches({"native_"})) uses.emplace_back("native_* functions");
  for (const char* option : {"-cl-fast-relaxed-math", "-cl-unsafe-math-optimizations"}) {
    if (options_of(snapshot_).contains(option)) uses.emplace_back(option);
  }
  return fmt::format("{}", fmt::join(uses, " and "));
}

void case_draft::keep() const {
  const fs::path data_folder = shelf_.names().data;
  const std::string text = case_text(data_folder);
  const fs::path& top = folder().path();
  fs::create_directories(top / data_folder);
  for (const array& each : arrays) {
    for (const std::string& stored : {each.initial, each.memory->after}) {
      if (!stored.empty()) link_or_copy(folder().store() / stored, top / data_folder / stored);
    }
  }
  shelf_.keep_sources(sources_);
  output_file(top / file_name()).write(text);
}

}  // namespace clgauge::record

#include "cases/new_case.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <boost/compute/exception/program_build_failure.hpp>
#include <ranges>
#include <regex>
#include <set>

#include "cases/description.hpp"
#include "engine/data/images.hpp"
#include "engine/kernels/kernel_parameters.hpp"
#include "engine/kernels/kernel_reading.hpp"
#include "engine/kernels/source_units.hpp"
#include "engine/rows/suite_options.hpp"
#include "model/json.hpp"
#include "support/text.hpp"

namespace clgauge::cases {
namespace {

using lines_by_name = std::vector<std::pair<std::string, std::string>>;

bool has_line(const lines_by_name& lines, const std::string& name) {
  return std::ranges::count(lines, name, &lines_by_name::value_type::first) > 0;
}

/// Kernels of one file share the arguments that they name alike.
void add_once(lines_by_name& lines, const std::string& name, const std::string& value) {
  if (!has_line(lines, name)) lines.emplace_back(name, value);
}

std::string table(const std::string& name, const lines_by_name& lines) {
  std::string text = lines.empty() ? "" : fmt::format("\n[{}]\n", name);
  for (const auto& [key, value] : lines) text += fmt::format("{} = {}\n", key, value);
  return text;
}

bool is_ascii(const std::string& name) {
  return std::ranges::all_of(name, [](unsigned char letter) { return letter < 128; });
}

/// TOML takes other letters than ASCII's only in quotes.
std::string as_key(const std::string& name) { return is_ascii(name) ? name : json_text(name); }

bool is_named_like(const std::string& name, const char* pattern) {
  return std::regex_search(lower_case(name), std::regex(pattern));
}

/// The lines of a [struct] table. None unless that would lay the fields out as the compiler does.
lines_by_name lines_of_fields(const source::array& array) {
  lines_by_name lines;
  std::size_t end = 0;
  std::size_t alignment = 1;
  const auto aligned = [&](std::size_t size) { return (end + size - 1) / size * size; };
  for (const source::field& field : array.fields) {
    const element_type* type = opencl_type_named(field.type);
    if (type == nullptr || !is_ascii(field.name) || field.offset != aligned(type->size)) return {};
    end = field.offset + field.count * type->size;
    alignment = std::max(alignment, type->size);
    lines.emplace_back(field.name, field.count == 1
                                       ? fmt::format(R"("{}")", field.type)
                                       : fmt::format(R"("{}[{}]")", field.type, field.count));
  }
  return aligned(alignment) == array.element_bytes ? lines : lines_by_name();
}

class case_writer {
 public:
  case_writer(const std::filesystem::path& source, const std::string& options, device& device)
      : device_(device), options_(options) {
    include_search search{source.parent_path(),
                          {{source.filename(), read_source(source)}},
                          split_include_options(options),
                          read_if_present};
    search.options.folders.emplace_back(".");
    add_unit(std::move(search), program_);
    program_.file_name = source.filename();
  }

  std::string write() {
    const compute::program built = build();
    std::vector<std::string> kernels =
        split(built.get_info<std::string>(CL_PROGRAM_KERNEL_NAMES), ';');
    std::erase(kernels, "");
    if (kernels.empty()) throw usage_error(program_.file_name + " has no kernel");
    const std::string gaps = read_with_clang();
    const auto plain = std::ranges::find_if(kernels, [&](const std::string& name) {
      return kernels.size() > 1 && is_named_like(name, "(^|_)ref(erence)?($|_)|plain|naive|simple");
    });
    std::string launches = plain != kernels.end()
                               ? ""
                               : "\n# A case needs a reference: a plain kernel, a command, or an "
                                 "`expected` file for each output.\n"
                                 "# [reference]\n# command = [\"python3\", \"reference.py\"]\n";
    for (const std::string& name : kernels) {
      const bool is_reference = plain != kernels.end() && name == *plain;
      launches += table(is_reference ? "reference" : "run." + as_key(name),
                        launch_of(name, built.create_kernel(name)));
    }
    // JSON and TOML quote text alike.
    return fmt::format(
        "# The sizes, roles and values are guesses. Save this beside the source, and correct "
        "them.\n"
        "{}format = 1\nsource = {}\n{}{}{}{}{}{}{}",
        gaps, json_text(program_.file_name),
        options_.empty() ? "" : "options = " + json_text(options_) + "\n",
        table("defines", defines_), table("shape", shape_), table("tune", tune_), structs_,
        table("data", data_), launches);
  }

 private:
  /// Defines each macro that the compiler misses, as a type or as a value to tune.
  compute::program build() {
    for (;;) {
      try {
        return device_.program(program_);
      } catch (const compute::program_build_failure& failure) {
        const std::string log = failure.build_log();
        std::smatch missing;
        const bool is_type = std::regex_search(
            log, missing, std::regex("unknown type name '([A-Z][A-Z0-9_]*|real)'"));
        const bool is_found =
            is_type || std::regex_search(log, missing,
                                         std::regex("undeclared identifier '([A-Z][A-Z0-9_]*)'"));
        if (!is_found || has_line(tune_, missing.str(1)) || has_line(defines_, missing.str(1)))
          throw;
        (is_type ? defines_ : tune_)
            .emplace_back(missing.str(1), is_type ? "\"float\"" : "[8, 16]");
        program_.units[0].options +=
            fmt::format(" -D{}={}", missing.str(1), is_type ? "float" : "8");
      }
    }
  }

  /// Without Clang, the case has only what the driver tells.
  std::string read_with_clang() try {
    for (source::kernel_reading& each : read_kernels(device_, program_, "")) {
      readings_[each.name] = std::move(each);
    }
    return "";
  } catch (const source::unreadable& error) {
    return fmt::format("# Outputs, dimensions and structs could not be read: {}\n", error.what());
  }

  /// The names of the sizes in each dimension: the kernel's own, where it seems to have them.
  std::vector<std::string> extents_of(const std::vector<kernel_parameter>& parameters,
                                      std::size_t dimensions) {
    std::vector<std::pair<std::string, const char*>> guesses{
        {"width", "width|cols|columns|^(w|nx|n)$"},
        {"height", "height|rows|^(h|ny|m)$"},
        {"depth", "depth|^(d|nz)$"}};
    if (dimensions == 1) guesses = {{"n", "^n$|size|count|len|^num"}};
    std::vector<std::string> extents;
    for (const auto& [usual, pattern] : std::span(guesses).first(dimensions)) {
      const auto found =
          std::ranges::find_if(parameters, [&, like = pattern](const kernel_parameter& each) {
            return each.kind == parameter_kind::value && is_named_like(each.name, like) &&
                   !is_suite_flag(each.name);
          });
      extents.push_back(found == parameters.end() ? usual : found->name);
      add_once(shape_, extents.back(),
               dimensions == 1   ? "1048576"
               : dimensions == 2 ? "1024"
                                 : "128");
    }
    return extents;
  }

  std::string type_for(const kernel_parameter& parameter) {
    const resolved_type type = resolve_type(device_, program_, parameter.type_name);
    if (type.type != nullptr) return type.type->opencl_name;
    if (type.size == 0) return "uchar";
    std::string name = split(parameter.type_name, ' ').back();
    if (struct_names_.insert(name).second) {
      lines_by_name& fields = fields_[parameter.type_name];
      if (fields.empty()) {
        fields = {{"bytes", fmt::format(R"("uchar[{}]"  # list its fields, such as x = "float")",
                                        type.size)}};
      }
      structs_ += table("struct." + name, fields);
    }
    return name;
  }

  std::string argument_for(const kernel_parameter& parameter,
                           const std::vector<std::string>& extents) {
    std::string quoted = '"' + parameter.name + '"';
    const char* role = parameter.is_read_only ? "" : R"(, role = "output")";
    if (const auto* image = image_type_with(&image_type_entry::kind, parameter.kind)) {
      std::vector<std::string> sizes = extents;
      if (sizes.size() != image->extents()) sizes.assign(image->extents(), "64");
      const bool is_usual = image == &image_types()[sizes.size() - 1];
      add_once(
          data_, parameter.name,
          fmt::format(R"({{ type = "float4", image = ["{}"]{}{} }})", fmt::join(sizes, "\", \""),
                      is_usual ? "" : ", image_type = " + json_text(image->name), role));
      return quoted;
    }
    switch (parameter.kind) {
      case parameter_kind::buffer:
        add_once(data_, parameter.name,
                 fmt::format(R"({{ type = "{}", size = "{}"{} }})", type_for(parameter),
                             fmt::join(extents, " * "), role));
        return quoted;
      case parameter_kind::local_memory:
        return "{ local = 4096 }";
      case parameter_kind::sampler:
        return R"({ sampler = { addressing = "clamp_to_edge" } })";
      default:
        break;
    }
    const std::string type_name = type_for(parameter);
    const element_type* type = opencl_type_named(type_name);
    if (type == nullptr) return fmt::format(R"({{ type = "{}", value = 0 }})", type_name);
    if (type->is_floating) return "1.0";
    if (type->is_vector() || is_suite_flag(parameter.name)) return "1";
    const bool is_pitch = is_named_like(parameter.name, "pitch|stride|^ld");
    add_once(shape_, parameter.name,
             is_pitch                                  ? '"' + extents[0] + '"'
             : is_named_like(parameter.name, "offset") ? "0"
                                                       : "1");
    return quoted;
  }

  lines_by_name launch_of(const std::string& name, const compute::kernel& kernel) {
    std::vector<kernel_parameter> parameters;
    for (std::size_t index = 0; index < kernel.arity(); ++index) {
      if (parameters.emplace_back(parameter_of(kernel, index)).name.empty()) {
        throw usage_error(
            "this driver does not tell a kernel's arguments; choose another with --device");
      }
    }
    source::kernel_reading& reading = readings_[name];
    // Many kernels leave out `const`.
    for (const auto& [each, array] : std::views::zip(parameters, reading.arrays)) {
      if (each.kind == parameter_kind::buffer) each.is_read_only = !array.is_written;
      fields_.try_emplace(each.type_name, lines_of_fields(array));
    }
    // A case's own names are ASCII, as its expressions are.
    for (std::size_t index = 0; index < parameters.size(); ++index) {
      if (!is_ascii(parameters[index].name))
        parameters[index].name = fmt::format("argument_{}", index + 1);
    }
    const std::vector<std::string> extents = extents_of(parameters, reading.dimensions);
    std::vector<std::string> arguments(parameters.size());
    std::ranges::transform(parameters, arguments.begin(),
                           [&](const auto& each) { return argument_for(each, extents); });
    lines_by_name lines{{"kernel", '"' + name + '"'},
                        {"args", fmt::format("[{}]", fmt::join(arguments, ", "))},
                        {"global", fmt::format(R"(["{}"])", fmt::join(extents, "\", \""))}};
    const auto required = kernel.get_work_group_info<std::array<std::size_t, 3>>(
        device_.info(), CL_KERNEL_COMPILE_WORK_GROUP_SIZE);
    if (required[0] > 0)
      lines.emplace_back(
          "local", fmt::format("[{}]", fmt::join(std::span(required).first(extents.size()), ", ")));
    return lines;
  }

  device& device_;
  std::string options_;
  program_source program_;
  lines_by_name defines_;
  lines_by_name shape_;
  lines_by_name tune_;
  lines_by_name data_;
  std::set<std::string> struct_names_;
  std::string structs_;
  std::map<std::string, source::kernel_reading> readings_;
  std::map<std::string, lines_by_name> fields_;  ///< By the name of a type.
};

}  // namespace

std::string new_case(const std::filesystem::path& source, const std::string& options,
                     device& device) {
  return case_writer(source, options, device).write();
}

}  // namespace clgauge::cases

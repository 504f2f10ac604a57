#include "engine/kernels/kernel_parameters.hpp"

#include <fmt/format.h>

#include <array>
#include <boost/compute/buffer.hpp>
#include <map>

#include "clgauge/opencl_errors.hpp"
#include "engine/data/images.hpp"
#include "support/text.hpp"

namespace clgauge {
namespace {

/// The scalar and vector types. A probe answers with an index into these, from 1.
std::vector<const element_type*> probed_types() {
  std::vector<const element_type*> types;
  for (const element_type& scalar : element_types()) {
    if (opencl_type_named(scalar.opencl_name) != &scalar) continue;
    types.push_back(&scalar);
    for (const std::size_t lanes : {2, 3, 4, 8, 16}) types.push_back(&vector_of(scalar, lanes));
  }
  return types;
}

/// A kernel that tells the size of each of the types `names`, and which of `probed_types` it is.
std::string probe_kernel(const std::vector<std::string>& names) {
  std::string text;
  for (const char* extension : {"cl_khr_fp16", "cl_khr_fp64"}) {
    text += fmt::format("\n#ifdef {0}\n#pragma OPENCL EXTENSION {0} : enable\n#endif", extension);
  }
  text += "\n__kernel void clgauge_type_probe(__global uint* clgauge_facts) {\n";
  for (const std::string& name : names) {
    text += fmt::format("*clgauge_facts++ = sizeof({});\n*clgauge_facts++ = 0\n", name);
    std::size_t number = 0;
    for (const element_type* type : probed_types()) {
      const bool needs_fp16 = type->is_vector() && &type->scalar() == &type_of<half>();
      text += fmt::format("#if {}\n+ {} * __builtin_types_compatible_p({}, {})\n#endif\n",
                          type->needs_fp64 ? "defined cl_khr_fp64"
                          : needs_fp16     ? "defined cl_khr_fp16"
                                           : "1",
                          ++number, name, type->opencl_name);
    }
    text += ";\n";
  }
  return text + "}\n";
}

std::vector<resolved_type> ask_compiler(device& device, program_source program,
                                        const std::vector<std::string>& names) try {
  program.units[0].text += probe_kernel(names);
  program.units[0].options += " -w";
  compute::kernel probe = device.program(program).create_kernel("clgauge_type_probe");
  std::vector<std::array<cl_uint, 2>> facts(names.size());
  const compute::buffer answer(device.context(), facts.size() * sizeof facts[0]);
  probe.set_arg(0, answer);
  device.queue().enqueue_1d_range_kernel(probe, 0, 1, 1);
  device.queue().enqueue_read_buffer(answer, 0, answer.size(), facts.data());
  const std::vector<const element_type*> types = probed_types();
  std::vector<resolved_type> resolved;
  resolved.reserve(facts.size());
  for (const auto& [size, number] : facts) {
    resolved.push_back({number > 0 && number <= types.size() ? types[number - 1] : nullptr, size});
  }
  return resolved;
} catch (const compute::opencl_error&) {
  return {};  // A type is incomplete, or the compiler lacks the built-in function.
}

struct resolved_types {
  explicit resolved_types(device& /*device*/) {}
  std::map<std::pair<std::vector<program_source::unit>, std::string>, resolved_type> known;
};

}  // namespace

std::string kernel_parameter::declaration() const {
  if (kind == parameter_kind::buffer) return fmt::format("global {}* {}", type_name, name);
  if (kind == parameter_kind::local_memory) return fmt::format("local {}* {}", type_name, name);
  return type_name + " " + name;
}

kernel_parameter parameter_of(const compute::kernel& kernel, std::size_t index) try {
  const auto space = kernel.get_arg_info<cl_uint>(index, CL_KERNEL_ARG_ADDRESS_QUALIFIER);
  const auto qualifiers = kernel.get_arg_info<cl_bitfield>(index, CL_KERNEL_ARG_TYPE_QUALIFIER);
  std::string type = kernel.get_arg_info<std::string>(index, CL_KERNEL_ARG_TYPE_NAME);
  kernel_parameter parameter{.name = kernel.get_arg_info<std::string>(index, CL_KERNEL_ARG_NAME)};
  const bool is_pointer = type.ends_with('*');
  if (is_pointer) type.pop_back();
  parameter.type_name = trim(type);
  if (space == CL_KERNEL_ARG_ADDRESS_LOCAL) {
    parameter.kind = parameter_kind::local_memory;
  } else if (is_pointer) {
    parameter.kind = parameter_kind::buffer;
    parameter.is_read_only =
        space == CL_KERNEL_ARG_ADDRESS_CONSTANT || (qualifiers & CL_KERNEL_ARG_TYPE_CONST) != 0;
  } else if (const auto* image =
                 image_type_with(&image_type_entry::name, split(type, ' ').back())) {
    parameter.kind = image->kind;
    parameter.is_read_only = kernel.get_arg_info<cl_uint>(index, CL_KERNEL_ARG_ACCESS_QUALIFIER) ==
                             CL_KERNEL_ARG_ACCESS_READ_ONLY;
  } else if (space == CL_KERNEL_ARG_ADDRESS_PRIVATE && !type.starts_with("image")) {
    parameter.kind = type == "sampler_t" ? parameter_kind::sampler : parameter_kind::value;
  }
  return parameter;
} catch (const compute::opencl_error&) {
  return {};
}

const char* describe(parameter_kind kind) {
  using enum parameter_kind;
  if (const auto* image = image_type_with(&image_type_entry::kind, kind))
    return image->description.c_str();
  return kind == buffer         ? "a buffer"
         : kind == local_memory ? "local memory"
         : kind == sampler      ? "a sampler"
         : kind == value        ? "a value"
                                : "something";
}

void resolve_types_together(device& device, const program_source& program,
                            std::vector<std::string> names) {
  auto& known = device.shared<resolved_types>().known;
  std::erase_if(names, [&](const std::string& name) {
    return name.empty() || name == "void" || opencl_type_named(name) != nullptr ||
           known.contains({program.units, name});
  });
  if (names.empty()) return;
  const std::vector<resolved_type> found = ask_compiler(device, program, names);
  for (std::size_t index = 0; index < found.size(); ++index) {
    known[{program.units, names[index]}] = found[index];
  }
}

resolved_type resolve_type(device& device, const program_source& program, const std::string& name) {
  if (const element_type* type = opencl_type_named(name)) return {type, type->size};
  resolve_types_together(device, program, {name});
  return device.shared<resolved_types>().known[{program.units, name}];
}

}  // namespace clgauge

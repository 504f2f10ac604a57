#include "cases/launch.hpp"

#include <fmt/format.h>

#include "cases/work_groups.hpp"
#include "clgauge/kernel.hpp"
#include "clgauge/opencl_errors.hpp"
#include "engine/data/svm.hpp"
#include "engine/kernels/kernel_parameters.hpp"
#include "model/result.hpp"

namespace clgauge::cases {
namespace {

std::vector<std::size_t> counts_of(const std::vector<formula>& sizes,
                                   const parameter_values& parameters, std::int64_t least = 0) {
  std::vector<std::size_t> counts(sizes.size());
  std::ranges::transform(sizes, counts.begin(),
                         [&](const formula& size) { return size.count(parameters, least); });
  return counts;
}

/// Whether a pointer to `declared` reads the lanes that `given` has. The kernel and its reference
/// would misread other data alike, and so agree.
bool points_to(const resolved_type& declared, const element_type& given) {
  if (declared.size == 0 || (declared.type != nullptr && declared.size == 1)) return true;
  if (declared.type == nullptr) return !given.is_struct() || given.size == declared.size;
  const bool is_padded = given.is_vector() && given.fields[0].count == 3;
  return !given.is_struct() && declared.type->scalar().size == given.scalar().size &&
         declared.type->is_floating == given.is_floating &&
         (!is_padded || declared.size == given.size);
}

compute::buffer sub_buffer(const compute::buffer& whole, std::size_t offset, std::size_t size) try {
  // The array is itself a sub-buffer, between its guard zones, and OpenCL does not nest those.
  cl_mem parent = whole.get_info<cl_mem>(CL_MEM_ASSOCIATED_MEMOBJECT);
  return (parent == nullptr ? compute::buffer(whole) : compute::buffer(parent))
      .create_subbuffer(CL_MEM_READ_WRITE, whole.get_info<std::size_t>(CL_MEM_OFFSET) + offset,
                        size);
} catch (const compute::opencl_error& error) {
  if (error.error_code() != CL_MISALIGNED_SUB_BUFFER_OFFSET) throw;
  throw model::row_error(model::status::left_out,
                         fmt::format("this device cannot start a sub-buffer at byte {}", offset));
}

/// OpenCL 2 requires them, and OpenCL 3 has a query.
bool has_non_uniform_work_groups(const device& device) {
  constexpr cl_device_info query = 0x1065;
  cl_bool has_them = device.info().version().starts_with("OpenCL 2.") ? CL_TRUE : CL_FALSE;
  clGetDeviceInfo(device.info().id(), query, sizeof has_them, &has_them, nullptr);
  return has_them != CL_FALSE;
}

/// Sets one argument of a kernel.
struct argument_setter {
  kernel& target;
  std::size_t index;
  clgauge::device& device;
  const program_source& program;
  const parameter_values& parameters;
  const std::deque<case_array>& arrays;
  const kernel_parameter declared = parameter_of(target.get(), index);

  void operator()(const data_argument& argument) const {
    const case_array& array = arrays[argument.index];
    const element_type& type = *array.data().type;
    if (declared.kind == parameter_kind::buffer && !array.data().image && !argument.is_cast) {
      const resolved_type pointee = resolve_type(device, program, declared.type_name);
      if (!points_to(pointee, type)) {
        target.refuse(
            index,
            fmt::format(
                R"({0}, whose elements are {1} ({2} bytes, against {3}); if that is meant, write {{ data = "{0}", cast = true }})",
                array.data().name, type.opencl_name, type.size, pointee.size));
      }
    }
    const bool is_svm = array.data().is_in_svm;
    if (!argument.offset && !argument.size && !is_svm) return target.set(index, array);
    const auto [offset, size] = part_of(argument, array, parameters);
    if (is_svm) return target.set_svm_pointer(index, array.svm_elements(), offset);
    target.set(index, sub_buffer(array.buffer(), offset, size));
  }

  void operator()(const value_argument& argument) const {
    const element_type* type = argument.type;
    if (type == nullptr && declared.kind == parameter_kind::unknown) {
      throw std::invalid_argument(
          R"(the driver does not tell this argument's type; write { type = "int", value = ... })");
    }
    if (type == nullptr && declared.kind == parameter_kind::value)
      type = resolve_type(device, program, declared.type_name).type;
    if (type == nullptr) target.refuse(index, "a number");
    target.set_value(index, argument.value.as(*type, parameters), kernel::number_kind_of(*type));
  }

  void operator()(const local_argument& argument) const {
    target.set(index, compute::local_buffer<std::byte>(argument.bytes.count(parameters, 1)));
  }

  void operator()(const sampler_argument& argument) const {
    target.set(index, compute::image_sampler(device.context(), argument.is_normalized,
                                             argument.addressing, argument.filter));
  }

  void operator()(null_argument /*none*/) const { target.set(index, nullptr); }

  void operator()(const bytes_argument& bytes) const {
    target.set_value(index, bytes, kernel::number_kind::other);
  }
};

/// Adds the file and line to the message of a mistake in the case.
template <class Step>
auto at_origin(const std::string& origin, Step step) try {
  return step();
} catch (const std::invalid_argument& error) {
  throw std::invalid_argument(fmt::format("{}: {}", origin, error.what()));
}

kernel prepare_launch(const launch_description& launch, const program_source& program,
                      const parameter_values& parameters, const std::deque<case_array>& arrays,
                      device& device) {
  kernel prepared = at_origin(launch.origin, [&] {
    kernel built(device, program, launch.kernel);
    built.expect_arguments(launch.arguments.size());
    return built;
  });
  for (std::size_t index = 0; index < launch.arguments.size(); ++index) {
    at_origin(launch.arguments[index].origin, [&] {
      std::visit(argument_setter{prepared, index, device, program, parameters, arrays},
                 launch.arguments[index].form);
    });
  }
  if (!launch.offset.empty()) prepared.offset_by(counts_of(launch.offset, parameters));
  const extents global = counts_of(launch.global, parameters);
  const extents local = counts_of(launch.local, parameters, 1);
  return launch.rounds_up ? prepared.over(global, local) : prepared.over_exactly(global, local);
}

}  // namespace

byte_range part_of(const data_argument& argument, const case_array& array,
                   const parameter_values& parameters) {
  const std::size_t bytes = array.size() * array.data().type->size;
  const std::size_t offset = argument.offset ? argument.offset->count(parameters) : 0;
  const std::size_t size =
      argument.size ? argument.size->count(parameters, 1) : bytes - std::min(offset, bytes);
  if ((size > 0 || array.data().is_in_svm) && offset + size <= bytes) return {offset, size};
  if (array.data().is_in_svm) {
    throw std::invalid_argument(fmt::format("{} has {} bytes, and its pointer is at byte {}",
                                            array.data().name, bytes, offset));
  }
  throw std::invalid_argument(fmt::format("{} has {} bytes, and its sub-buffer goes from {} to {}",
                                          array.data().name, bytes, offset, offset + size));
}

program_source program_for(const description& described, const launch_description& launch,
                           const parameter_values& parameters) {
  program_source program = launch.program;
  // A recording is another program's code, whose warnings can run to hundreds of lines.
  program.shows_warnings = !described.recording;
  for (const axis_definition& axis : described.tune) {
    if (std::ranges::count(launch.defines, axis.name, &define::name) > 0) continue;
    program.tuning_options += fmt::format(" -D{}={}", axis.name, parameters.at(axis.name));
  }
  // As text where possible, since drivers disagree on how an option quotes a space.
  std::string definitions;
  for (const define& each : launch.defines) {
    const auto* value = std::get_if<formula>(&each.value);
    std::string text =
        value == nullptr ? std::get<std::string>(each.value) : text_of(value->value(parameters));
    if (value != nullptr && described.depends_on_tuning(*value)) {
      program.tuning_options += fmt::format(" -D{}={}", each.name, text);
    } else {
      definitions += fmt::format("#define {} {}\n", each.name, text);
    }
  }
  for (program_source::unit& unit : program.units) unit.text.insert(0, definitions);
  return program;
}

std::vector<kernel> prepare_kernels(const description& described,
                                    const std::vector<launch_description>& launches,
                                    const parameter_values& parameters,
                                    const std::deque<case_array>& arrays, device& device) {
  std::vector<kernel> kernels;
  kernels.reserve(launches.size());
  for (const launch_description& launch : launches) {
    kernels.push_back(prepare_launch(launch, program_for(described, launch, parameters), parameters,
                                     arrays, device));
    apply_work_group_axes(described, launch, parameters, device, kernels.back());
  }
  return kernels;
}

call prepare_launches(const description& described, const std::vector<launch_description>& launches,
                      const parameter_values& parameters, const std::deque<case_array>& arrays,
                      device& device) {
  return [kernels = prepare_kernels(described, launches, parameters, arrays, device)] {
    for (const kernel& each : kernels) each();
  };
}

std::string why_device_cannot_launch(const description& described, const run_description& run,
                                     const device& device) {
  if (!std::ranges::all_of(run.launches, &launch_description::rounds_up) &&
      !has_non_uniform_work_groups(device)) {
    return "the device cannot make the last work-group smaller than the others";
  }
  const bool needs_svm = std::ranges::any_of(described.data, &data_description::is_in_svm);
  return needs_svm && !has_svm(device) ? "the device has no shared virtual memory" : "";
}

void check_launches(const std::vector<launch_description>& launches,
                    const parameter_values& parameters) {
  for (const launch_description& launch : launches) {
    counts_of(launch.global, parameters);
    counts_of(launch.local, parameters, 1);
    counts_of(launch.offset, parameters);
    for (const define& each : launch.defines) {
      if (const auto* value = std::get_if<formula>(&each.value)) value->value(parameters);
    }
    for (const argument_description& argument : launch.arguments) {
      if (const auto* local = std::get_if<local_argument>(&argument.form))
        local->bytes.count(parameters, 1);
      const auto* given = std::get_if<value_argument>(&argument.form);
      if (given == nullptr) continue;
      if (given->type != nullptr) given->value.as(*given->type, parameters);
      for (const auto& [name, values] : given->value.fields) {
        for (const formula& value : values) value.value(parameters);
      }
    }
  }
}

}  // namespace clgauge::cases

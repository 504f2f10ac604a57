#include "record/capture/signature.hpp"

#include <ranges>

#include "engine/kernels/kernel_parameters.hpp"
#include "engine/kernels/kernel_reading.hpp"
#include "worker/serve.hpp"

namespace clgauge::record {

CLGAUGE_DEFINE_JSON(declared_parameter, kind, name, declaration, is_read_only, type_name,
                    resolved_name, type_size, reading)
CLGAUGE_DEFINE_JSON(kernel_signature, parameters, why_unread, built_ins, has_branches)

namespace {

bool has_elements(const kernel_parameter& parameter) {
  return parameter.kind == parameter_kind::buffer || parameter.kind == parameter_kind::value;
}

declared_parameter as_declared(const kernel_parameter& parameter, const program_source& program,
                               device& device) {
  if (parameter.kind == parameter_kind::unknown) return {};
  const resolved_type resolved = has_elements(parameter)
                                     ? resolve_type(device, program, parameter.type_name)
                                     : resolved_type();
  return {parameter.kind,
          parameter.name,
          parameter.declaration(),
          parameter.is_read_only,
          parameter.type_name,
          resolved.type == nullptr ? "" : resolved.type->opencl_name,
          resolved.size};
}

void add_reading(const source::kernel_reading& reading, kernel_signature& signature) {
  for (const auto& [parameter, array] : std::views::zip(signature.parameters, reading.arrays)) {
    parameter.reading = array;
  }
  signature.built_ins = reading.built_ins;
  signature.has_branches = !reading.stretches.empty();
  signature.why_unread.clear();
}

}  // namespace

kernel_signature signature_of(const cases::launch_description& launch, device& device) {
  // As the replays build it, so that they need not build it again.
  program_source program = launch.program;
  program.shows_warnings = false;
  const compute::kernel kernel = device.program(program).create_kernel(launch.kernel);
  std::vector<kernel_parameter> found;
  std::vector<std::string> type_names;
  for (std::size_t index = 0; index < kernel.arity(); ++index) {
    const kernel_parameter& parameter = found.emplace_back(parameter_of(kernel, index));
    if (has_elements(parameter)) type_names.push_back(parameter.type_name);
  }
  worker::report_progress();
  resolve_types_together(device, program, type_names);
  kernel_signature signature;
  for (const kernel_parameter& parameter : found) {
    worker::report_progress();
    signature.parameters.push_back(as_declared(parameter, program, device));
  }
  try {
    add_reading(read_kernels(device, program, launch.kernel).at(0), signature);
  } catch (const source::unreadable& error) {
    // Recording needs no Clang. The draft then goes by the kernel's text and data.
    signature.why_unread = error.what();
  }
  return signature;
}

}  // namespace clgauge::record

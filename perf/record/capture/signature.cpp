#include "record/capture/signature.hpp"

#include <ranges>

#include "cases/description.hpp"
#include "clgauge/opencl_errors.hpp"
#include "engine/device/device_choice.hpp"
#include "engine/kernels/kernel_parameters.hpp"
#include "engine/kernels/kernel_reading.hpp"
#include "support/errors.hpp"
#include "worker/serve.hpp"

namespace clgauge::record {

CLGAUGE_DEFINE_JSON(declared_parameter, kind, name, declaration, is_read_only, type_name,
                    resolved_name, type_size, reading)
CLGAUGE_DEFINE_JSON(kernel_signature, parameters, was_read, built_ins)

namespace {

bool has_elements(const kernel_parameter& parameter) {
  return parameter.kind == parameter_kind::buffer || parameter.kind == parameter_kind::value;
}

/// The number that --list_devices gives the recorded device. Its name and its board must be the
/// same. The rest may differ, since the program may have limited the driver's threads, say.
std::string number_of(const device_identity& recorded) {
  std::multimap<std::pair<bool, bool>, std::string> by_difference;
  for (int number = 0;; ++number) {
    device_identity other;
    try {
      other = identity_of(choose_device(std::to_string(number)).id(), clGetDeviceInfo);
    } catch (const usage_error&) {
      break;  // There are no more devices.
    }
    if (other.label() != recorded.label()) continue;
    by_difference.emplace(
        std::pair(other.driver != recorded.driver, other.compute_units != recorded.compute_units),
        std::to_string(number));
  }
  if (!by_difference.empty()) return by_difference.begin()->second;
  throw usage_error("perf_record finds no device " + recorded.label());
}

class signature_service : public worker::service {
 public:
  explicit signature_service(const device_identity& recorded)
      : choice_(number_of(recorded)), device_(choose_device(choice_)) {}

  worker::hello hello() override { return {.context = {{"device_choice", choice_}}}; }

  json answer(const json& request) override try {
    // As bytes, since a path need not be valid UTF-8.
    const auto path = request.at("case").get<std::vector<char>>();
    const cases::description read = cases::read_case({path.begin(), path.end()}, {});
    const cases::launch_description& launch = read.runs.at(0).launches.at(0);
    const compute::kernel kernel = device_.program(launch.program).create_kernel(launch.kernel);
    std::vector<kernel_parameter> found;
    std::vector<std::string> type_names;
    for (std::size_t index = 0; index < kernel.arity(); ++index) {
      const kernel_parameter& parameter = found.emplace_back(parameter_of(kernel, index));
      if (has_elements(parameter)) type_names.push_back(parameter.type_name);
    }
    worker::report_progress();
    resolve_types_together(device_, launch.program, type_names);
    kernel_signature signature;
    for (const kernel_parameter& parameter : found) {
      worker::report_progress();
      signature.parameters.push_back(declared(parameter, launch.program));
    }
    add_reading(launch, signature);
    return signature;
  } catch (const std::exception& error) {
    throw model::row_error(model::status::device_error, clgauge::describe(error));
  }

 private:
  void add_reading(const cases::launch_description& launch, kernel_signature& signature) try {
    const source::kernel_reading reading =
        read_kernels(device_, launch.program, launch.kernel).at(0);
    for (const auto& [parameter, array] : std::views::zip(signature.parameters, reading.arrays)) {
      parameter.reading = array;
    }
    signature.built_ins = reading.built_ins;
    signature.was_read = true;
  } catch (const source::unreadable&) {  // NOLINT(bugprone-empty-catch)
    // Recording needs no Clang. The draft then goes by the kernel's text and data.
  }

  declared_parameter declared(const kernel_parameter& parameter, const program_source& program) {
    if (parameter.kind == parameter_kind::unknown) return {};
    const resolved_type resolved = has_elements(parameter)
                                       ? resolve_type(device_, program, parameter.type_name)
                                       : resolved_type();
    return {parameter.kind,
            parameter.name,
            parameter.declaration(),
            parameter.is_read_only,
            parameter.type_name,
            resolved.type == nullptr ? "" : resolved.type->opencl_name,
            resolved.size};
  }

  std::string choice_;
  device device_;
};

}  // namespace

int serve_signatures(const device_identity& recorded) {
  return worker::serve([&] { return std::make_unique<signature_service>(recorded); });
}

std::string device_choice_of(const worker::supervisor& worker) {
  return worker.hello().context.at("device_choice");
}

kernel_signature signature_of(worker::supervisor& worker, const std::filesystem::path& case_file) {
  const std::string& path = case_file.native();
  return worker.ask({{"do", "signature"}, {"case", std::vector(path.begin(), path.end())}});
}

}  // namespace clgauge::record

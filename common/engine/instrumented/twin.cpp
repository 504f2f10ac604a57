#include "engine/instrumented/twin.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/compute/exception/program_build_failure.hpp>
#include <functional>
#include <ranges>

#include "clgauge/opencl_errors.hpp"
#include "engine/data/svm.hpp"
#include "engine/kernels/kernel_reading.hpp"
#include "library_basics.cl.hpp"
#include "support/text.hpp"

namespace clgauge {
namespace {

struct known_twins {
  explicit known_twins(device& /*device*/) {}
  using key =
      std::tuple<std::vector<program_source::unit>, std::string, std::string, std::uintptr_t>;
  std::map<key, std::expected<twin, std::string>> by_source_and_options;
};

/// The added code takes registers, and a work-group can only have so many.
std::string register_limit(const device& device, const kernel_launch& launch) {
  constexpr std::size_t registers_of_a_group = 65536;
  const std::size_t items = std::ranges::fold_left(launch.local, 1UZ, std::multiplies());
  if (items <= 256 || !device.info().supports_extension("cl_nv_compiler_options")) return "";
  return fmt::format(" -cl-nv-maxrregcount={}", registers_of_a_group / std::bit_ceil(items));
}

std::expected<twin, std::string> build_twin(device& device, const kernel_launch& launch,
                                            run_time_library library) try {
  const program_source& program = launch.program;
  source::kernel_reading reading = read_kernels(device, program, launch.name).at(0);
  const std::string options =
      source::options_after_preprocessing(program.units[0].options + program.tuning_options);
  const program_source instrumented{.units = {{fmt::format("{}{}{}", library_basics_cl.text,
                                                           library(reading), reading.instrumented),
                                               options + register_limit(device, launch)}},
                                    .shows_warnings = false};
  reading.instrumented.clear();
  return twin{std::move(reading), device.program(instrumented).create_kernel(launch.name)};
} catch (const compute::program_build_failure& failure) {
  return std::unexpected("the driver refuses its instrumented form: " +
                         first_error(failure.build_log()));
} catch (const std::runtime_error& error) {
  return std::unexpected(error.what());
}

}  // namespace

std::expected<twin*, std::string> twin_for(device& device, const kernel_launch& launch,
                                           run_time_library library) {
  constexpr std::size_t most_kept = 64;
  auto& known = device.shared<known_twins>().by_source_and_options;
  const known_twins::key key{launch.program.units, launch.name,
                             launch.program.tuning_options + register_limit(device, launch),
                             reinterpret_cast<std::uintptr_t>(library)};
  auto found = known.find(key);
  if (found == known.end()) {
    if (known.size() == most_kept) known.clear();
    found = known.emplace(key, build_twin(device, launch, library)).first;
  }
  if (!found->second) return std::unexpected(found->second.error());
  if (found->second->reading.parameters != launch.arguments.size() ||
      std::ranges::contains(launch.arguments, 0, &kernel::argument::size)) {
    return std::unexpected("not all of its arguments were set through clgauge::kernel");
  }
  return &*found->second;
}

std::expected<void, std::string> twin::enqueue(const kernel_launch& launch,
                                               const compute::buffer& state) {
  kernel.set_arg(0, state);
  for (const auto& [index, argument] : std::views::enumerate(launch.arguments)) {
    kernel.set_arg(index + 1, argument.size,
                   argument.value.empty() ? nullptr : argument.value.data());
    if (argument.svm_array.data() == nullptr) continue;
    set_svm_argument(kernel, index + 1, argument.svm_array.data() + argument.svm_offset);
  }
  const cl_int status = clEnqueueNDRangeKernel(
      launch.queue, kernel, static_cast<cl_uint>(launch.global.size()),
      launch.offset.empty() ? nullptr : launch.offset.data(), launch.global.data(),
      launch.local.empty() ? nullptr : launch.local.data(), 0, nullptr, nullptr);
  if (status == CL_SUCCESS) return {};
  return std::unexpected("the driver refuses to launch its instrumented form: " +
                         opencl_error_name(status));
}

}  // namespace clgauge

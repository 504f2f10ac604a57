#include "engine/sanitizer/session.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/compute/exception/program_build_failure.hpp>
#include <functional>
#include <ranges>

#include "clgauge/opencl_errors.hpp"
#include "engine/kernels/kernel_reading.hpp"
#include "engine/sanitizer/findings_in_log.hpp"
#include "support/text.hpp"

namespace clgauge::sanitizer {
namespace {

struct twin {
  source::kernel_reading reading{};
  compute::kernel kernel{};
  std::string why_none{};
};

struct known_twins {
  explicit known_twins(device& /*device*/) {}
  using key = std::tuple<std::vector<program_source::unit>, std::string, std::string>;
  std::map<key, twin> by_source_and_options;
};

/// The checks take registers, and a work-group can only have so many.
std::string register_limit(const device& device, const kernel_launch& launch) {
  constexpr std::size_t registers_of_a_group = 65536;
  const std::size_t items = std::ranges::fold_left(launch.local, 1UZ, std::multiplies());
  if (items <= 256 || !device.info().supports_extension("cl_nv_compiler_options")) return "";
  return fmt::format(" -cl-nv-maxrregcount={}", registers_of_a_group / std::bit_ceil(items));
}

twin build_twin(device& device, const kernel_launch& launch) try {
  const program_source& program = launch.program;
  twin made{read_kernels(device, program, launch.name).at(0)};
  const std::string options =
      source::options_after_preprocessing(program.units[0].options + program.tuning_options);
  const program_source instrumented{
      .units = {{library_for(made.reading) + std::exchange(made.reading.instrumented, ""),
                 options + register_limit(device, launch)}},
      .shows_warnings = false};
  made.kernel = device.program(instrumented).create_kernel(launch.name);
  return made;
} catch (const compute::program_build_failure& failure) {
  return {.why_none =
              "the driver refuses its instrumented form: " + first_error(failure.build_log())};
} catch (const std::runtime_error& error) {
  return {.why_none = error.what()};
}

twin& twin_for(device& device, const kernel_launch& launch) {
  constexpr std::size_t most_kept = 64;
  auto& known = device.shared<known_twins>().by_source_and_options;
  const known_twins::key key{launch.program.units, launch.name,
                             launch.program.tuning_options + register_limit(device, launch)};
  if (const auto found = known.find(key); found != known.end()) return found->second;
  if (known.size() == most_kept) known.clear();
  return known[key] = build_twin(device, launch);
}

cl_int enqueue(compute::kernel& kernel, const kernel_launch& launch, const launch_state& state) {
  kernel.set_arg(0, state.buffer());
  for (const auto& [index, argument] : std::views::enumerate(launch.arguments)) {
    kernel.set_arg(index + 1, argument.size,
                   argument.value.empty() ? nullptr : argument.value.data());
  }
  return clEnqueueNDRangeKernel(
      launch.queue, kernel, static_cast<cl_uint>(launch.global.size()),
      launch.offset.empty() ? nullptr : launch.offset.data(), launch.global.data(),
      launch.local.empty() ? nullptr : launch.local.data(), 0, nullptr, nullptr);
}

}  // namespace

session::session(const clgauge::row& row, sanitizer::scope scope) : row_(row), scope_(scope) {
  current_ = this;
}

session::~session() { current_ = nullptr; }

bool session::launch(const kernel_launch& launch) {
  if (!launch.is_users && scope_ != scope::all_kernels) return false;
  // A reference kernel may run on another device.
  if (launch.queue.get_context() != row_.device->context()) return false;
  const auto give_up = [&](const std::string& cause) {
    report_.add({.not_sanitized = {fmt::format("kernel {}, since {}", launch.name, cause)}});
    return false;
  };
  twin& instrumented = twin_for(*row_.device, launch);
  if (!instrumented.why_none.empty()) return give_up(instrumented.why_none);
  if (instrumented.reading.parameters != launch.arguments.size() ||
      std::ranges::contains(launch.arguments, 0, &kernel::argument::size)) {
    return give_up("not all of its arguments were set through clgauge::kernel");
  }
  launch_state state(*row_.device, instrumented.reading, launch);
  if (const cl_int status = enqueue(instrumented.kernel, launch, state); status != CL_SUCCESS) {
    return give_up("the driver refuses to launch its instrumented form: " +
                   opencl_error_name(status));
  }
  state.download();
  report_.add({.launches = 1, .limits = state.limits()});
  report_.add(findings_in_log(state, instrumented.reading, launch, row_.operation->allowances));
  return true;
}

}  // namespace clgauge::sanitizer

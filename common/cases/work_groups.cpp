#include "cases/work_groups.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "clgauge/opencl_errors.hpp"
#include "support/row_pattern.hpp"

namespace clgauge::cases {
namespace {

constexpr std::array work_group_axes{"local_x", "local_y", "local_z"};
constexpr std::int64_t most_work_items = 1024;

/// Only divisors of `global` keep the work-items what they were, and the kernel may check no
/// bounds.
axis_definition divisor_axis(const char* name, std::int64_t global, std::int64_t recorded) {
  std::vector<std::int64_t> sizes{recorded};
  for (std::int64_t size = 1; size <= std::min(global, most_work_items); ++size) {
    if (global % size == 0 && size != recorded) sizes.push_back(size);
  }
  axis_definition axis =
      integer_axis(name, sizes, "A recorded work-group size; 0 for the driver's", 0);
  axis.hides_default = axis.runs_first_allowed = axis.is_work_group_size = true;
  return axis;
}

bool is_fixed_recording(const description& described) {
  return described.recording && described.shape.empty() && described.tune.empty();
}

// NVIDIA's driver reports one byte for a kernel that has none.
bool reports_local_memory(const compute::kernel& kernel, const device& device) {
  return kernel.get_work_group_info<cl_ulong>(device.info(), CL_KERNEL_LOCAL_MEM_SIZE) > 1;
}

/// PoCL 6.0 reports no local memory for the arrays that a kernel declares.
struct local_array_probe {
  explicit local_array_probe(device& device) {
    const auto program = compute::program::build_with_source(
        "kernel void probe(global int* y) { local volatile int own[8]; own[*y] = 1; *y = own[0]; }",
        device.context());
    is_reported = reports_local_memory(program.create_kernel("probe"), device);
  }
  bool is_reported;
};

bool may_have_local_memory(const launch_description& launch, const kernel& prepared,
                           device& device) {
  if (reports_local_memory(prepared.get(), device)) return true;
  static const row_pattern qualifier("(^|[^A-Za-z0-9_])(__)?local[^A-Za-z0-9_]");
  const auto may_declare_it = [](const program_source::unit& unit) {
    return unit.copies != nullptr || qualifier.matches(unit.text);
  };
  return std::ranges::any_of(launch.program.units, may_declare_it) &&
         !device.shared<local_array_probe>().is_reported;
}

}  // namespace

void add_work_group_axes(const description& described, const run_description& run,
                         implementation_options& options) {
  if (!is_fixed_recording(described) || run.launches.size() != 1) return;
  const launch_description& launch = run.launches.front();
  std::vector<axis_definition> axes;
  std::vector<std::string> where;
  std::int64_t recorded_items = 1;
  for (std::size_t at = 0; at < launch.global.size(); ++at) {
    const auto global = static_cast<std::int64_t>(launch.global[at].count({}));
    const auto own =
        static_cast<std::int64_t>(launch.local.empty() ? 0 : launch.local[at].count({}, 1));
    if (own > 0 && global % own != 0) return;  // Other sizes would round it up differently.
    const char* name = work_group_axes.at(at);
    axes.push_back(divisor_axis(name, global, own));
    where.push_back(fmt::format("{0} == 0 || {1} % {0} == 0", name, global));
    if (at > 0) where.push_back(fmt::format("({} == 0) == (local_x == 0)", name));
    recorded_items *= own;
  }
  where.push_back(fmt::format("{} <= {}",
                              fmt::join(std::span(work_group_axes).first(axes.size()), " * "),
                              std::max(most_work_items, recorded_items)));
  options.axes = std::move(axes);
  options.where.insert(options.where.end(), where.begin(), where.end());
}

void apply_work_group_axes(const description& described, const launch_description& launch,
                           const parameter_values& parameters, device& device, kernel& prepared) {
  if (!is_fixed_recording(described) || !parameters.contains(work_group_axes.front())) return;
  std::vector<std::size_t> global;
  std::vector<std::size_t> local;
  for (std::size_t at = 0; at < launch.global.size(); ++at) {
    global.push_back(launch.global[at].count({}));
    const std::size_t size = std::stoul(parameters.at(work_group_axes.at(at)));
    if (!launch.local.empty() && (size == 0 || size > launch.local[at].count({})) &&
        may_have_local_memory(launch, prepared, device)) {
      throw does_not_fit("the kernel's local memory may be sized for the recorded work-group");
    }
    if (size > 0) local.push_back(size);
  }
  prepared.over(global, local);
}

}  // namespace clgauge::cases

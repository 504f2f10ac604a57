#include "cases/work_groups.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <ranges>
#include <set>

#include "clgauge/opencl_errors.hpp"
#include "support/quantities.hpp"
#include "support/row_pattern.hpp"

namespace clgauge::cases {
namespace {

constexpr std::array work_group_axes{"local_x", "local_y", "local_z"};
constexpr std::array global_size_axes{"global_x", "global_y", "global_z"};
constexpr std::int64_t most_work_items = 1024;

axis_definition recorded_size_axis(const char* name, const std::vector<std::int64_t>& sizes,
                                   const char* help, std::int64_t least) {
  axis_definition axis = integer_axis(name, sizes, help, least, max_count);
  axis.hides_default = axis.runs_first_allowed = axis.may_change_result = true;
  return axis;
}

/// Only divisors of `global` keep the work-items what they were, and the kernel may check no
/// bounds. Where they need not divide it, powers of two are tried as well.
axis_definition local_size_axis(const char* name, std::int64_t global, std::int64_t recorded,
                                bool needs_divisor) {
  std::vector<std::int64_t> sizes{recorded};
  for (std::int64_t size = 1; size <= std::min(global, most_work_items); ++size) {
    const bool is_tried = global % size == 0 || (!needs_divisor && (size & (size - 1)) == 0);
    if (is_tried && size != recorded) sizes.push_back(size);
  }
  axis_definition axis =
      recorded_size_axis(name, sizes, "A recorded work-group size; 0 for the driver's", 0);
  axis.is_work_group_size = true;
  return axis;
}

/// A program that pads a size to whole work-groups has to tell the kernel the real one. So these
/// are the integer arguments that could have been padded to `global`, the largest first.
std::vector<std::int64_t> unpadded_sizes(const launch_description& launch, std::int64_t global,
                                         std::int64_t group) {
  constexpr std::size_t most_sizes = 3;
  // Programs also pad for the driver's choice of work-groups, which they cannot know.
  const std::int64_t step =
      group > 0 ? group : std::min<std::int64_t>(global & -global, global / 2);
  std::set<std::int64_t, std::greater<>> sizes;
  for (const argument_description& argument : launch.arguments) {
    const auto* given = std::get_if<value_argument>(&argument.form);
    if (given == nullptr || !given->value.fields.contains("")) continue;
    for (const formula& lane : given->value.fields.at("")) {
      const number value = lane.value({});
      const auto* size = std::get_if<std::int64_t>(&value);
      if (size != nullptr && *size > std::max<std::int64_t>(global - step, 1) && *size < global)
        sizes.insert(*size);
    }
  }
  return sizes | std::views::take(most_sizes) | std::ranges::to<std::vector>();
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
    // Other sizes would round it up differently.
    if (launch.rounds_up && own > 0 && global % own != 0) return;
    const char* name = work_group_axes.at(at);
    std::vector<std::int64_t> sizes;
    if (launch.rounds_up) sizes = unpadded_sizes(launch, global, own);
    axes.push_back(local_size_axis(name, global, own, launch.rounds_up && sizes.empty()));
    const std::string divides = fmt::format("{0} == 0 || {1} % {0} == 0", name, global);
    if (!sizes.empty()) {
      const char* items = global_size_axes.at(at);
      sizes.insert(sizes.begin(), global);
      axes.push_back(
          recorded_size_axis(items, sizes, "A recorded global size, before it is rounded up", 1));
      where.push_back(fmt::format("{} != {} || {}", items, global, divides));
      // Of the sizes that are rounded up to the same launch, only the largest is tried.
      const auto rounded = [&](auto size) {
        return fmt::format("({0} + {1} - 1) / {1}", size, name);
      };
      for (const std::int64_t size : std::span(sizes).first(sizes.size() - 1)) {
        where.push_back(fmt::format("{} >= {} || {} == 0 || {} != {}{}", items, size, name,
                                    rounded(items), rounded(size),
                                    size == global ? " || !(" + divides + ")" : ""));
      }
    } else if (launch.rounds_up) {
      where.push_back(divides);
    }
    if (at > 0) where.push_back(fmt::format("({} == 0) == (local_x == 0)", name));
    recorded_items *= own;
  }
  where.push_back(fmt::format(
      "{} <= {}", fmt::join(std::span(work_group_axes).first(launch.global.size()), " * "),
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
    const auto items = parameters.find(global_size_axes.at(at));
    global.push_back(items == parameters.end() ? launch.global[at].count({})
                                               : std::stoul(items->second));
    const std::size_t size = std::stoul(parameters.at(work_group_axes.at(at)));
    if (!launch.local.empty() && (size == 0 || size > launch.local[at].count({})) &&
        may_have_local_memory(launch, prepared, device)) {
      throw does_not_fit("the kernel's local memory may be sized for the recorded work-group");
    }
    if (size > 0) local.push_back(size);
  }
  launch.rounds_up ? prepared.over(global, local) : prepared.over_exactly(global, local);
}

}  // namespace clgauge::cases

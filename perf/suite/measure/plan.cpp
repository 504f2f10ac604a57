#include "suite/measure/plan.hpp"

#include <fmt/format.h>

#include <boost/compute/platform.hpp>
#include <boost/version.hpp>

#include "clgauge/detail/registry.hpp"
#include "engine/device_choice.hpp"
#include "engine/feasibility.hpp"
#include "suite/measure/cache_evictor.hpp"
#include "suite/measure/selection.hpp"
#include "support/row_pattern.hpp"
#include "support/text.hpp"
#include "support/version.hpp"

namespace clgauge::perf {
namespace {

/// The version of the result files' layout.
constexpr int schema = 1;

/// Drivers report caches that are far too small: 4 MiB for an H100's 50 MB.
constexpr double largest_hidden_cache = 129 << 20;

nlohmann::json context_of(const options& options, const compute::device& device) {
  nlohmann::json context{
      {"clgauge_schema", schema},
      {"clgauge_version", version()},
      {"git_revision", suite_revision()},
      {"platform", device.platform().name()},
      {"device", device.name()},
      {"device_type", kind_of(device)},
      {"driver", device.driver_version()},
      {"opencl_version", device.version()},
      {"compute_units", device.compute_units()},
      {"seed", options.suite.seed},
      {"timer", options.timer},
      {"cache", options.cache},
      {"benchmark_version", CLGAUGE_BENCHMARK_VERSION},
      {"boost_version", fmt::format("{}.{}.{}", BOOST_VERSION / 100000, BOOST_VERSION / 100 % 1000,
                                    BOOST_VERSION % 100)}};
  for (const auto& [library, release] : peer_versions()) context[library + "_version"] = release;
  return context;
}

/// As Google Benchmark reads --benchmark_filter.
std::function<bool(const std::string&)> name_filter(const std::string& text) {
  const bool is_negated = text.starts_with('-');
  const row_pattern pattern(text.empty() || text == "all" ? "." : text.substr(is_negated ? 1 : 0));
  return [=](const std::string& name) { return pattern.matches(name + name_suffix) != is_negated; };
}

std::string timer_obstacle(const options& options, const implementation_options& implementation,
                           const std::vector<footprint>& arguments) {
  const memory_space* space = implementation.memory->device_side;
  if (options.timer == "device" && (space != &opencl_memory || implementation.works_on_host)) {
    return "--timer=device sees only OpenCL commands, and this row works outside them";
  }
  if (options.timer == "batch" &&
      (implementation.one_at_a_time || std::ranges::any_of(arguments, &footprint::is_in_place))) {
    return "--timer=batch leaves no room for the untimed step that this row needs between calls";
  }
  if (options.cache == "cold" && space->is_on_device && space != &opencl_memory) {
    return "--cache=cold would add the time of switching between two runtimes";
  }
  return "";
}

capacity room_for_rows(const options& options, const device& device) {
  capacity room = capacity::of(device);
  if (options.cache == "warm") return room;
  const auto lines = static_cast<double>(eviction_bytes(device));
  const double on_device = device.is_cpu() ? 0 : lines;
  room.device_memory -= on_device;
  room.host_memory -= lines + (room.shares_host_memory ? on_device : 0);
  return room;
}

std::string data_path(const placement& where, const std::vector<footprint>& arguments) {
  if (!where.device_side->is_on_device) return "host";
  const bool touches_host = std::ranges::count(arguments, where.host_side, &footprint::space) > 0;
  return touches_host ? "link" : "device";
}

}  // namespace

plan::plan(const options& options)
    : device_(choose_device(options.suite.device_choice), options.timer == "device",
              options.suite.kernel_dir) {
  greeting_.context = context_of(options, device_.info());
  const auto is_selected = name_filter(options.library.filter);
  const capacity room = room_for_rows(options, device_);
  const double cache_bytes =
      std::max(largest_hidden_cache,
               static_cast<double>(device_.info().get_info<CL_DEVICE_GLOBAL_MEM_CACHE_SIZE>()));
  std::string name_end;
  std::string flags_end = options.suite.flags_to_reproduce();
  for (const auto& [setting, value, usual] :
       {std::tuple("timer", options.timer, "wall"), std::tuple("cache", options.cache, "warm")}) {
    if (value == usual) continue;
    name_end += fmt::format("/{}:{}", setting, value);
    flags_end += fmt::format(" --{}={}", setting, value);
  }

  for_each_row(options.suite, device_, [&](const row& row) {
    const std::string name = row.name() + name_end;
    if (!is_selected(name)) return;
    const std::unique_ptr<problem> problem = declare(row);
    const implementation_options& implementation = row.implementation->options;
    const std::vector<footprint> arguments = problem->footprints(*implementation.memory);
    std::string why_not = obstacle(row, *problem, room);
    if (why_not.empty()) why_not = timer_obstacle(options, implementation, arguments);
    if (!why_not.empty()) return greeting_.left_out.push_back({name, why_not});

    double working_set = 0;
    for (const footprint& argument : arguments) working_set += argument.allocation;
    const std::string path = data_path(*implementation.memory, arguments);
    const std::string filter =
        fmt::format("^{}/{}/", row.operation->name, row.implementation->name);
    rows_.emplace(name, row);
    greeting_.rows.push_back(
        {.name = name,
         .operation = row.operation->name,
         .implementation = row.implementation->name,
         .type = row.type->name,
         .problem = row.problem_name(),
         .data_path = path,
         .n = row.n,
         .bytes = problem->bytes(),
         .items = static_cast<double>(row.n),
         .flops = problem->flops(),
         .may_fit_in_cache = options.cache == "warm" && working_set <= cache_bytes &&
                             (path != "link" || room.shares_host_memory),
         .reproduce = fmt::format("--benchmark_filter={} {}{}", shell_quote(filter), row.flags(),
                                  flags_end)});
  });
}

const row& plan::find(const std::string& name) const {
  const auto found = rows_.find(name);
  if (found != rows_.end()) return found->second;
  const auto left_out = std::ranges::find(greeting_.left_out, name, &worker::left_out_row::name);
  throw std::runtime_error(left_out == greeting_.left_out.end() ? "this suite has no such row"
                                                                : left_out->reason);
}

}  // namespace clgauge::perf

#include "suite/worker/plan.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <boost/compute/platform.hpp>
#include <boost/version.hpp>

#include "engine/device/device_choice.hpp"
#include "engine/rows/describe_row.hpp"
#include "engine/rows/sweep.hpp"
#include "engine/rows/tuning_file.hpp"
#include "engine/timing/cache_evictor.hpp"
#include "engine/timing/stopwatch.hpp"
#include "suite/worker/tuning_spaces.hpp"
#include "support/errors.hpp"
#include "support/quantities.hpp"
#include "support/row_pattern.hpp"
#include "support/text.hpp"
#include "support/version.hpp"

namespace clgauge::perf {
namespace {

json context_of(const options& options, const compute::device& device) {
  json context{{"clgauge_schema", model::result_schema},
               {"clgauge_version", version()},
               {"git_revision", suite_revision()},
               {"platform", device.platform().name()},
               {"device", device.name()},
               {"device_type", kind_of(device)},
               {"driver", device.driver_version()},
               {"opencl_version", device.version()},
               {"compute_units", device.compute_units()},
               {"seed", options.suite.seed},
               {"timer", options.suite.timer},
               {"cache", options.suite.cache},
               {"benchmark_version", CLGAUGE_BENCHMARK_VERSION},
               {"boost_version", fmt::format("{}.{}.{}", BOOST_VERSION / 100000,
                                             BOOST_VERSION / 100 % 1000, BOOST_VERSION % 100)}};
  if (const std::string board = board_of(device); !board.empty()) context["board"] = board;
  for (const auto& [library, release] : peer_versions()) context[library + "_version"] = release;
  if (const tuning_file& fitted = tuning_file::current(); !fitted.path.empty()) {
    const auto expect_same = [&](const std::string& then, const std::string& now) {
      if (then.empty() || then == now) return;
      throw bad_value("--tuning_file", fitted.path,
                      fmt::format("it was fitted to {}, and this is {}", then, now));
    };
    expect_same(fitted.device, device.name());
    expect_same(fitted.board, board_of(device));
    std::vector<std::string> settings(fitted.fits.size());
    std::ranges::transform(fitted.fits, settings.begin(), &tuning_file::fit::text);
    context["tuning_file"] = fitted.path.string();
    context["fitted_settings"] = fmt::format("{}", fmt::join(settings, "; "));
  }
  return context;
}

/// As Google Benchmark reads --benchmark_filter.
std::function<bool(const std::string&)> name_filter(const std::string& text) {
  const bool is_negated = text.starts_with('-');
  const row_pattern pattern(text.empty() || text == "all" ? "." : text.substr(is_negated ? 1 : 0));
  return [=](const std::string& name) { return pattern.matches(name + name_suffix) != is_negated; };
}

std::vector<const element_type*> types_of(const operation_entry& operation,
                                          const suite_options& options) {
  std::vector<const element_type*> types = chosen_types(operation, options);
  if (!options.types.empty()) return types;
  std::erase_if(types, [](const element_type* type) {
    return type != &type_of<int32_t>() && type != &type_of<float>() &&
           type != &type_of<complex64>();
  });
  return types.empty() ? std::vector{operation.types.front()} : types;
}

std::vector<std::size_t> sizes_of(const operation_entry& operation, const suite_options& options,
                                  const device& device) {
  if (!options.sizes.empty()) return options.sizes;
  if (!operation.sizes.empty()) return operation.sizes;
  // From launch-bound to well past the caches.
  std::vector<std::size_t> sizes{1 << 12, 1 << 20, 1 << 24, device.is_cpu() ? 1U << 26 : 1U << 28};
  const std::size_t most = max_default_size(operation, device);
  if (std::erase_if(sizes, [&](std::size_t size) { return size >= most; }) > 0) {
    sizes.push_back(most);
  }
  return sizes;
}

/// The sizes that a GPU needs would take the host most of the run, and show nothing new.
bool is_wasted_on_host(const row& row) {
  return !row.device->is_cpu() && !row.implementation->options.memory->device_side->is_on_device &&
         row.operation->sizes.empty() && row.n > 1 << 24;
}

capacity room_for_rows(const options& options, const device& device) {
  capacity room = capacity::of(device);
  if (options.suite.cache == "warm") return room;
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
    : options_(options),
      device_(choose_device(options.suite.device_choice), needs_profiling(options.suite.timer),
              options.suite.kernel_dir),
      room_(room_for_rows(options, device_)),
      hello_{.context = context_of(options, device_.info())} {
  constexpr std::size_t max_rows = 1'000'000;
  const suite_options& suite = options.suite;
  if (!suite.reference_device.empty()) choose_device(suite.reference_device);
  if (options.serves_tuner) {
    fingerprint_ = fingerprint(suite);
    hello_.input_files = input_files(suite);
    device_.queue();  // On a GPU that takes a while, which no other worker should have to wait for.
  }
  const auto is_selected = name_filter(options.library.filter);
  std::size_t count = 0;
  const auto visit = [&](const row& swept) {
    const row row = options.serves_tuner ? starting_row(swept, suite.axes) : swept;
    if (++count > max_rows) {
      throw usage_error(fmt::format("the flags combine to more than {} rows", max_rows));
    }
    if (suite.sizes.empty() && is_wasted_on_host(row)) return;
    model::row_description description = description_of(row);
    description.timer = options.suite.timer;
    description.cache = options.suite.cache;
    set_names(description);
    if (!is_selected(description.name)) return;
    options.serves_tuner ? add_space(row, std::move(description))
                         : add_row(row, std::move(description));
  };
  const std::vector<std::string> patterns =
      suite.patterns.empty() ? std::vector<std::string>{model::default_input} : suite.patterns;
  for (const operation_entry* operation : operations()) {
    const axis_lists lists =
        options.serves_tuner ? without_tuning_sweeps(*operation, suite.axes) : suite.axes;
    for (const element_type* type : types_of(*operation, suite)) {
      for (const std::size_t n : sizes_of(*operation, suite, device_)) {
        for (const std::string& pattern : patterns) {
          for_each_axis_value({operation, nullptr, type, n, pattern, suite.seed, {}, {}, &device_},
                              lists, visit);
        }
      }
    }
  }
}

feasibility plan::check(const row& row, const problem& problem,
                        const model::row_description& description) const {
  feasibility fit = feasibility_of(row, problem, room_);
  if (fit.why_not.empty()) {
    fit.why_not = why_not_timed(row, problem, description.timer, description.cache);
  }
  return fit;
}

void plan::add_row(const row& row, model::row_description description) {
  const std::unique_ptr<problem> problem = declare(row);
  const feasibility fit = check(row, *problem, description);
  if (!fit.why_not.empty()) return hello_.left_out.push_back({description.name, fit.why_not});
  hello_.rows.push_back(completed(row, *problem, fit, std::move(description)));
}

void plan::add_space(const row& start, model::row_description description) {
  std::vector<worker::tuning_axis> axes = searched_axes(start, options_.suite.axes);
  // All runs of a case compete, but not the libraries and the host code of a C++ operation.
  if (axes.empty() && !start.operation->is_case()) return;
  const std::unique_ptr<problem> problem = declare(start);
  const feasibility fit = check(start, *problem, description);
  if (!fit.why_not.empty() && !may_run_with_other_tuning(start, room_)) {
    return hello_.left_out.push_back({description.name, fit.why_not});
  }
  row untuned = start;
  untuned.implementation_axes.clear();
  description = completed(untuned, *problem, fit, std::move(description));
  const implementation_options& options = start.implementation->options;
  const bool needs_host =
      options.works_on_host || description.data_path == "host" || description.data_path == "link";
  hello_.spaces.push_back({.start = std::move(description),
                           .axes = std::move(axes),
                           .where = options.where,
                           .fingerprint = fingerprint_,
                           .is_on_cpu = device_.is_cpu(),
                           .is_disturbed_by_host = room_.shares_host_memory || needs_host,
                           .worker_memory_share = worker_memory_share(fit.memory_share, room_)});
}

model::row_description plan::completed(const row& row, const problem& problem,
                                       const feasibility& fit,
                                       model::row_description description) const {
  const placement where = *row.implementation->options.memory;
  const std::vector<footprint> arguments = problem.footprints(where);
  double working_set = 0;
  for (const footprint& argument : arguments) working_set += argument.allocation;
  const double cache_bytes = largest_possible_cache(
      static_cast<double>(device_.info().get_info<CL_DEVICE_GLOBAL_MEM_CACHE_SIZE>()),
      device_.is_cpu());
  // JSON has no other numbers. The row fails with the reason once it runs.
  const auto finite = [](double amount) { return std::isfinite(amount) ? amount : 0; };
  description.bytes = finite(problem.bytes());
  description.items = static_cast<double>(row.n);
  description.flops = finite(problem.flops());
  description.uses_float64 = std::ranges::any_of(arguments, &footprint::needs_fp64);
  description.data_path = row.operation->counts_local_bytes ? "local" : data_path(where, arguments);
  description.may_fit_in_cache = description.data_path != "local" &&
                                 options_.suite.cache == "warm" && working_set <= cache_bytes &&
                                 (description.data_path != "link" || room_.shares_host_memory);
  description.memory_share = fit.memory_share;
  description.reproduce = fmt::format(
      "--benchmark_filter={} {}{}{}{}",
      shell_quote(fmt::format("^{}/{}/", description.operation, description.implementation)),
      row.flags(), options_.suite.flags_to_reproduce(),
      options_.suite.timer == model::default_timer ? "" : " --timer=" + options_.suite.timer,
      options_.suite.cache == model::default_cache ? "" : " --cache=" + options_.suite.cache);
  return description;
}

row plan::row_for(const model::row_description& description) {
  row described = row_described_by(description, device_);
  const feasibility fit = check(described, *declare(described), description);
  if (!fit.why_not.empty()) throw model::row_error(model::status::left_out, fit.why_not);
  return described;
}

}  // namespace clgauge::perf

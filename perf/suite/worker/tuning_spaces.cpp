#include "suite/worker/tuning_spaces.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "clgauge/device.hpp"
#include "engine/rows/sweep.hpp"
#include "engine/rows/tuning_file.hpp"
#include "support/cache.hpp"
#include "support/files.hpp"

namespace clgauge::perf {
namespace {

std::vector<std::string> values_to_search(const axis_definition& axis, const axis_lists& given,
                                          const device& device) {
  const auto listed = given.find(axis.name);
  if (listed == given.end()) return axis.values;
  return axis.all && listed->second == std::vector<std::string>{"all"} ? axis.all(device)
                                                                       : listed->second;
}

/// A small text by its content, so that saving or checking it out anew changes nothing. Any other
/// file by its size and time, since it may hold gigabytes.
std::string identity_of(const std::filesystem::path& file) try {
  return read_text_file(file, 4 << 20);
} catch (const usage_error&) {
  std::error_code ignored;
  return fmt::format("{} {}", std::filesystem::file_size(file, ignored),
                     std::filesystem::last_write_time(file, ignored).time_since_epoch().count());
}

}  // namespace

axis_lists without_tuning_sweeps(const operation_entry& operation, axis_lists given) {
  for (const implementation_entry* implementation : operation.implementations) {
    for (const axis_definition& axis : implementation->options.axes) {
      given[axis.name] = {axis.values.front()};
    }
  }
  return given;
}

row starting_row(row row, const axis_lists& given) {
  implementation_options searched = row.implementation->options;
  for (axis_definition& axis : searched.axes)
    axis.values = values_to_search(axis, given, *row.device);
  const search_space space = space_around(row, searched);
  const search_space::point firsts(space.dimensions().size());
  // If nothing is allowed, the first values are left out with the reason.
  return row_at(space, space.first_allowed().value_or(firsts), std::move(row));
}

bool may_run_with_other_tuning(const row& start, const capacity& room) {
  const auto& cannot_run = start.implementation->options.cannot_run;
  return (cannot_run && !cannot_run(start).empty()) ||
         std::ranges::any_of(start.implementation_axes, [&](const axis_value& value) {
           return value.axis->is_work_group_size && std::stoul(value.text) > room.work_group_size;
         });
}

std::vector<worker::tuning_axis> searched_axes(const row& start, const axis_lists& given) {
  std::vector<worker::tuning_axis> axes;
  bool has_choice = false;
  for (const axis_definition& axis : start.implementation->options.axes) {
    worker::tuning_axis& searched = axes.emplace_back(
        worker::tuning_axis{.name = axis.name,
                            .flag = axis.flag_name(),
                            .is_integer = axis.is_integer,
                            .usual = axis.values.front(),
                            .hides_usual = axis.hides_default,
                            .is_macro = start.operation->is_case() && !axis.may_change_result,
                            .may_change_result = axis.may_change_result,
                            .parameters = {}});
    const bool is_given = given.contains(axis.name);
    if (axis.search && !is_given) {
      for (const axis_definition& setting : axis.search(start)) {
        searched.parameters.push_back({setting.name, setting.values, setting.is_integer});
      }
    } else {
      searched.parameters = {
          {axis.name, values_to_search(axis, given, *start.device), axis.is_integer}};
    }
    for (const worker::tuning_parameter& each : searched.parameters) {
      has_choice = has_choice || each.values.size() > 1 || !axis.hides_default;
    }
  }
  return has_choice ? axes : std::vector<worker::tuning_axis>();
}

std::vector<std::string> input_files(const suite_options& options) {
  namespace fs = std::filesystem;
  std::vector<std::string> files(options.case_files.begin(), options.case_files.end());
  if (!options.kernel_dir.empty()) {
    // Its kernels may include any file, but results may be saved beside them.
    for (const auto& each : fs::recursive_directory_iterator(
             options.kernel_dir, fs::directory_options::skip_permission_denied)) {
      const fs::path kind = each.path().extension();
      if (kind == ".cl" || kind == ".h" || kind == ".clh" || kind == ".inc")
        files.push_back(each.path());
    }
  }
  if (!tuning_file::current().path.empty()) files.push_back(tuning_file::current().path);
  std::ranges::sort(files);
  return files;
}

std::string fingerprint(const suite_options& options) {
  std::vector<std::string> files = input_files(options);
  files.emplace_back("/proc/self/exe");
  std::vector<std::string> parts(files.size());
  std::ranges::transform(files, parts.begin(), identity_of);
  parts.push_back(options.reference_device);
  parts.push_back(std::to_string(std::to_underlying(options.sanitized)));
  return stable_hash(parts);
}

double worker_memory_share(double row_share, const capacity& room) {
  // About what a context takes of a GPU, and a compiler of the host.
  constexpr double overhead_bytes = 600e6;
  const double least =
      room.shares_host_memory ? room.host_memory : std::min(room.host_memory, room.device_memory);
  return row_share + overhead_bytes / std::max(least, 1.0);
}

}  // namespace clgauge::perf

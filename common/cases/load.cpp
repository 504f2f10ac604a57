#include "cases/load.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <set>

#include "cases/case_problem.hpp"
#include "cases/idle_tuning.hpp"
#include "cases/launch.hpp"
#include "cases/other_data.hpp"
#include "cases/parameters.hpp"
#include "cases/work_groups.hpp"
#include "engine/rows/sweep.hpp"
#include "support/quantities.hpp"
#include "support/text.hpp"

namespace clgauge::cases {
namespace {

/// The file itself, or the *.toml files in a folder.
std::vector<std::filesystem::path> case_files_in(const std::filesystem::path& given) {
  std::error_code error;
  if (!std::filesystem::is_directory(given, error)) {
    if (given.extension() != ".cl") return {given};
    throw bad_value("--case", given,
                    "that is a kernel; perf_suite --new_case prints a case for it");
  }
  std::vector<std::filesystem::path> files;
  for (const auto& each : std::filesystem::directory_iterator(given, error)) {
    // Editors and macOS leave hidden files beside the real ones.
    const bool is_hidden = each.path().filename().string().starts_with('.');
    if (!is_hidden && lower_case(each.path().extension().string()) == ".toml")
      files.push_back(each);
  }
  if (files.empty())
    throw bad_value("--case", given, error ? error.message() : "it has no .toml file");
  std::ranges::sort(files);
  return files;
}

bool launch_same_kernels(const description& described, const run_description& run) {
  return std::ranges::equal(run.launches, described.reference_launches,
                            [](const auto& own, const auto& other) {
                              return own.kernel == other.kernel &&
                                     own.program.units[0].text == other.program.units[0].text;
                            });
}

std::string kind_of_reference(const description& described, const run_description& run) {
  if (described.recording) return "recording";
  if (!described.reference_command.empty()) return "command";
  if (described.reference_launches.empty()) return "files";
  return launch_same_kernels(described, run) ? "same kernel" : "kernel";
}

}  // namespace

void register_case(const description& described, const std::string& reference_device) {
  operation_entry operation{described.name, described.path.string(), {&no_type()}};
  operation.declare = {[&described, reference_device](const row& row) {
    return std::make_unique<case_problem>(described, row, reference_device);
  }};
  operation.description = described.summary;
  operation.axes = described.shape;
  operation.patterns = patterns_of(described);
  operation.sizes = {0};
  operation.counts_local_bytes = described.counts_local_bytes;
  operation.allowances = described.allowances;
  if (described.recording) operation.program_share = described.recording->share;
  operation.has_fixed_shape = std::ranges::any_of(
      described.data, [](const auto& data) { return data.expected.has_value(); });
  const operation_builder added(std::move(operation));

  for (const run_description& run : described.runs) {
    implementation_entry implementation{described.name, run.name, run.launches[0].origin};
    if (run.is_tuned) implementation.options.axes = described.tune;
    for (const formula& condition : run.where) {
      if (run.is_tuned || !described.depends_on_tuning(condition))
        implementation.options.where.push_back(condition.text());
    }
    add_work_group_axes(described, run, implementation.options);
    if (&run == described.runs.data() && described.runs.size() > 1)
      implementation.options.role = role::baseline;
    implementation.reference = kind_of_reference(described, run);
    implementation.prepare = {
        [&](problem& problem, compute::command_queue& /*queue*/, const row& row) {
          return prepare_launches(described, run.launches, parameters_of(described, row),
                                  static_cast<case_problem&>(problem).arrays(), *row.device);
        }};
    if (run.is_tuned) {
      implementation.idle_tuning = [&](const row& row) {
        return idle_tuning_names(described, run, row);
      };
    }
    add_implementation(std::move(implementation));
  }
}

void load(const std::vector<std::string>& words, suite_options& options) {
  const auto last_value_of = [&](const char* flag) {
    const std::vector<std::string> values = values_of_flag(words, flag);
    return values.empty() ? "" : values.back();
  };
  const std::vector<std::string> given = values_of_flag(words, "case");
  const std::string reference_device = last_value_of("reference_device");
  // The registry points into these for as long as the program runs.
  static std::deque<description> loaded;
  const std::string kernel_dir = last_value_of("kernel_dir");
  std::set<std::filesystem::path> files;
  std::map<std::string, std::filesystem::path> files_by_name;
  if (!given.empty()) remove_all_operations();
  for (const std::string& each : given) {
    options.case_flags += " --case=" + shell_quote(each);
    for (const std::filesystem::path& file : case_files_in(each)) {
      std::error_code is_missing;
      const std::filesystem::path real = std::filesystem::canonical(file, is_missing);
      if (!is_missing && !files.insert(real).second) continue;
      const description& added = loaded.emplace_back(read_case(file, kernel_dir));
      if (const auto [first, is_new] = files_by_name.emplace(added.name, file); !is_new) {
        throw usage_error(fmt::format("{} and {} are both named {}; give one a `name`",
                                      shell_quote(first->second.string()),
                                      shell_quote(file.string()), added.name));
      }
      register_case(added, reference_device);
      options.case_files.insert(options.case_files.end(), added.files.begin(), added.files.end());
    }
  }
}

void check_expressions(const suite_options& options) {
  for (const operation_entry* operation : operations()) {
    if (!operation->is_case()) continue;
    for_each_axis_value({operation, nullptr, &no_type()}, options.axes,
                        [](const row& row) { declare(row); });
  }
}

}  // namespace clgauge::cases

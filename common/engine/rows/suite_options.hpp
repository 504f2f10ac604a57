#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "clgauge/row.hpp"
#include "engine/checks/runner.hpp"
#include "support/clock.hpp"
#include "support/flags.hpp"
#include "support/known_failures.hpp"

namespace clgauge {

/// The values of axes, by the axis's name.
using axis_lists = std::map<std::string, std::vector<std::string>>;

enum class suite_kind { perf, verify };

/// The flags of both suites. An empty list stands for the defaults.
struct suite_options {
  bool lists_devices = false;
  bool lists_operations = false;
  std::string device_choice;
  std::vector<std::size_t> sizes;
  std::vector<const element_type*> types;
  std::vector<std::string> patterns;
  std::uint64_t seed = default_seed;
  axis_lists axes;
  std::filesystem::path kernel_dir;
  std::filesystem::path dump_folder;
  std::filesystem::path known_failures_file;
  double timeout_seconds = default_timeout_seconds;

  /// Unless a flag says otherwise, only verify_suite and perf_tune sanitize.
  sanitizer::scope sanitized = sanitizer::scope::users_kernels;

  // Only perf_suite has these.
  std::string timer = model::default_timer;
  std::string cache = model::default_cache;
  std::string new_case_source;  ///< The kernel file that --new_case names.
  std::string new_case_options;
  std::string export_folder;
  bool runs_once = false;
  bool summarizes_all_sizes = false;

  // Only verify_suite has these.
  bool is_strict = false;
  int calls = usual_checked_calls;
  std::size_t max_size = SIZE_MAX;

  // For cases.
  std::vector<std::filesystem::path> case_files;  ///< Every file that the cases read.
  std::string reference_device;
  std::string case_flags;  ///< Quoted for a shell, each after a space.

  /// The flags that set this object, and after them one for each axis.
  std::vector<flag> flags(suite_kind kind);

  /// Throws usage_error if writing `output` would overwrite a file that the suite reads.
  void expect_not_an_input(const std::filesystem::path& output) const;

  /// Whether any kernel can be within `sanitized`.
  bool may_sanitize() const;

  known_failures read_known_failures() const;

  /// The flags that a command needs, beside a row's own, to meet the same device and kernels.
  std::string flags_to_reproduce() const;
};

/// Whether either suite has a flag of this name, whatever its operations. No axis may have it.
bool is_suite_flag(const std::string& name);

/// The answer to --list_operations.
std::string list_operations();

/// A row for the examples of --help, without a size or a device.
row example_row();

}  // namespace clgauge

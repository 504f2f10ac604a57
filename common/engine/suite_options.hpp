#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "clgauge/row.hpp"
#include "support/clock.hpp"
#include "support/flags.hpp"
#include "support/known_failures.hpp"

namespace clgauge {

/// The values of axes, by the axis's name.
using axis_lists = std::map<std::string, std::vector<std::string>>;

/// The flags that both suites take. An empty list stands for the defaults.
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

  // Set by cases::load.
  std::vector<std::filesystem::path> case_files;  ///< Every file that the cases read.
  std::string reference_device;
  std::string case_flags;  ///< Quoted for a shell, each after a space.

  /// Flags that set this object, with the program's `own` between the common ones and the axes'.
  std::vector<flag> flags(const std::vector<flag>& own);

  /// Throws usage_error if writing `output` would overwrite a file that the suite reads.
  void expect_not_an_input(const std::filesystem::path& output) const;

  known_failures read_known_failures() const;

  /// The flags that a command needs, beside a row's own, to meet the same device and kernels.
  std::string flags_to_reproduce() const;
};

/// The answer to --list_operations.
std::string list_operations();

/// A row for the examples of --help, without a size or a device.
row example_row();

}  // namespace clgauge

#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "clgauge/row.hpp"
#include "support/flags.hpp"
#include "support/known_failures.hpp"

namespace clgauge {

/// The flags that both suites take. An empty list stands for the defaults.
struct suite_options {
  bool lists_devices = false;
  bool lists_operations = false;
  std::string device_choice;
  std::vector<std::size_t> sizes;
  std::vector<const element_type*> types;
  std::vector<std::string> patterns;
  std::uint64_t seed = default_seed;
  std::map<std::string, std::vector<std::string>> axes;  ///< By axis name.
  std::filesystem::path kernel_dir;
  std::filesystem::path dump_folder;
  std::filesystem::path known_failures_file;

  /// Flags that set this object, those of the registered axes among them.
  std::vector<flag> flags();

  /// Answers --list_devices or --list_operations, and returns whether one was given.
  bool answer_listing() const;

  known_failures read_known_failures() const;

  /// The flags that a command needs, beside a row's own, to meet the same device and kernels.
  std::string flags_to_reproduce() const;
};

}  // namespace clgauge

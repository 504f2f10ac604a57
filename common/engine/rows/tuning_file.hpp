#pragma once

// --tuning_file: the winners that perf_tune has saved become the defaults of their settings.

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "clgauge/row.hpp"

namespace clgauge {

struct tuning_file {
  /// The settings that won for all implementations of one name.
  struct fit {
    std::string implementation;
    std::map<std::string, std::string> axes;  ///< What its other axes were.
    std::map<std::string, std::string> settings;

    /// As NAME=VALUE+NAME=VALUE.
    std::string text() const;
  };

  std::filesystem::path path;  ///< Empty if none was given.
  std::string device;
  std::string board;  ///< Empty unless the file names one.
  std::vector<fit> fits;

  /// Where several winners have a setting, that of the largest problem counts. Throws usage_error
  /// unless the file has settings, all of which this suite knows.
  static tuning_file read(const std::filesystem::path& path);

  /// The one that this process runs with.
  static tuning_file& current();

  /// The settings for `row`, as NAME=VALUE+NAME=VALUE. Empty if it has none.
  std::string settings_for(const row& row) const;
};

}  // namespace clgauge

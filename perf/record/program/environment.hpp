#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "record/journal/journal.hpp"
#include "support/shell.hpp"

namespace clgauge::record {

/// The first ICD loader on this system that loads layers. Throws usage_error if there is none.
std::filesystem::path loader_with_layers();

/// The variables that make a program, and all that it starts, load the layer. They name links in a
/// temporary folder, which lasts as long as this object.
class recording_environment {
 public:
  /// Throws usage_error if the layer or a loader for it is missing.
  explicit recording_environment(layer_settings settings);

  const std::map<std::string, std::string>& variables() const { return variables_; }

 private:
  std::string link_to(const std::filesystem::path& target, const std::string& name) const;
  void prepend(const char* variable, const std::string& item);
  void keep_usual_drivers();

  temporary_folder links_{"clgauge-record"};
  std::map<std::string, std::string> variables_;
};

/// Where this program's file lies.
std::filesystem::path own_folder();

}  // namespace clgauge::record

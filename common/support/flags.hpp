#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace clgauge {

struct flag {
  std::string name;        ///< Without the dashes.
  std::string value_name;  ///< Empty for a switch.
  std::string help;
  std::function<void(const std::string& value)> apply;
  std::string group = "Options";  ///< Its heading in --help.
};

/// A suite's own flags, beside those that belong to its library.
struct command_line {
  std::string program;
  std::string description;
  std::string examples;
  std::string library_prefix;  ///< Such as "--gtest_".
  std::vector<flag> flags;

  /// Applies our flags and returns the library's, each as one word. Returns nothing once it has
  /// answered --help or --version. Throws usage_error.
  std::optional<std::vector<std::string>> parse(const std::vector<std::string>& words) const;
};

/// Each value that `words` give the flag `name`, for one that must be known before they are parsed.
std::vector<std::string> values_of_flag(const std::vector<std::string>& words,
                                        const std::string& name);

/// Lets a library's `Initialize(&argc, argv)` take its flags. Throws usage_error if one is left.
void pass_to_library(const std::string& program, std::vector<std::string> flags,
                     const std::function<void(int*, char**)>& initialize);

}  // namespace clgauge

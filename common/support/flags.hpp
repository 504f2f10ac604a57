#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace clgauge {

struct flag {
  enum class takes {
    last,      ///< A later value replaces an earlier one, so a caller can override a script's.
    each,      ///< It may repeat, and `apply` gets every value.
    many,      ///< The same, and several values may follow it.
    operands,  ///< It is no flag, but stands for the words that belong to none.
  };

  std::string name;        ///< Without the dashes.
  std::string value_name;  ///< Empty for a switch.
  std::string help;
  std::function<void(const std::string& value)> apply;
  takes values = takes::last;
  std::string group = "Options";  ///< Its heading in --help.
};

/// A switch that sets `is_given`.
flag switch_flag(std::string name, std::string help, bool& is_given);

/// A flag whose value is stored as it is typed.
template <class Text>
flag text_flag(std::string name, std::string value_name, std::string help, Text& text) {
  return {std::move(name), std::move(value_name), std::move(help),
          [&text](const std::string& value) { text = value; }};
}

/// --timeout, as every program takes it.
flag timeout_flag(const std::string& help, double& seconds);

/// A program's own flags, beside those that it passes on to a library or a suite.
struct command_line {
  /// As `passed_prefix`, for a program that starts suites. All after "--" is passed on too.
  static constexpr const char* any_other_flag = "--";

  std::string program;
  std::string description;
  std::string examples;
  std::string passed_prefix;  ///< Such as "--gtest_". Empty if nothing is passed on.
  std::vector<flag> flags;

  /// Applies our flags and returns the others, each as one word. Returns nothing once it has
  /// answered --help or --version. Throws usage_error.
  std::optional<std::vector<std::string>> parse(const std::vector<std::string>& words) const;
};

/// "time_limit" for "--time-limit=1". Empty for a word that is no flag.
std::string name_of_flag(const std::string& word);

/// Each value that `words` give the flag `name`, for one that must be known before they are parsed.
std::vector<std::string> values_of_flag(const std::vector<std::string>& words,
                                        const std::string& name);

/// Lets a library's `Initialize(&argc, argv)` take its flags. Throws usage_error if one is left.
void pass_to_library(const std::string& program, std::vector<std::string> flags,
                     const std::function<void(int*, char**)>& initialize);

}  // namespace clgauge

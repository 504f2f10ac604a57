#pragma once

#include <compare>
#include <string>
#include <vector>

namespace clgauge {

/// All that a program is built from.
struct program_source {
  struct unit {
    std::string text;  ///< With its includes inlined.
    std::string options;
    // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 sees a pointer in the comparison with 0.
    auto operator<=>(const unit&) const = default;
  };

  /// The first has the kernels. Any others are compiled apart and linked with it.
  std::vector<unit> units;
  std::string link_options{};

  /// Further options of every unit, which only tune: the kernels' types do not depend on them.
  std::string tuning_options{};

  std::string file_name{};         ///< For messages.
  bool has_open_includes = false;  ///< The driver may read files that `units` do not hold.

  bool operator==(const program_source&) const = default;
};

}  // namespace clgauge

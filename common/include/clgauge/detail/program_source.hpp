#pragma once

#include <memory>
#include <string>
#include <tuple>
#include <vector>

namespace clgauge {

struct copied_sources;

/// All that a program is built from.
struct program_source {
  struct unit {
    std::string text;
    std::string options;

    /// The files that `text` includes, if any. It names them by their hash, so it stands for them.
    std::shared_ptr<const copied_sources> copies{};

    auto key() const { return std::tie(text, options); }
    bool operator==(const unit& other) const { return key() == other.key(); }
    bool operator<(const unit& other) const { return key() < other.key(); }
  };

  /// The first has the kernels. Any others are compiled apart and linked with it.
  std::vector<unit> units;
  std::string link_options{};

  /// Further options of every unit, which only tune: the kernels' types do not depend on them.
  std::string tuning_options{};

  std::string file_name{};         ///< For messages.
  bool has_open_includes = false;  ///< The driver may read files that `units` do not hold.
  bool shows_warnings = true;

  bool operator==(const program_source&) const = default;
};

}  // namespace clgauge

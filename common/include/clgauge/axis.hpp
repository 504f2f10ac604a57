#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace clgauge {

class device;
struct row;

/// A parameter that rows are swept over. It shows in their names as `/name:value`, and
/// `--name=LIST` replaces its values.
struct axis_definition {
  std::string name;
  std::vector<std::string> values;
  std::string help{};
  bool is_integer = false;

  /// Why a value is refused, or "".
  std::function<std::string(const std::string& value)> refusal{};

  /// What the value "all" stands for, if anything.
  std::function<std::vector<std::string>(const device&)> all{};

  /// The flag's name, where it differs from the axis's.
  std::string flag{};

  /// Leaves the first of `values` out of names: for settings that few people change.
  bool hides_default = false;

  /// Rows are left out where the value is above the device's largest work-group.
  bool is_work_group_size = false;

  /// Only the first value is promised to be right, as for the sizes of a recorded launch.
  bool may_change_result = false;

  /// `values` are candidates for perf_tune. Unless the flag lists values, the suites run only the
  /// first combination of such axes that the implementation's `where` allows.
  bool runs_first_allowed = false;

  /// What perf_tune searches for a row unless a flag gives values; each first value is the starting
  /// one. Either one axis of this name, or settings that make up this axis's value as
  /// NAME=VALUE+NAME=VALUE.
  std::function<std::vector<axis_definition>(const row&)> search{};

  /// The values in a flag's text. Throws usage_error.
  std::vector<std::string> parse(const std::string& text) const;
  const std::string& flag_name() const { return flag.empty() ? name : flag; }
};

/// Takes whole numbers from `least` to `most`.
axis_definition integer_axis(std::string name, const std::vector<std::int64_t>& values,
                             std::string help = "", std::int64_t least = 1,
                             std::int64_t most = 1 << 30);

axis_definition text_axis(std::string name, std::vector<std::string> values, std::string help = "");

/// The axis "wg", which `--work_group_sizes` sets. Rows past the device's limit are left out.
axis_definition work_group_axis();

}  // namespace clgauge

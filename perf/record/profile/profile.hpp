#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/findings.hpp"
#include "record/journal/journal.hpp"
#include "record/profile/work_sizes.hpp"

namespace clgauge::record {

using model::longest_placeholder_seconds;

struct kept_case {
  std::string file;
  std::string check;            ///< How its outputs are compared on the recording's device.
  double recorded_seconds = 0;  ///< The median of the program's launches of this work size.
  double replayed_seconds = 0;  ///< Zero unless it has passed a replay.

  // A case with one of these is marked.
  std::string fault{};        ///< What is wrong with the launch. The case then cannot pass.
  std::string unconfirmed{};  ///< Why its replay gave no answer.

  std::string loose_math{};  ///< What it uses whose accuracy is left to the driver, if anything.

  /// The kernel asks about its work-group, whose size the program has left to the driver.
  bool depends_on_drivers_work_groups = false;

  // The rest is only in a kernel's main case.

  std::vector<kept_case> further{};  ///< Of launches that take other paths.

  /// By file, the first and last line of each stretch that none of those launches reaches.
  std::map<std::string, std::vector<std::array<std::uint32_t, 2>>> unreached_lines{};
  std::string why_lines_are_unknown{};

  bool is_marked() const { return !fault.empty() || !unconfirmed.empty(); }

  /// This one, and then the further ones.
  std::vector<const kept_case*> all() const;
};

/// What a replay on --reference_device says of a kernel's recorded result.
struct second_opinion {
  enum class verdict { agrees, differs, not_compared };

  verdict is = verdict::not_compared;
  std::string detail{};
  model::sanitizer_report sanitizer{};  ///< If it differs.
};

/// One function of one program, over all processes. The same source built with other options is
/// another program.
struct kernel_profile {
  std::string name;  ///< The function's, with ".2" and so on if another program has it too.
  std::string function;
  std::string program;  ///< A hash of its sources and options.
  durations launches{};
  work_sizes sizes{};
  std::int64_t first_launch = INT64_MAX;  ///< Its start, by the journals' clock.

  std::vector<snapshot_entry> snapshots{};
  std::optional<kept_case> saved{};
  std::string why_no_case{};
  bool is_wanted = true;  ///< False if the flags ask for no case of it.
  model::sanitizer_report sanitizer{};
  std::optional<second_opinion> on_reference_device{};

  /// Unlike `name`, it does not depend on the order of reading.
  std::string identity() const { return function + " " + program; }

  bool is_covered() const {
    return saved && std::ranges::none_of(saved->all(), &kept_case::is_marked);
  }
};

struct transfer_profile {
  durations commands;
  std::uint64_t bytes = 0;
};

struct profile {
  std::vector<std::string> command;
  std::optional<int> exit_status{};  ///< Nothing if perf_record did not see the program end.
  double wall_seconds = 0;
  bool has_cases = false;          ///< Whether cases were asked for.
  std::string reference_device{};  ///< Its name and driver, if cases are replayed on one.

  std::size_t processes = 0;  ///< Those that have loaded the layer.
  std::deque<kernel_profile> kernels{};
  std::map<std::string, transfer_profile> transfers{};
  /// When each was busy, with the time in which snapshots kept the program waiting.
  std::map<device_identity, covered_time> devices{};
  durations builds{};
  std::size_t failed_builds = 0;
  double kernel_seconds = 0;  ///< Set by `rank_kernels`.
  double snapshot_seconds = 0;
  std::vector<std::string> notes{};

  /// Unless it is there already.
  void add_note(const std::string& note);

  /// Puts the largest total first, and drops the kernels of which no launch has completed.
  void rank_kernels();

  double share_of(const kernel_profile& kernel) const;

  /// The share of the kernels that have a case which is not marked.
  double coverage() const;

  /// The device's name, with as much more as it takes to tell it from the others.
  std::string label_of(const device_identity& device) const;
};

/// Such as "640x480 / 16x16", or "640x480" if the driver picks the work-groups.
std::string describe(const work_size& size);

/// A message in one line. Of a compiler's log below its first line, the first error says most.
std::string one_line(const std::string& message);

}  // namespace clgauge::record

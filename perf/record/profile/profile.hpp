#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "record/journal/journal.hpp"
#include "record/profile/durations.hpp"

namespace clgauge::record {

/// Some drivers, such as Rusticl 22.3, give each command the same few nanoseconds.
inline constexpr double longest_placeholder_seconds = 1e-8;

/// A case that has passed its replay.
struct kept_case {
  std::string file;
  std::string check;            ///< How its outputs are compared on the recording's device.
  double recorded_seconds = 0;  ///< The median of the program's launches of this work size.
  double replayed_seconds = 0;
};

/// One function of one program, over all processes. The same source built with other options is
/// another program.
struct kernel_profile {
  std::string name;  ///< The function's, with ".2" and so on if another program has it too.
  std::string function;
  durations launches{};
  std::map<work_size, durations> by_size{};  ///< Only the first `most_sizes`.
  static constexpr std::size_t most_sizes = 64;

  std::vector<snapshot_entry> snapshots{};
  std::optional<kept_case> saved{};
  std::string why_no_case{};

  /// Largest total first.
  std::vector<work_size> sizes_by_time() const;
};

struct transfer_profile {
  durations commands;
  std::uint64_t bytes = 0;
};

struct device_profile {
  std::string driver;
  covered_time busy{};  ///< With the time in which snapshots kept the program waiting.
};

struct profile {
  std::vector<std::string> command;
  int exit_status = 0;
  double wall_seconds = 0;
  bool has_cases = false;  ///< Whether cases were asked for.

  std::size_t processes = 0;  ///< Those that have loaded the layer.
  std::deque<kernel_profile> kernels{};
  std::map<std::string, transfer_profile> transfers{};
  std::map<std::string, device_profile> devices{};
  durations builds{};
  double snapshot_seconds = 0;
  std::vector<std::string> notes{};

  /// Unless it is there already.
  void add_note(const std::string& note);

  /// Puts the largest total first, and drops the kernels of which no launch has completed.
  void rank_kernels();

  double kernel_seconds() const;
  double share_of(const kernel_profile& kernel) const;

  /// The share of the kernels that have a case.
  double coverage() const;
};

/// Such as "640x480 / 16x16", or "640x480" if the driver picks the work-groups.
std::string describe(const work_size& size);

}  // namespace clgauge::record

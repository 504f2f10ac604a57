#pragma once

namespace clgauge::perf {

/// While one exists, every OpenCL command that this process enqueues is kept with its event.
/// Boost.Compute and CLBlast return no event for most of theirs, and markers around a call would
/// include the host's gaps.
class command_log {
 public:
  command_log();
  ~command_log();
  command_log(const command_log&) = delete;
  command_log& operator=(const command_log&) = delete;

  /// How long at least one of the commands was running. Throws if the timestamps are impossible.
  double busy_seconds() const;
};

}  // namespace clgauge::perf

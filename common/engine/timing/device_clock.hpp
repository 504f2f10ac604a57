#pragma once

#include <CL/cl.h>

#include <optional>

namespace clgauge {

/// Times calls by the timestamps of their commands, and refuses timestamps that cannot be true.
/// Markers around a call would be simpler, but would count the gaps that the host leaves.
class device_clock {
 public:
  ~device_clock();

  /// Before a call.
  void start();

  /// After the wait for that call, which ran from `wall_start` to `wall_end` on the host's clock.
  /// Returns how long at least one of its commands was running.
  double stop(double wall_start, double wall_end);

  /// Whether the timestamps have kept pace since the first call. No time counts until then.
  bool has_advanced() const { return has_advanced_; }

 private:
  struct first_call {
    cl_ulong device_end;
    double wall_start;
    double wall_end;
  };
  std::optional<first_call> first_;
  bool has_advanced_ = false;
};

}  // namespace clgauge

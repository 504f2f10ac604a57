#pragma once

// The worker's end of protocol.hpp.

#include <functional>
#include <memory>

#include "worker/protocol.hpp"

namespace clgauge::worker {

/// What a suite does as a worker.
class service {
 public:
  virtual ~service() = default;
  virtual worker::hello hello() = 0;

  /// Throws model::row_error for a row that cannot be verified.
  virtual json answer(const json& request) = 0;
};

/// Answers the supervisor's requests until it closes the channel. If `start` throws, the
/// supervisor gets that message instead of a hello. Returns the exit status.
int serve(const std::function<std::unique_ptr<service>()>& start);

/// Restarts the supervisor's timeout, unless that was done a moment ago. Call it at least every
/// `seconds_between_progress / 2` while working.
void report_progress();

/// If the suite's flags have asked for the list of devices, the hello holds only that, by this key.
inline constexpr const char* device_list_key = "devices";

}  // namespace clgauge::worker

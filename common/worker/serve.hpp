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

/// Restarts the supervisor's timeout. Does nothing in a process that is not a worker.
void send_progress(const json& detail = nullptr);

}  // namespace clgauge::worker

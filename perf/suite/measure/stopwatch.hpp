#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "engine/runner.hpp"
#include "worker/client.hpp"

namespace clgauge::perf {

/// Times calls of the row that a runner has open.
class stopwatch {
 public:
  /// `timer` and `cache` are the values of their flags.
  stopwatch(runner& runner, const std::string& timer, const std::string& cache);

  /// At least one call; no further one once `max_seconds` have passed, untimed work included.
  worker::burst time(std::uint64_t max_calls, double max_seconds);

 private:
  worker::burst time_back_to_back(std::uint64_t max_calls, double deadline) const;
  worker::burst time_one_by_one(std::uint64_t max_calls, double deadline) const;

  runner& runner_;
  bool uses_device_clock_;
  bool is_batched_;
  std::function<void()> evict_;
  double last_call_seconds_ = 0;
};

}  // namespace clgauge::perf

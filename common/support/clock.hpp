#pragma once

#include <chrono>
#include <ctime>

namespace clgauge {

/// How long a worker may make no progress, unless --timeout says otherwise.
inline constexpr double default_timeout_seconds = 120;

/// Counts from its first reading, so that a double keeps every nanosecond.
inline double wall_seconds() {
  static const auto origin = std::chrono::steady_clock::now();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - origin).count();
}

inline double thread_cpu_seconds() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) * 1e-9;
}

}  // namespace clgauge

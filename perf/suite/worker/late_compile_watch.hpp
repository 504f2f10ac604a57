#pragma once

#include <thread>

namespace clgauge::perf {

/// A CPU's driver may do most of its compiling at a kernel's first launch, which can take seconds
/// and would look like a hang. While this exists, it reports progress to the supervisor as long as
/// the driver has not started the next command, for at most `max_seconds`.
class late_compile_watch {
 public:
  explicit late_compile_watch(double max_seconds);
  ~late_compile_watch();
  late_compile_watch(const late_compile_watch&) = delete;
  late_compile_watch& operator=(const late_compile_watch&) = delete;

 private:
  std::jthread watcher_;
};

}  // namespace clgauge::perf

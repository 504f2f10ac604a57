#pragma once

namespace clgauge::faults {

/// Lives for the length of one OpenCL call. Under `slow:PERCENT`, a call that `waits` returns late
/// by that share of the time since the first call after the previous wait.
class slowdown {
 public:
  explicit slowdown(bool waits = false);
  ~slowdown();
  slowdown(const slowdown&) = delete;
  slowdown& operator=(const slowdown&) = delete;

 private:
  bool waits_;
};

}  // namespace clgauge::faults

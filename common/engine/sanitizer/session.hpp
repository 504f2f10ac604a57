#pragma once

#include "clgauge/detail/registry.hpp"
#include "engine/sanitizer/kernel_launch.hpp"
#include "model/findings.hpp"

namespace clgauge::sanitizer {

/// Which kernels are sanitized.
enum class scope { none, users_kernels, all_kernels };

/// While one exists, each `clgauge::kernel` launches its instrumented twin instead of itself.
class session {
 public:
  session(const clgauge::row& row, sanitizer::scope scope);
  ~session();
  session(const session&) = delete;
  session& operator=(const session&) = delete;

  /// Null if there is none.
  static session* current() { return current_; }

  /// Waits for the twin. Returns false if there is none, so that the caller launches as usual.
  bool launch(const kernel_launch& launch);

  const model::sanitizer_report& report() const { return report_; }

 private:
  static inline session* current_ = nullptr;
  const clgauge::row& row_;
  sanitizer::scope scope_;
  model::sanitizer_report report_;
};

}  // namespace clgauge::sanitizer

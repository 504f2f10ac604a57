#pragma once

#include "clgauge/detail/registry.hpp"
#include "engine/instrumented/twin.hpp"
#include "model/findings.hpp"

namespace clgauge::sanitizer {

/// Which kernels are sanitized.
enum class scope { none, users_kernels, all_kernels };

/// While one exists, each `clgauge::kernel` launches its instrumented twin instead of itself.
class session : public twin_launcher {
 public:
  session(const clgauge::row& row, sanitizer::scope scope) : row_(row), scope_(scope) {}

  bool launch(const kernel_launch& launch) override;

  const model::sanitizer_report& report() const { return report_; }

 private:
  const clgauge::row& row_;
  sanitizer::scope scope_;
  model::sanitizer_report report_;
};

}  // namespace clgauge::sanitizer

#pragma once

#include "clgauge/detail/registry.hpp"
#include "engine/sanitizer/launch_state.hpp"
#include "model/findings.hpp"

namespace clgauge::sanitizer {

/// Puts a launch's log into words, with one finding for each line and kind. A finding is allowed by
/// one of `allowances`, or by a comment at its line, at the other party's or at the kernel's start.
/// If the driver has miscompiled the kernel, the report says that instead.
model::sanitizer_report findings_in_log(const launch_state& state,
                                        const source::kernel_reading& kernel,
                                        const kernel_launch& launch,
                                        std::span<const allowance> allowances);

}  // namespace clgauge::sanitizer

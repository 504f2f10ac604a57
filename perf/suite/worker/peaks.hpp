#pragma once

#include <string>

#include "clgauge/device.hpp"
#include "model/peaks.hpp"

namespace clgauge::perf {

/// Probes `device` for a fraction of a second. `timer` is the value of --timer, by which the launch
/// is timed. Throws if the device gives an error or a wrong result.
model::peaks measure_peaks(device& device, const model::needed_peaks& needed,
                           const std::string& timer);

}  // namespace clgauge::perf

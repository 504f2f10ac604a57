#include "suite/settings.hpp"

#include <fmt/format.h>

#include "engine/device_choice.hpp"

namespace clgauge::verify {

settings& settings::current() {
  static settings instance;
  return instance;
}

device& chosen_device() {
  // Never destroyed: at exit the driver may be gone first.
  static device* const instance = [] {
    const suite_options& options = settings::current().suite;
    const compute::device info = choose_device(options.device_choice);
    fmt::print("Device: {} ({}, driver {})\n", info.name(), info.platform().name(),
               info.driver_version());
    return new device(info, false, options.kernel_dir);
  }();
  return *instance;
}

}  // namespace clgauge::verify

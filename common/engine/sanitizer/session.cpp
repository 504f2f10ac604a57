#include "engine/sanitizer/session.hpp"

#include <fmt/format.h>

#include "engine/sanitizer/findings_in_log.hpp"

namespace clgauge::sanitizer {

bool session::launch(const kernel_launch& launch) {
  if (!launch.is_users && scope_ != scope::all_kernels) return false;
  // A reference kernel may run on another device.
  if (launch.queue.get_context() != row_.device->context()) return false;
  const auto give_up = [&](const std::string& cause) {
    report_.add({.not_sanitized = {fmt::format("kernel {}, since {}", launch.name, cause)}});
    return false;
  };
  const auto found = twin_for(*row_.device, launch, library_for);
  if (!found) return give_up(found.error());
  twin& instrumented = **found;
  launch_state state(*row_.device, instrumented.reading, launch);
  if (const auto queued = instrumented.enqueue(launch, state.buffer()); !queued) {
    return give_up(queued.error());
  }
  state.download();
  report_.add({.launches = 1, .limits = state.limits()});
  report_.add(findings_in_log(state, instrumented.reading, launch, row_.operation->allowances));
  return true;
}

}  // namespace clgauge::sanitizer

#include "comparison/blame.hpp"

#include <fmt/format.h>

namespace clgauge::comparison {

bool may_be_chance(const model::row_error& error) {
  if (error.status == model::status::crashed) return error.was_killed || error.is_before_kernel;
  return error.status == model::status::device_error || error.status == model::status::hung;
}

int failures_to_give_up(part kind, bool may_be_chance) {
  if (kind == part::baseline) return 3;
  return kind == part::contender && may_be_chance ? 2 : 1;
}

void await_start(worker::supervisor& worker, part kind) {
  for (int failures = 1;; ++failures) {
    try {
      return worker.await_worker();
    } catch (const model::row_error& error) {
      if (failures < failures_to_give_up(kind, /*may_be_chance=*/true)) continue;
      const char* whose = kind == part::baseline    ? " of the baseline"
                          : kind == part::candidate ? " of the candidate"
                                                    : "";
      throw environment_error(
          fmt::format("cannot start another worker{}: {}", whose, error.what()));
    }
  }
}

}  // namespace clgauge::comparison

#include "tune/run/confirmation.hpp"

#include "model/printable.hpp"
#include "support/clock.hpp"
#include "tune/run/rejection.hpp"
#include "worker/progress_line.hpp"

namespace clgauge::tune {
namespace {

constexpr std::size_t max_late_challengers = 5;

}  // namespace

bool confirm_trial(trial& tried, const contest& contest, bench& bench, worker::supervisor& worker) {
  while (tried.is_verified() && !tried.is_confirmed) {
    try {
      if (!bench.verify_all_shapes(worker, contest.row_of(tried), tried.sanitizer)) return false;
      tried.is_confirmed = true;
    } catch (const model::row_error& error) {
      reject_unless_forgiven(tried, contest.spaces[tried.space], error,
                             "in verify_suite's checks: ");
    }
  }
  return true;
}

bool confirmer::passes(std::size_t index) {
  trial& tried = contest_.trials[index];
  if (tried.is_verified() && !contest_.can_win(tried)) {
    worker::show_progress(printable("other shapes of " + contest_.label_of(tried)));
    contest_.can_confirm = confirm_trial(tried, contest_, bench_, own_worker());
    trial_log_.add(tried);
  }
  return contest_.can_win(tried);
}

void confirmer::settle_leader(double deadline) {
  const bool has_leader = contest_.leader().has_value();
  std::size_t late = 0;
  for (const std::size_t each : contest_.challengers()) {
    if (has_leader && wall_seconds() > deadline && ++late > max_late_challengers) return;
    if (passes(each)) return;
  }
}

worker::supervisor& confirmer::own_worker() {
  return worker_ ? *worker_ : worker_.emplace(bench_.fresh_worker());
}

}  // namespace clgauge::tune

#include "tune/run/confirmation.hpp"

#include "gate/data/printable.hpp"
#include "support/clock.hpp"
#include "tune/run/failure.hpp"
#include "worker/progress_line.hpp"

namespace clgauge::tune {
namespace {

constexpr std::size_t max_late_challengers = 5;

}  // namespace

bool confirm_trial(trial& tried, const problem& problem, bench& bench, worker::supervisor& worker) {
  while (tried.is_verified() && !tried.is_confirmed) {
    try {
      if (!bench.verify_all_shapes(worker, problem.row_of(tried))) return false;
      tried.is_confirmed = true;
    } catch (const model::row_error& error) {
      reject_unless_forgiven(tried, problem.spaces[tried.space], failure(error),
                             "in verify_suite's checks: ");
    }
  }
  return true;
}

bool confirmer::passes(std::size_t index) {
  trial& tried = problem_.trials[index];
  if (tried.is_verified() && !problem_.can_win(tried)) {
    worker::show_progress(gate::printable("other shapes of " + problem_.label_of(tried)));
    problem_.can_confirm = confirm_trial(tried, problem_, bench_, own_worker());
    journal_.add(tried);
  }
  return problem_.can_win(tried);
}

void confirmer::settle_leader(double deadline) {
  const bool has_leader = problem_.leader().has_value();
  std::size_t late = 0;
  for (const std::size_t each : problem_.challengers()) {
    if (has_leader && wall_seconds() > deadline && ++late > max_late_challengers) return;
    if (passes(each)) return;
  }
}

worker::supervisor& confirmer::own_worker() {
  return worker_ ? *worker_ : worker_.emplace(bench_.fresh_worker());
}

}  // namespace clgauge::tune

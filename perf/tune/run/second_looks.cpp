#include "tune/run/second_looks.hpp"

#include "tune/run/bench.hpp"
#include "tune/run/rejection.hpp"

namespace clgauge::tune {
namespace {

/// Of the search's time so far, for confirmations that pass, and again for retries that fail.
constexpr double futile_share = 0.1;

}  // namespace

bool is_timed_enough(const trial& tried, double best_seconds) {
  constexpr double scheduler_slice = 0.02;  // A single call may have waited this long for a core.
  const std::size_t bursts = tried.samples.size();
  const double seconds = tried.seconds();
  if (bursts == 1) return seconds > 3 * best_seconds + scheduler_slice;
  // The first calls often take twice as long, until the driver's threads have spread over the
  // cores.
  const double clear_loss = bursts < 4 ? 2.5 : 1.3;
  const std::size_t most_bursts = seconds > long_call_seconds ? 2 : 6;
  return seconds > clear_loss * best_seconds || bursts >= most_bursts;
}

std::optional<job> second_looks::next(bool has_spare_time) {
  const double allowance = has_spare_time ? forever : futile_share * (wall_seconds() - start_);
  const std::vector<std::size_t> challengers = contest_.challengers();
  // Where one fast configuration was wrong, others are likely to be. Unless those are weeded out as
  // they come, there would be too many at the end.
  const bool may_confirm =
      has_rejected_a_challenger_ || (confirming_ == 0 && passed_confirmation_seconds_ <= allowance);
  for (const std::size_t index : challengers) {
    if (may_confirm && !in_progress_.contains(index)) return begin(index, /*confirms=*/true);
  }

  // What counts as a hang or a clear loss depends on the best time, which must be settled first.
  const bool is_best_settled = challengers.empty();
  const std::optional<std::size_t> leader = contest_.leader();
  for (std::size_t index = 0; index < contest_.trials.size(); ++index) {
    const trial& tried = contest_.trials[index];
    const bool is_retried = has_second_chance(tried) && failed_retry_seconds_ <= allowance &&
                            (is_best_settled || tried.status != model::status::hung);
    const bool is_timed_further = tried.is_verified() && is_best_settled && leader &&
                                  !is_timed_enough(tried, contest_.trials[*leader].seconds());
    if ((is_retried || is_timed_further) && !in_progress_.contains(index)) {
      return begin(index, /*confirms=*/false);
    }
  }
  return std::nullopt;
}

job second_looks::begin(std::size_t index, bool confirms) {
  in_progress_.insert(index);
  if (confirms) ++confirming_;
  job next{contest_.trials[index], index, confirms};
  if (!next.tried.is_verified()) forgive(next.tried);
  return next;
}

void second_looks::end(const job& done, double seconds) {
  if (done.index) in_progress_.erase(*done.index);
  if (!done.confirms) {
    if (!done.tried.is_verified()) failed_retry_seconds_ += seconds;
    return;
  }
  --confirming_;
  if (done.tried.is_verified()) {
    passed_confirmation_seconds_ += seconds;
  } else {
    has_rejected_a_challenger_ = true;
  }
}

}  // namespace clgauge::tune

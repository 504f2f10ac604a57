#include "slowdown.hpp"

#include <chrono>

#include "fault.hpp"

namespace clgauge::faults {
namespace {

using clock = std::chrono::steady_clock;

/// A shorter pause after a wait is the host's share of the next call, which a library may spend on
/// finding its kernel. A longer one is idleness or untimed work.
constexpr std::chrono::microseconds longest_lead_in{250};

thread_local bool is_awaiting = false;
thread_local clock::time_point start;

}  // namespace

slowdown::slowdown(bool waits) : waits_(waits) {
  if (!is_chosen(fault::slow) || is_awaiting) return;
  is_awaiting = true;
  const clock::time_point now = clock::now();
  if (now - start > longest_lead_in) start = now;
}

slowdown::~slowdown() {
  if (!is_chosen(fault::slow) || !waits_) return;
  is_awaiting = false;
  const clock::time_point now = clock::now();
  const auto delay = (now - start) * (chosen_number() / 100);
  // Spinning, since a sleep overshoots by more than a small GPU call takes.
  for (start = now; start - now < delay;) start = clock::now();
}

}  // namespace clgauge::faults

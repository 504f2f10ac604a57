#pragma once

// How the tuner divides its time among the problems. Kernels of a recorded program get theirs by
// their share of its kernel time, and other problems get equal parts.

#include <span>

#include "support/quantities.hpp"
#include "tune/run/contest.hpp"

namespace clgauge::tune {

/// Puts a program's largest kernels first.
void order_by_share(std::vector<contest>& contests);

/// For the contest at `index`, with those before it done. Nothing if the rest of a program's
/// kernels should be left untuned, since what remains of the limit would confirm no gain.
std::optional<double> seconds_for(std::span<const contest> contests, std::size_t index,
                                  const std::optional<time_limit>& limit);

}  // namespace clgauge::tune

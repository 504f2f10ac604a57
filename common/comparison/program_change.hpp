#pragma once

#include <fmt/format.h>

#include <cmath>
#include <string>

#include "comparison/estimate.hpp"

namespace clgauge::comparison {

/// What the changes of a recorded program's kernels add up to, as a fraction of its kernel time.
/// The bounds are the sums of the kernels' own, so the interval errs on the wide side.
struct program_change {
  bounded_change total{0, 0, 0};
  double measured_share = 0;  ///< The other kernels count as unchanged.

  void add(double share, const bounded_change& change) {
    total = {total.value + share * change.value, total.lower + share * change.lower,
             total.upper + share * change.upper};
    measured_share += share;
  }

  /// Shares are rounded, so those of one program may add up to a little over 1.
  bool is_of_one_program() const { return measured_share > 0 && measured_share <= 1.001; }

  std::string text() const {
    const std::string interval =
        std::isfinite(total.upper)
            ? fmt::format(" [{:+.1f}%, {:+.1f}%]", 100 * total.lower, 100 * total.upper)
            : "";
    return fmt::format(
        "The program's kernel time changes by {:+.1f}%{}, going by kernels that have {:.0f}% of "
        "it.",
        100 * total.value, interval, 100 * measured_share);
  }
};

}  // namespace clgauge::comparison

#pragma once

#include <cstddef>
#include <vector>

namespace clgauge::comparison {

struct trimmed_mean {
  double mean = 0;
  /// Divided by the count, this is the squared standard error of the mean (Tukey and McLaughlin).
  double variance = 0;
};

/// Without the `dropped` lowest values and as many of the highest.
trimmed_mean trim_ends(std::vector<double> values, std::size_t dropped);

}  // namespace clgauge::comparison

#pragma once

#include <vector>

namespace clgauge {

// Each needs at least one value.

double mean(const std::vector<double>& values);
double median(const std::vector<double>& values);

/// Of a sample; zero for a single value.
double standard_deviation(const std::vector<double>& values);

/// The standard deviation over the mean; zero if the mean is.
double coefficient_of_variation(const std::vector<double>& values);

struct trimmed_mean {
  double mean = 0;
  /// Divided by the count, this is the squared standard error of the mean (Tukey and McLaughlin).
  double variance = 0;
};

/// Without the `dropped` lowest values and as many of the highest.
trimmed_mean trim_ends(std::vector<double> values, std::size_t dropped);

}  // namespace clgauge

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

}  // namespace clgauge

#pragma once

#include <cstddef>
#include <vector>

namespace clgauge::gate {

double mean(const std::vector<double>& values);
double median(std::vector<double> values);

/// The sum of squared distances from the mean.
double sum_of_squares(const std::vector<double>& values);

/// Of a sample; zero for a single value.
double standard_deviation(const std::vector<double>& values);
double coefficient_of_variation(const std::vector<double>& values);

// How many standard errors a two-sided interval must reach out to miss with probability `alpha`.

double normal_critical_value(double alpha);
double student_critical_value(double alpha, std::size_t degrees_of_freedom);

/// For a mean that is looked at after every new sample: the intervals of all counts hold at once,
/// so any rule for stopping keeps the error rate. Infinite while there are too few samples.
double sequential_critical_value(double alpha, std::size_t count);

}  // namespace clgauge::gate

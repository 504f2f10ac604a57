#pragma once

// Seeded, made-up times for the simulations of whole gates.

#include <cmath>
#include <random>

#include "model/result.hpp"

namespace clgauge::gate {

/// How far one process is off, in the logarithm, with a standard deviation of about one.
using noise_shape = double (*)(std::mt19937&);

inline double normal(std::mt19937& random) { return std::normal_distribution<>()(random); }
inline double heavy_tailed(std::mt19937& random) {
  return std::student_t_distribution<>(3)(random) / std::sqrt(3.0);
}
inline double skewed(std::mt19937& random) { return std::exponential_distribution<>()(random); }
inline double two_speeds(std::mt19937& random) {
  return static_cast<double>(random() % 2) * 2 + 0.1 * normal(random);
}

/// `spread` is that of the ratio between two processes.
inline model::sample simulated_process(double seconds, noise_shape shape, double spread,
                                       std::mt19937& random) {
  return {1, seconds * std::exp(shape(random) * spread / std::sqrt(2.0))};
}

}  // namespace clgauge::gate

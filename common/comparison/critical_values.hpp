#pragma once

#include <cstddef>
#include <optional>

namespace clgauge::comparison {

// How many standard errors a two-sided interval must reach out to miss with probability `alpha`.

double normal_critical_value(double alpha);
double student_critical_value(double alpha, std::size_t degrees_of_freedom);

/// For a mean that is looked at after every new sample: the intervals of all counts hold at once,
/// so any rule for stopping keeps the error rate. Infinite while there are too few samples.
double sequential_critical_value(double alpha, std::size_t count);

/// The same for a median: how many of `count` samples may lie beyond each end of its interval.
/// Empty while even the whole range of the samples is too narrow.
std::optional<std::size_t> sequential_sign_allowance(double alpha, std::size_t count);

/// Whether `heads` of `tosses` are more than a fair coin gives, by a two-sided sign test.
bool is_clear_majority(double alpha, std::size_t heads, std::size_t tosses);

}  // namespace clgauge::comparison

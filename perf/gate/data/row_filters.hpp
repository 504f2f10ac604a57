#pragma once

#include <string>

#include "gate/data/side.hpp"

namespace clgauge::gate {

/// Two patterns that pick different rows of one suite as the two sides, such as /boost/ and
/// /tuned/.
struct row_filters {
  std::string baseline;
  std::string candidate;

  bool are_given() const { return !baseline.empty() || !candidate.empty(); }
};

/// Keeps each side's rows that its pattern matches. Two rows are partners if their names are equal
/// once the matches are taken out, and the baseline's row is then filed under the candidate's name.
/// Throws usage_error if a pattern is bad, or gives a row of the candidate several partners.
void pair_rows(const row_filters& filters, both_sides& sides);

}  // namespace clgauge::gate

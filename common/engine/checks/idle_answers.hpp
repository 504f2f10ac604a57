#pragma once

// Answers that take no work, and that a tolerance must therefore not accept.

#include <span>

#include "clgauge/detail/argument.hpp"

namespace clgauge {

/// Each member is true if the tolerance accepts that answer although something else is expected.
struct idle_answers {
  const element_type& type;
  clgauge::tolerance tolerance;
  std::span<const std::byte> expected;

  bool accepts_zeros() const;

  /// `initial` is what an in-place argument holds before the call, and empty for any other.
  bool accepts_unchanged(std::span<const std::byte> initial) const;

  /// Expected values that differ only by their rounding are one constant, and then this is false.
  bool accepts_a_constant() const;
};

}  // namespace clgauge

#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "support/expression.hpp"

namespace clgauge {

/// The combinations of some parameters' values that some constraints allow. They are never all
/// held in memory, so there may be billions.
class search_space {
 public:
  struct dimension {
    std::string name;
    std::vector<std::string> values;  ///< Whole numbers, if a constraint names the dimension.
  };

  /// For each dimension, the index of one of its values.
  using point = std::vector<std::size_t>;

  /// A name that is fixed, such as a problem's size, is a dimension with one value. Throws
  /// expression_error if a constraint names no dimension.
  search_space(std::vector<dimension> dimensions, const std::vector<std::string>& constraints);

  const std::vector<dimension>& dimensions() const { return dimensions_; }

  /// The first constraint that `indices` breaks, or null. Throws expression_error if that one
  /// cannot be worked out, as for a division by zero.
  const expression* broken_constraint(std::span<const std::size_t> indices) const;

  /// A point at which a constraint cannot be worked out is not allowed.
  bool allows(std::span<const std::size_t> indices) const;

  /// Visits the allowed points, the last dimension changing fastest, while `visit` returns true. A
  /// constraint is tried as soon as its names have values, so what it forbids is skipped as a
  /// whole. Returns false if it gave up after trying `max_steps` values.
  bool for_each_allowed(const std::function<bool(const point&)>& visit,
                        std::size_t max_steps = SIZE_MAX) const;

  /// Throws usage_error if that takes more than `max_steps_to_first` steps to find out.
  std::optional<point> first_allowed() const;
  static constexpr std::size_t max_steps_to_first = 20'000'000;

 private:
  struct constraint {
    expression condition;
    std::vector<std::size_t> dimensions;  ///< Those of the condition's names.
    std::size_t last_dimension = 0;
  };

  bool holds(const constraint& each, std::span<const std::size_t> indices) const;
  bool passes_at(std::size_t dimension, std::span<const std::size_t> indices) const;

  std::vector<dimension> dimensions_;
  std::vector<std::vector<std::int64_t>> numbers_;  ///< The values that constraints use.
  std::vector<constraint> constraints_;
};

}  // namespace clgauge

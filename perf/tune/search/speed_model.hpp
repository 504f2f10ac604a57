#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "support/search_space.hpp"

namespace clgauge::tune {

using point = search_space::point;

/// For each dimension and value: whether it is a whole number, but no power of two or zero.
std::vector<std::vector<bool>> irregular_values(const search_space& space);

/// A Gaussian process that predicts the speed of a fixed list of candidates from that of the ones
/// that were tried. Candidates are named by their index in that list.
class speed_model {
 public:
  /// At most `capacity` candidates may be added.
  speed_model(const search_space& space, const std::vector<point>& candidates,
              std::size_t capacity);
  ~speed_model();

  /// Notes that a candidate is being tried, or was.
  void add(std::size_t candidate);

  /// For each candidate, the best speed that it may plausibly have, as a fraction of the best so
  /// far. `speeds` are those of the added candidates, in order: zero for one that failed, and empty
  /// for one that is still being tried.
  std::vector<float> promise(const std::vector<std::optional<double>>& speeds) const;

 private:
  struct state;
  std::unique_ptr<state> state_;
};

}  // namespace clgauge::tune

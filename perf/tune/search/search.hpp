#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <random>
#include <vector>

#include "tune/search/speed_model.hpp"

namespace clgauge::tune {

/// All allowed points, unless they are too many to hold or too slow to find.
std::optional<std::vector<point>> list_allowed(const search_space& space);

/// Proposes each allowed point of a space once, the most promising first. So it is exhaustive if it
/// is given the time, and has made good use of the time if it is not.
class search {
 public:
  /// `listed` is what `list_allowed` gave. `start` is proposed first. `space` must outlive this.
  search(const search_space& space, std::optional<std::vector<point>> listed, point start,
         std::uint64_t seed);

  /// Empty once no untried point can be found. Several points may await their results at once.
  std::optional<point> next();

  /// `seconds` is empty for a point that failed. The point need not have been proposed.
  void report(const point& tried, std::optional<double> seconds);

  /// Empty if the allowed points were too many to count.
  std::optional<std::size_t> size() const;

  /// Whether every allowed point is known to have a result.
  bool is_complete() const;

 private:
  struct outcome {
    std::size_t order = 0;
    std::optional<double> speed;  ///< Zero if it failed, and empty while it is being tried.
  };
  using tried_points = std::map<point, outcome>;

  std::optional<std::size_t> choose();
  void rebuild_model();
  std::vector<tried_points::const_iterator> points_to_learn_from() const;
  std::vector<point> draw_candidates(const std::vector<tried_points::const_iterator>& known);
  void change_at_random(point& changed, std::size_t dimensions);

  const search_space& space_;
  bool is_listed_;
  bool has_proposed_all_ = false;
  point start_;
  std::mt19937_64 random_;
  tried_points tried_;

  /// What the model knows: all points of a listed space, or else a changing sample.
  std::vector<point> candidates_;
  std::vector<bool> is_untried_;
  std::optional<speed_model> model_;
  std::vector<tried_points::const_iterator> modelled_;
  std::size_t steps_until_rebuild_ = 0;
};

}  // namespace clgauge::tune

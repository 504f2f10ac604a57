#pragma once

#include <string>
#include <vector>

#include "tune/search/search.hpp"
#include "worker/protocol.hpp"

namespace clgauge::tune {

/// The configurations of one implementation on one problem: points to the search, and rows to a
/// worker.
class row_space {
 public:
  explicit row_space(worker::tuning_space described);

  const worker::tuning_space& described() const { return described_; }
  const search_space& points() const { return points_; }
  const point& start() const { return start_; }

  model::row_description row_at(const point& at) const;

  /// An object with each parameter's value.
  json values_at(const point& at) const;

  /// The reverse of `values_at`. Empty if the values are not those of an allowed point.
  std::optional<point> point_with(const json& values) const;

  /// Such as "TILE=16 UNROLL=4", with only the parameters that have several values, if any has.
  std::string label_at(const point& at) const;

  /// The -D options of the parameters that are macros.
  std::string options_at(const point& at) const;

  /// Whether a parameter of that name has several values.
  bool is_searched(const std::string& name) const;

  /// `at` with the start's values for the parameters of those names. `where` may forbid the result.
  point with_start_values(point at, const std::vector<std::string>& names) const;

  /// Whether a wrong result there is no fault of the kernel's.
  bool may_change_result(const point& at) const;

 private:
  worker::tuning_space described_;
  search_space points_;  ///< The parameters, and then the problem's axes, which constraints name.
  point start_;
};

}  // namespace clgauge::tune

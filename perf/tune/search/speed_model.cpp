// The model keeps L, the Cholesky factor of the tried points' covariance, and for all candidates
// V = K(candidates, tried) L^-T. A further point adds a row to L and a column to V, so a step costs
// one product of V with a vector, and nothing is ever factorised anew.
//
// Only this file includes Eigen, which is slow to compile.

#include "tune/search/speed_model.hpp"

#include <Eigen/Core>
#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstdint>

namespace clgauge::tune {
namespace {

// Two points' covariance is exp(-distance), and each dimension adds these to the distance.
constexpr float for_any_difference = 0.06F;
constexpr float for_the_whole_range = 0.2F;  ///< In proportion to the difference in rank.
constexpr float for_one_irregular = 0.15F;   ///< If only one of the values is a power of two.

constexpr float noise_variance = 1e-3F;
constexpr float optimism = 3;  ///< In standard deviations.

/// Hardware favours powers of two, so each value that is none costs a candidate this much promise.
constexpr float irregular_penalty = 0.08F;

std::optional<std::int64_t> as_integer(const std::string& text) {
  std::int64_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

/// Each value's rank, from 0 to 1. Empty unless all values are numbers.
std::vector<float> ranks_of(const std::vector<std::string>& values) {
  std::vector<std::int64_t> numbers;
  for (const std::string& value : values) {
    const std::optional<std::int64_t> number = as_integer(value);
    if (!number) return {};
    numbers.push_back(*number);
  }
  std::vector<std::int64_t> sorted = numbers;
  std::ranges::sort(sorted);
  std::vector<float> ranks(numbers.size());
  std::ranges::transform(numbers, ranks.begin(), [&](std::int64_t number) {
    return static_cast<float>(std::ranges::lower_bound(sorted, number) - sorted.begin()) /
           std::max(static_cast<float>(sorted.size() - 1), 1.0F);
  });
  return ranks;
}

struct modelled_dimension {
  std::vector<float> ranks;
  std::vector<bool> is_irregular;
  std::vector<std::uint32_t> value_of_candidate;

  /// This dimension's factor in the covariance of each value with `other`.
  std::vector<float> likeness_to(std::size_t other) const {
    std::vector<float> likeness(is_irregular.size(), 1);
    for (std::size_t value = 0; value < likeness.size(); ++value) {
      if (value == other) continue;
      const float apart = ranks.empty() ? 1 : std::abs(ranks[value] - ranks[other]);
      likeness[value] =
          std::exp(-for_any_difference - for_the_whole_range * apart -
                   (is_irregular[value] != is_irregular[other] ? for_one_irregular : 0));
    }
    return likeness;
  }
};

}  // namespace

std::vector<std::vector<bool>> irregular_values(const search_space& space) {
  std::vector<std::vector<bool>> all;
  for (const search_space::dimension& dimension : space.dimensions()) {
    std::vector<bool>& marks = all.emplace_back();
    for (const std::string& value : dimension.values) {
      const std::int64_t number = as_integer(value).value_or(0);
      marks.push_back(number > 0 && !std::has_single_bit(static_cast<std::uint64_t>(number)));
    }
  }
  return all;
}

struct speed_model::state {
  std::vector<modelled_dimension> dimensions;
  Eigen::Index added = 0;
  Eigen::MatrixXf factor_transposed;  ///< L^T, so that a row of L is contiguous.
  Eigen::MatrixXf projections;        ///< V.
  Eigen::ArrayXf variance;
  Eigen::ArrayXf penalty;
};

speed_model::speed_model(const search_space& space, const std::vector<point>& candidates,
                         std::size_t capacity)
    : state_(std::make_unique<state>()) {
  const auto count = std::ssize(candidates);
  const auto columns = static_cast<Eigen::Index>(capacity);
  state_->factor_transposed.resize(columns, columns);
  state_->projections.resize(count, columns);
  state_->variance.setOnes(count);
  state_->penalty.setZero(count);
  const std::vector<std::vector<bool>> irregular = irregular_values(space);
  for (std::size_t at = 0; at < irregular.size(); ++at) {
    if (irregular[at].size() == 1) continue;
    modelled_dimension dimension{ranks_of(space.dimensions()[at].values), irregular[at], {}};
    for (const point& candidate : candidates) {
      if (irregular[at][candidate[at]]) {
        state_->penalty[std::ssize(dimension.value_of_candidate)] += irregular_penalty;
      }
      dimension.value_of_candidate.push_back(static_cast<std::uint32_t>(candidate[at]));
    }
    state_->dimensions.push_back(std::move(dimension));
  }
}

speed_model::~speed_model() = default;

void speed_model::add(std::size_t candidate) {
  state& model = *state_;
  Eigen::VectorXf covariance = Eigen::VectorXf::Ones(model.variance.size());
  for (const modelled_dimension& dimension : model.dimensions) {
    const std::vector<float> likeness =
        dimension.likeness_to(dimension.value_of_candidate[candidate]);
    float* next = covariance.data();
    for (const std::uint32_t value : dimension.value_of_candidate) *next++ *= likeness[value];
  }
  const Eigen::Index earlier = model.added++;
  const Eigen::VectorXf row =
      model.projections.row(static_cast<Eigen::Index>(candidate)).head(earlier);
  const float diagonal =
      std::sqrt(std::max(1 + noise_variance - row.squaredNorm(), noise_variance));
  model.factor_transposed.col(earlier).head(earlier) = row;
  model.factor_transposed(earlier, earlier) = diagonal;
  covariance.noalias() -= model.projections.leftCols(earlier) * row;
  model.projections.col(earlier) = covariance / diagonal;
  model.variance -= model.projections.col(earlier).array().square();
}

std::vector<float> speed_model::promise(const std::vector<std::optional<double>>& speeds) const {
  const state& model = *state_;
  double best = 0;
  double sum = 0;
  float known = 0;
  for (const std::optional<double>& speed : speeds) {
    if (!speed) continue;
    best = std::max(best, *speed);
    sum += *speed;
    ++known;
  }
  // While nothing has worked, a unit spread sends the search far from what has failed.
  float spread = 1;
  float mean = 0;
  // L^-1 (speeds - mean). A point that is still being tried is taken to be just as predicted: that
  // leaves the predictions alone, but keeps other workers away from it.
  Eigen::VectorXf surprises = Eigen::VectorXf::Zero(model.added);
  if (best > 0) {
    mean = static_cast<float>(sum / best) / known;
    for (Eigen::Index at = 0; at < model.added; ++at) {
      const std::optional<double>& speed = speeds[static_cast<std::size_t>(at)];
      if (!speed) continue;
      const float predicted =
          mean + model.factor_transposed.col(at).head(at).dot(surprises.head(at));
      surprises[at] =
          (static_cast<float>(*speed / best) - predicted) / model.factor_transposed(at, at);
    }
    spread = std::sqrt(surprises.squaredNorm() / known);
  }
  const Eigen::ArrayXf bounds = (model.projections.leftCols(model.added) * surprises).array() +
                                mean + optimism * spread * model.variance.max(0).sqrt() -
                                model.penalty;
  return {bounds.begin(), bounds.end()};
}

}  // namespace clgauge::tune

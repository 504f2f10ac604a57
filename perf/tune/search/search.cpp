#include "tune/search/search.hpp"

#include <algorithm>
#include <set>

namespace clgauge::tune {
namespace {

constexpr std::size_t max_listed = 20'000;
constexpr std::size_t max_listing_steps = 1'000'000;  ///< A fraction of a second.

/// Before these, the model has nothing to go by.
constexpr std::size_t random_tries = 10;

/// Among those, each value that is no power of two makes a point this much less likely.
constexpr double irregular_odds = 0.3;

// The model's time and memory grow with its points. So it starts afresh now and then, from the
// fastest points and the latest ones.
constexpr std::size_t points_kept = 200;
constexpr std::size_t steps_per_listed_model = 200;
constexpr std::size_t steps_per_sample = 12;

// A sample of a large space: points near the fastest ones, and points anywhere.
constexpr std::size_t fastest_points = 5;
constexpr std::size_t near_candidates = 1000;
constexpr std::size_t far_candidates = 1000;
constexpr std::size_t attempts_per_candidate = 20;

}  // namespace

std::optional<std::vector<point>> list_allowed(const search_space& space) {
  std::vector<point> all;
  const auto keep = [&](const point& allowed) {
    all.push_back(allowed);
    return all.size() <= max_listed;
  };
  if (space.for_each_allowed(keep, max_listing_steps) && all.size() <= max_listed) return all;
  return std::nullopt;
}

search::search(const search_space& space, std::optional<std::vector<point>> listed, point start,
               std::uint64_t seed)
    : space_(space),
      is_listed_(listed.has_value()),
      start_(std::move(start)),
      random_(seed),
      candidates_(std::move(listed).value_or(std::vector<point>())) {
  std::ranges::sort(candidates_);
}

std::optional<point> search::next() {
  if (tried_.try_emplace(start_, outcome{tried_.size(), {}}).second) return start_;
  if (has_proposed_all_) return std::nullopt;
  std::optional<std::size_t> chosen;
  if (steps_until_rebuild_ > 0) chosen = choose();
  if (!chosen) {
    rebuild_model();
    chosen = choose();
  }
  if (!chosen) return std::nullopt;
  --steps_until_rebuild_;
  is_untried_[*chosen] = false;
  model_->add(*chosen);  // NOLINT(bugprone-unchecked-optional-access): it was built above.
  modelled_.emplace_back(tried_.emplace(candidates_[*chosen], outcome{tried_.size(), {}}).first);
  return candidates_[*chosen];
}

void search::report(const point& tried, std::optional<double> seconds) {
  const auto [entry, is_new] = tried_.try_emplace(tried, outcome{tried_.size(), {}});
  entry->second.speed = seconds ? 1 / *seconds : 0;
  if (is_new) steps_until_rebuild_ = 0;
}

std::optional<std::size_t> search::size() const {
  if (is_listed_) return candidates_.size();
  return has_proposed_all_ ? std::optional(tried_.size()) : std::nullopt;
}

bool search::is_complete() const {
  return size() == tried_.size() && std::ranges::all_of(tried_, [](const auto& each) {
           return each.second.speed.has_value();
         });
}

std::optional<std::size_t> search::choose() {
  if (!model_ || std::ranges::count(is_untried_, true) == 0) return std::nullopt;
  if (tried_.size() < random_tries) {
    const std::vector<std::vector<bool>> irregular = irregular_values(space_);
    std::vector<double> odds(is_untried_.begin(), is_untried_.end());
    for (std::size_t index = 0; index < odds.size(); ++index) {
      for (std::size_t at = 0; at < irregular.size(); ++at) {
        if (irregular[at][candidates_[index][at]]) odds[index] *= irregular_odds;
      }
    }
    return std::discrete_distribution<std::size_t>(odds.begin(), odds.end())(random_);
  }
  std::vector<std::optional<double>> speeds(modelled_.size());
  std::ranges::transform(modelled_, speeds.begin(), [](auto each) { return each->second.speed; });
  const std::vector<float> promise = model_->promise(speeds);
  std::optional<std::size_t> best;
  for (std::size_t index = 0; index < promise.size(); ++index) {
    if (is_untried_[index] && (!best || promise[index] > promise[*best])) best = index;
  }
  return best;
}

void search::rebuild_model() {
  modelled_ = points_to_learn_from();
  if (!is_listed_) candidates_ = draw_candidates(modelled_);
  is_untried_.clear();
  for (const point& candidate : candidates_) is_untried_.push_back(!tried_.contains(candidate));
  if (is_listed_) has_proposed_all_ = std::ranges::count(is_untried_, true) == 0;
  steps_until_rebuild_ = is_listed_ ? steps_per_listed_model : steps_per_sample;
  model_.emplace(space_, candidates_, modelled_.size() + steps_until_rebuild_);
  for (const auto known : modelled_) {
    const auto found = std::ranges::lower_bound(candidates_, known->first);
    model_->add(static_cast<std::size_t>(found - candidates_.begin()));
  }
}

/// The fastest come first.
std::vector<search::tried_points::const_iterator> search::points_to_learn_from() const {
  std::vector<tried_points::const_iterator> points;
  for (auto each = tried_.begin(); each != tried_.end(); ++each) points.push_back(each);
  std::ranges::stable_sort(points, std::greater(), [](auto each) { return each->second.speed; });
  if (points.size() > points_kept) {
    std::ranges::sort(points.begin() + points_kept / 2, points.end(), std::greater(),
                      [](auto each) { return each->second.order; });
    points.resize(points_kept);
  }
  return points;
}

/// Sorted, and with the `known` points among them.
std::vector<point> search::draw_candidates(const std::vector<tried_points::const_iterator>& known) {
  std::set<point> drawn;
  const auto draw = [&](std::size_t count, const auto& make_point) {
    const std::size_t goal = drawn.size() + count;
    for (std::size_t attempt = 0; attempt < attempts_per_candidate * count && drawn.size() < goal;
         ++attempt) {
      point made = make_point();
      if (space_.allows(made) && !tried_.contains(made)) drawn.insert(std::move(made));
    }
  };
  const auto near_one_of = [&](std::size_t first_points) {
    point changed = known[random_() % std::min(first_points, known.size())]->first;
    change_at_random(changed, 1 + random_() % 3);
    return changed;
  };
  draw(near_candidates, [&] { return near_one_of(fastest_points); });
  draw(far_candidates, [&] {
    point anywhere = start_;
    change_at_random(anywhere, 4 * anywhere.size());
    return anywhere;
  });
  // Where constraints allow almost no random point, those near any allowed one still spread out.
  draw(near_candidates + far_candidates - drawn.size(), [&] { return near_one_of(known.size()); });
  if (drawn.empty()) {
    const auto keep = [&](const point& allowed) {
      if (!tried_.contains(allowed)) drawn.insert(allowed);
      return drawn.size() < far_candidates;
    };
    has_proposed_all_ =
        space_.for_each_allowed(keep, search_space::max_steps_to_first) && drawn.empty();
  }
  for (const auto each : known) drawn.insert(each->first);
  return {drawn.begin(), drawn.end()};
}

void search::change_at_random(point& changed, std::size_t dimensions) {
  for (std::size_t done = 0; done < dimensions; ++done) {
    const std::size_t at = random_() % changed.size();
    changed[at] = random_() % space_.dimensions()[at].values.size();
  }
}

}  // namespace clgauge::tune

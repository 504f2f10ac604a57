#include "tune/run/contest.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace clgauge::tune {

double trial::seconds() const {
  double least = forever;
  for (const model::sample& burst : samples) least = std::min(least, burst.seconds_per_call());
  return least;
}

std::string contest::label_of(const trial& tried) const {
  const row_space& space = spaces[tried.space];
  std::string values = space.label_at(tried.at);
  if (spaces.size() == 1 && !values.empty()) return values;
  return std::string(trim(space.described().start.implementation + " " + values));
}

std::optional<std::size_t> contest::find(std::size_t space, const point& at) const {
  for (std::size_t index = 0; index < trials.size(); ++index) {
    if (trials[index].space == space && trials[index].at == at) return index;
  }
  return std::nullopt;
}

std::optional<std::size_t> contest::start() const { return find(0, spaces.front().start()); }

std::vector<std::size_t> contest::fastest_trials() const {
  std::vector<std::size_t> verified;
  for (std::size_t index = 0; index < trials.size(); ++index) {
    if (trials[index].is_verified()) verified.push_back(index);
  }
  std::ranges::stable_sort(verified, {}, [&](std::size_t at) { return trials[at].seconds(); });
  return verified;
}

std::optional<std::size_t> contest::leader() const {
  for (const std::size_t each : fastest_trials()) {
    if (can_win(trials[each])) return each;
  }
  return std::nullopt;
}

std::vector<std::size_t> contest::challengers() const {
  std::vector<std::size_t> fastest = fastest_trials();
  fastest.erase(std::ranges::find_if(fastest, [&](std::size_t at) { return can_win(trials[at]); }),
                fastest.end());
  return fastest;
}

std::optional<ranking> contest::ranking() const {
  if (finals) return finals;
  return leader().transform(
      [&](std::size_t at) { return tune::ranking{at, trials[at].seconds()}; });
}

void reject_what_failed_elsewhere(contest& rejecting, const std::vector<contest>& all) {
  const auto key_of = [](const contest& owner, const trial& tried) {
    const row_space& space = owner.spaces[tried.space];
    const model::row_description& row = space.described().start;
    return json_text({row.operation, row.implementation, space.values_at(tried.at)});
  };
  std::map<std::string, std::pair<model::status, std::string>> failures;
  for (const contest& other : all) {
    // If nothing works on a problem, that says nothing of any one configuration.
    if (&other == &rejecting || !other.ranking()) continue;
    for (const trial& tried : other.trials) {
      if (tried.status != model::status::wrong && tried.status != model::status::crashed) continue;
      if (tried.may_be_bad_luck) continue;
      failures.try_emplace(key_of(other, tried), tried.status,
                           "on " + other.described().start.problem + ": " + tried.reason);
    }
  }
  for (trial& tried : rejecting.trials) {
    const auto failure = failures.find(key_of(rejecting, tried));
    if (!tried.is_verified() || failure == failures.end()) continue;
    tried = {tried.space, tried.at, failure->second.first, failure->second.second};
  }
  if (!rejecting.finals) return;
  const auto is_rejected = [&](std::size_t index) {
    return !rejecting.trials[index].is_verified();
  };
  if (is_rejected(rejecting.finals->winner) ||
      std::ranges::any_of(rejecting.finals->rivals, is_rejected, &rival::trial)) {
    rejecting.finals.reset();
  }
}

std::vector<contest> contests_of(std::vector<worker::tuning_space> spaces) {
  std::stable_partition(spaces.begin(), spaces.end(),
                        [](const auto& space) { return !space.axes.empty(); });
  std::vector<contest> contests;
  for (const worker::tuning_space& space : spaces) {
    auto same = std::ranges::find(contests, space.start.problem, [](const contest& each) {
      return each.described().start.problem;
    });
    if (same == contests.end() && space.axes.empty()) continue;
    (same == contests.end() ? contests.emplace_back() : *same).spaces.emplace_back(space);
  }
  return contests;
}

}  // namespace clgauge::tune

#include "tune/run/idle_names.hpp"

#include <algorithm>

namespace clgauge::tune {
namespace {

std::vector<std::string> idle_names_at(const row_space& space, const point& at,
                                       worker::supervisor& worker) {
  std::vector<std::string> names = worker.idle_names(space.row_at(at));
  std::erase_if(names, [&](const std::string& name) { return !space.is_searched(name); });
  return names;
}

/// `at` with the start's value for one more of `names`. Empty if `where` allows none such.
std::optional<point> step_towards_start(const row_space& space, const point& at,
                                        const std::vector<std::string>& names) {
  for (const std::string& name : names) {
    point twin = space.with_start_values(at, {name});
    if (twin != at && space.points().allows(twin)) return twin;
  }
  return std::nullopt;
}

/// A twin that the search has not reached is the same program, so it takes over the times.
std::size_t trial_of_twin(contest& contest, const trial& original, const point& at) {
  if (const auto tried = contest.find(original.space, at)) return *tried;
  contest.trials.push_back(
      {.space = original.space, .at = at, .samples = original.samples, .opened = original.opened});
  return contest.trials.size() - 1;
}

}  // namespace

void reset_idle_names(contest& contest, ranking& ranked, confirmer& confirmer) {
  const trial winner = contest.trials[ranked.winner];
  const row_space& space = contest.spaces[winner.space];
  point at = winner.at;
  std::vector<std::string> names = idle_names_at(space, at, confirmer.own_worker());
  ranked.idle_names = names;
  // Two names can each be idle only because of the other's value, as in `#if A || B`. So one name
  // is reset at a time, and the suite is asked again.
  while (const std::optional<point> twin = step_towards_start(space, at, names)) {
    at = *twin;
    names = idle_names_at(space, at, confirmer.own_worker());
  }
  if (const std::size_t twin = trial_of_twin(contest, winner, at); confirmer.passes(twin)) {
    ranked.winner = twin;
    ranked.idle_names = names;
  }

  // The winner's twins are no rivals of it.
  const auto without_idle_values = [&](std::size_t index) {
    return space.with_start_values(contest.trials[index].at, ranked.idle_names);
  };
  std::erase_if(ranked.rivals, [&](const rival& other) {
    return contest.trials[other.trial].space == winner.space &&
           without_idle_values(other.trial) == without_idle_values(ranked.winner);
  });
}

}  // namespace clgauge::tune

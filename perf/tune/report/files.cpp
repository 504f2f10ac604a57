#include "model/result_file.hpp"
#include "tune/report/reports.hpp"
#include "tune/run/ranking.hpp"

namespace clgauge::tune {
namespace {

json interval_plus(double offset, const gate::bounded_change& change) {
  return {{"value", offset + change.value},
          {"lower", offset + change.lower},
          {"upper", offset + change.upper}};
}

json configuration(const problem& problem, const trial& tried) {
  const model::row row = problem.row_of(tried);
  return {{"name", row.name},
          {"implementation", row.implementation},
          {"tuning", problem.spaces[tried.space].values_at(tried.at)}};
}

void add_winner(const problem& problem, const ranking& ranking, json& entry) {
  const trial& winner = problem.trials[ranking.winner];
  entry.update(configuration(problem, winner));
  entry.update({{"options", problem.spaces[winner.space].options_at(winner.at)},
                {"flags", problem.row_of(winner).reproduce},
                {"seconds", ranking.seconds},
                {"processes", ranking.processes},
                {"confirmed", winner.is_confirmed},
                {"idle_names", ranking.idle_names}});
  if (!winner.forgiven_failure.empty()) entry["failed_once"] = winner.forgiven_failure;
  if (problem.start() == ranking.winner && ranking.processes > 0) {
    entry["gain"] = interval_plus(1, {0, 0, 0});
  } else if (const rival* start = start_among(ranking, problem)) {
    entry["gain"] = interval_plus(1, start->slower_by);
  }
  for (const rival& other : ranking.rivals) {
    if (!ties(other)) continue;
    json& tie = entry["ties"].emplace_back(configuration(problem, problem.trials[other.trial]));
    tie["slower_by"] = interval_plus(0, other.slower_by);
  }
}

json entry_of(const problem& problem) {
  const model::row& start = problem.described().start;
  json entry{{"problem", start.problem},
             {"operation", start.operation},
             {"n", start.n},
             {"tuning", nullptr},
             {"gain", nullptr},
             {"ties", json::array()},
             {"start", configuration(problem, {0, problem.spaces.front().start()})},
             {"tried", problem.trials.size()},
             {"unchecked", problem.challengers().size()},
             {"resumed", problem.resumed_trials},
             {"configurations", problem.size ? json(*problem.size) : json()},
             {"exhaustive", problem.is_exhausted}};
  if (start.type.empty()) entry.erase("n");
  if (const std::optional<ranking> ranking = problem.ranking())
    add_winner(problem, *ranking, entry);
  json& rejected = entry["rejected"] = json::array();
  for (const trial& tried : problem.trials) {
    if (tried.is_verified()) continue;
    rejected.emplace_back(configuration(problem, tried))
        .update({{"status", status_name(tried.status)}, {"reason", tried.reason}});
  }
  return entry;
}

}  // namespace

json winners_file(const findings& found) {
  json winners = json::array();
  for (const problem& each : found.problems) winners.push_back(entry_of(each));
  return {{"context", found.context}, {"winners", winners}};
}

json results_file(const findings& found) {
  std::vector<model::result> results;
  for (const problem& each : found.problems) {
    for (const trial& tried : each.trials) {
      results.push_back({each.row_of(tried), tried.status, tried.reason, tried.samples});
      if (tried.is_verified()) tried.opened.describe(results.back());
    }
  }
  return model::result_file(found.context, results);
}

}  // namespace clgauge::tune

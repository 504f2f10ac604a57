#include "model/result_file.hpp"
#include "tune/report/reports.hpp"
#include "tune/run/ranking.hpp"

namespace clgauge::tune {
namespace {

json interval_plus(double offset, const comparison::bounded_change& change) {
  return {{"value", offset + change.value},
          {"lower", offset + change.lower},
          {"upper", offset + change.upper}};
}

json configuration(const contest& contest, const trial& tried) {
  const model::row_description row = contest.row_of(tried);
  return {{"name", row.name},
          {"implementation", row.implementation},
          {"tuning", contest.spaces[tried.space].values_at(tried.at)}};
}

void add_winner(const contest& contest, const ranking& ranking, json& entry) {
  const trial& winner = contest.trials[ranking.winner];
  entry.update(configuration(contest, winner));
  entry.update({{"options", contest.spaces[winner.space].options_at(winner.at)},
                {"flags", contest.row_of(winner).reproduce},
                {"seconds", ranking.seconds},
                {"processes", ranking.processes},
                {"confirmed", winner.is_confirmed},
                {"idle_names", ranking.idle_names}});
  if (!winner.forgiven_failure.empty()) entry["failed_once"] = winner.forgiven_failure;
  if (!winner.sanitizer.is_empty()) entry["sanitizer"] = winner.sanitizer;
  if (contest.start() == ranking.winner && ranking.processes > 0) {
    entry["gain"] = interval_plus(1, {0, 0, 0});
  } else if (const rival* start = start_among(ranking, contest)) {
    entry["gain"] = interval_plus(1, start->slower_by);
  }
  for (const rival& other : ranking.rivals) {
    if (!ties(other)) continue;
    json& tie = entry["ties"].emplace_back(configuration(contest, contest.trials[other.trial]));
    tie["slower_by"] = interval_plus(0, other.slower_by);
  }
}

json entry_of(const contest& contest) {
  const model::row_description& start = contest.described().start;
  json entry{{"problem", start.problem},
             {"operation", start.operation},
             {"n", start.n},
             {"tuning", nullptr},
             {"gain", nullptr},
             {"ties", json::array()},
             {"start", configuration(contest, {0, contest.spaces.front().start()})},
             {"tried", contest.trials.size()},
             {"unchecked", contest.challengers().size()},
             {"resumed", contest.resumed_trials},
             {"configurations", contest.size ? json(*contest.size) : json()},
             {"exhaustive", contest.is_exhausted}};
  if (start.type.empty()) entry.erase("n");
  if (const std::optional<ranking> ranking = contest.ranking())
    add_winner(contest, *ranking, entry);
  json& rejected = entry["rejected"] = json::array();
  for (const trial& tried : contest.trials) {
    if (tried.is_verified()) continue;
    rejected.emplace_back(configuration(contest, tried))
        .update({{"status", status_name(tried.status)}, {"reason", tried.reason}});
  }
  return entry;
}

}  // namespace

json winners_file(const findings& found) {
  json winners = json::array();
  for (const contest& each : found.contests) winners.push_back(entry_of(each));
  json file{{"context", found.context}, {"winners", winners}};
  for (const model::row_description& row : found.untuned) file["untuned"].push_back(row.problem);
  if (const auto program = gain_of_program(found)) {
    file["program"] = {{"change", interval_plus(0, program->total)},
                       {"measured_share", program->measured_share}};
  }
  return file;
}

json results_file(const findings& found) {
  std::vector<model::result> results;
  for (const contest& each : found.contests) {
    for (const trial& tried : each.trials) {
      results.push_back({each.row_of(tried), tried.status, tried.reason, tried.samples});
      results.back().wrong_outputs = tried.wrong_outputs;
      if (tried.is_verified()) tried.opened.describe(results.back());
    }
  }
  return model::result_file(found.context, results);
}

}  // namespace clgauge::tune

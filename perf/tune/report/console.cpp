#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "model/printable.hpp"
#include "support/text.hpp"
#include "tune/report/reports.hpp"
#include "tune/run/ranking.hpp"

namespace clgauge::tune {
namespace {

constexpr std::size_t max_failures_shown = 10;
constexpr std::size_t max_infeasible_shown = 3;
constexpr std::size_t max_reason_length = 200;

std::string line(const std::string& title, const std::string& text) {
  return fmt::format("  {:<13}{}\n", title, printable(text));
}

/// The first line, or for a failed build the compiler's first error.
std::string short_reason(const std::string& reason) {
  const std::vector<std::string> lines = split(reason, '\n');
  const auto error = std::ranges::find_if(
      lines, [](const std::string& each) { return each.find("error:") != std::string::npos; });
  return (error == lines.end() ? lines.front() : "does not compile: " + *error)
      .substr(0, max_reason_length);
}

std::string coverage(const contest& contest) {
  const std::size_t tried = contest.trials.size();
  std::string text = contest.size == 1      ? "the only configuration"
                     : contest.is_exhausted ? fmt::format("all {} configurations", tried)
                     : contest.size ? fmt::format("{} of {} configurations", tried, *contest.size)
                                    : fmt::format("{} of very many configurations", tried);
  if (contest.resumed_trials > 0)
    text += fmt::format(", {} in earlier runs", contest.resumed_trials);
  std::map<model::status, std::size_t> counts;
  for (const trial& each : contest.trials) ++counts[each.status];
  const char* separator = ": ";
  for (const auto& [status, count] : counts) {
    text += fmt::format("{}{} {}", std::exchange(separator, ", "), count, status_name(status));
  }
  return text;
}

std::string rejected_lines(const contest& contest) {
  std::map<model::status, std::vector<const trial*>> by_status;
  for (const trial& each : contest.trials) {
    if (!each.is_verified()) by_status[each.status].push_back(&each);
  }
  std::string text;
  for (const auto& [status, trials] : by_status) {
    const std::size_t shown =
        std::min(trials.size(),
                 status == model::status::left_out ? max_infeasible_shown : max_failures_shown);
    for (std::size_t index = 0; index < shown; ++index) {
      text += line(status_name(status),
                   contest.label_of(*trials[index]) + ": " + short_reason(trials[index]->reason));
    }
    if (shown == trials.size()) continue;
    text += line("", fmt::format("and {} more, which --json lists", trials.size() - shown));
  }
  return text;
}

std::string gain_text(const contest& contest, const ranking& ranking) {
  if (ranking.processes == 0) return "unknown, since the finals did not end";
  if (contest.start() == ranking.winner) return "none: the starting configuration wins";
  const rival* measured = start_among(ranking, contest);
  if (measured == nullptr) return "unknown, since the starting configuration has no time";
  const auto [value, lower, upper] = measured->slower_by;
  return fmt::format("{:.2f}x ({:.0f}% interval {:.2f}x to {:.2f}x) over the start, {} at {}",
                     1 + value, 100 * stopping_rule::own_confidence, 1 + lower, 1 + upper,
                     contest.label_of(contest.trials[measured->trial]),
                     format_seconds(measured->seconds));
}

std::string winner_lines(const contest& contest, const ranking& ranking, const std::string& suite) {
  const trial& winner = contest.trials[ranking.winner];
  const model::row_description row = contest.row_of(winner);
  std::string text =
      line(ranking.processes > 0 ? "winner" : "best so far", contest.label_of(winner));
  text +=
      line("time",
           format_seconds(ranking.seconds) +
               (row.flops > 0 ? fmt::format(", {:.1f} GFLOP/s", row.flops / ranking.seconds / 1e9)
                              : "") +
               (ranking.processes > 0 ? fmt::format(", from {} fresh processes", ranking.processes)
                                      : ", not yet timed again"));
  text += line("gain", gain_text(contest, ranking));
  for (const rival& other : ranking.rivals) {
    if (!ties(other)) continue;
    const auto [value, lower, upper] = other.slower_by;
    text += line("ties with", fmt::format("{}: its time is {:+.1f}% ({:+.1f}% to {:+.1f}%)",
                                          contest.label_of(contest.trials[other.trial]),
                                          100 * value, 100 * lower, 100 * upper));
  }
  if (!is_settled(ranking)) {
    text += line("unsettled",
                 "a tie may be faster; run it again with more time, or on a quieter machine");
  }
  if (!ranking.idle_names.empty()) {
    text += line("no effect",
                 fmt::format("{}: the winner is the same program with any value. Does the source "
                             "ignore the name?",
                             fmt::join(ranking.idle_names, ", ")));
  }
  if (!winner.forgiven_failure.empty()) {
    text += line("failed once", short_reason(winner.forgiven_failure));
  }
  for (const std::string& remark : winner.sanitizer.remarks()) {
    text += line("sanitizer", printable(remark));
  }
  const std::string options = contest.spaces[winner.space].options_at(winner.at);
  if (!options.empty()) text += line("options", options);
  return text + line("run it", suite + " " + row.reproduce);
}

std::string unchecked_line(const contest& contest) {
  const std::size_t count = contest.challengers().size();
  if (count == 0) return "";
  return line("unchecked", fmt::format("{} that may be faster, but had no time for verify_suite's "
                                       "checks; the same command goes on with them",
                                       count));
}

}  // namespace

const rival* start_among(const ranking& ranking, const contest& contest) {
  const auto found = std::ranges::find(ranking.rivals, contest.start(), &rival::trial);
  return found == ranking.rivals.end() ? nullptr : &*found;
}

std::optional<comparison::program_change> gain_of_program(const findings& found) {
  comparison::program_change program;
  for (const contest& each : found.contests) {
    const std::optional<ranking> ranking = each.ranking();
    if (!ranking || ranking->processes == 0) continue;
    const double share = each.described().start.program_share;
    if (each.start() == ranking->winner) {
      program.add(share, {0, 0, 0});
    } else if (const rival* start = start_among(*ranking, each)) {
      const auto [value, lower, upper] = start->slower_by;
      program.add(share, {1 / (1 + value) - 1, 1 / (1 + upper) - 1, 1 / (1 + lower) - 1});
    }
  }
  return program.is_of_one_program() ? std::optional(program) : std::nullopt;
}

std::string status_name(model::status status) {
  return status == model::status::left_out ? "infeasible" : json(status).get<std::string>();
}

std::string console_report(const contest& contest, const std::string& suite) {
  const std::optional<ranking> ranking = contest.ranking();
  return printable(contest.described().start.problem) + "\n" + line("tried", coverage(contest)) +
         rejected_lines(contest) + unchecked_line(contest) +
         (ranking ? winner_lines(contest, *ranking, suite)
                  : line("no winner", "no configuration has passed its checks"));
}

std::string closing_notes(const findings& found) {
  std::string text;
  if (!std::ranges::all_of(found.contests, &contest::can_confirm)) {
    text +=
        "note: this suite is too old to try a winner on other shapes; build it with this release, "
        "or run its verify_suite with the winner's flags\n";
  }
  if (const std::string skipped = found.context.value(worker::skipped_checks_key, "");
      !skipped.empty()) {
    text += "note: the suite skipped checks: " + printable(skipped) + "\n";
  }
  if (!found.untuned.empty()) {
    double share = 0;
    for (const model::row_description& row : found.untuned) share += row.program_share;
    text += fmt::format(
        "note: no time was left for {} smaller kernel{}, with {:.1f}% of the program, from {} on\n",
        found.untuned.size(), found.untuned.size() == 1 ? "" : "s", 100 * share,
        printable(found.untuned.front().problem));
  }
  if (const auto program = gain_of_program(found)) text += program->text() + "\n";
  return text.empty() ? text : "\n" + text;
}

}  // namespace clgauge::tune

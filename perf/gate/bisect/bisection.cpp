#include "gate/bisect/bisection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <set>

#include "comparison/blame.hpp"
#include "gate/live/live_run.hpp"
#include "model/printable.hpp"
#include "support/errors.hpp"
#include "support/shell.hpp"
#include "support/text.hpp"
#include "worker/interrupt.hpp"

namespace clgauge::gate {
namespace {

shell_result run_outside_hook(const std::filesystem::path& folder, const std::string& command) {
  // Inside a git hook, git's variables would lead back to the user's repository.
  shell_result ran = run_shell(folder, "unset $(git rev-parse --local-env-vars); " + command);
  if (worker::interrupt_signal() != 0) throw worker::interrupted();
  return ran;
}

/// The lines that `git ARGUMENTS` prints in `folder`. Throws usage_error if it fails, and
/// `worker::interrupted` after a signal.
std::vector<std::string> git(const std::filesystem::path& folder,
                             const std::vector<std::string>& arguments) {
  std::string command = "git";
  for (const std::string& word : arguments) command += " " + shell_quote(word);
  const auto [has_succeeded, output] = run_outside_hook(std::filesystem::absolute(folder), command);
  if (!has_succeeded) throw usage_error(command + " failed");
  return trim(output).empty() ? std::vector<std::string>() : split(trim(output), '\n');
}

/// A temporary clone, so that the user's work tree, branches and bisection stay as they are.
class checkout {
 public:
  explicit checkout(const std::filesystem::path& repository) {
    const std::string source = git(repository, {"rev-parse", "--absolute-git-dir"}).at(0);
    git(folder(), {"clone", "--quiet", "--shared", "--no-checkout", source, "."});
  }

  const std::filesystem::path& folder() const { return folder_.path(); }

  /// Checks `commit` out, and runs the shell command there with its output on stderr. What earlier
  /// builds made is kept. Returns whether the command succeeded.
  bool build(const std::string& commit, const std::string& command) const {
    git(folder(), {"checkout", "--quiet", "--force", "--detach", commit});
    return run_outside_hook(folder(), fmt::format("sh -c {} >&2", shell_quote(command)))
        .has_succeeded;
  }

 private:
  temporary_folder folder_{"perf_gate"};
};

std::string commit_named(const std::string& repository, const std::string& revision) try {
  return git(repository,
             {"rev-parse", "--quiet", "--verify", "--end-of-options", revision + "^{commit}"})
      .at(0);
} catch (const usage_error&) {
  throw usage_error(fmt::format(
      "'{}' is not a revision of the repository at {}; a shallow clone must fetch it first",
      revision, repository));
}

void tell(const std::string& message) { print_error("perf_gate", printable(message)); }

class bisection {
 public:
  bisection(const bisect_options& options, gate::rules rules)
      : options_(options),
        rules_(std::move(rules)),
        good_(commit_named(options.repository, options.good)),
        bad_(commit_named(options.repository, options.bad)),
        baseline_(options.repository),
        trial_(options.repository) {
    const auto commits =
        git(options.repository, {"rev-list", "--ancestry-path", good_ + ".." + bad_});
    descendants_.insert(commits.begin(), commits.end());
    if (commits.empty()) {
      throw usage_error(fmt::format("{} does not come after {}; give the older commit first",
                                    options.bad, options.good));
    }
  }

  bisection_result run() {
    if (!baseline_.build(good_, options_.build_command)) {
      throw usage_error(title_of(good_) + " does not build");
    }
    const judgement ends = measure(bad_);
    if (differences_.empty()) {
      const bool is_complete = ends.why_incomplete.empty();
      return {ends,
              {{is_complete ? "The ends do not differ: no row became slower, wrong or missing."
                            : "No row is known to differ between the ends."}},
              is_complete ? exit_passed : exit_could_not_run};
    }
    bad_verdicts_[bad_] = ends;
    widen_thresholds(ends);
    // At a commit in between, the only rows that are measured may all be missing.
    rules_.allow_no_common_rows = true;
    git(trial_.folder(), {"bisect", "start", "--no-checkout", bad_, good_});
    std::vector<std::string> suspects = remaining_commits();
    while (!is_narrowed_down(suspects)) {
      const std::string commit = git(trial_.folder(), {"rev-parse", "BISECT_HEAD"}).at(0);
      mark(commit, test(commit));
      suspects = remaining_commits();
    }
    return conclude(suspects);
  }

 private:
  std::string title_of(const std::string& commit) const {
    return git(trial_.folder(),
               {"show", "--no-patch", "--no-show-signature", "--format=%H %s", commit})
        .at(0);
  }

  /// Against the good commit. The first call finds the rows that differ, and later ones keep to
  /// them.
  judgement measure(const std::string& commit) {
    if (!trial_.build(commit, options_.build_command)) {
      throw usage_error(title_of(commit) + " does not build");
    }
    live_options live = options_.live;
    live.typed_commands = {title_of(good_), title_of(commit)};
    for (const std::size_t index : {baseline_index, candidate_index}) {
      const checkout& place = index == baseline_index ? baseline_ : trial_;
      for (std::string& word : live.commands.at(index)) {
        boost::algorithm::replace_all(word, checkout_placeholder, place.folder().string());
      }
    }
    for (const auto& [name, kind] : differences_) live.only_rows.insert(name);
    live_run run(live, rules_);
    run.measure();
    if (worker::interrupt_signal() != 0) throw worker::interrupted();
    if (const auto& cause = run.why_unfinished())
      throw comparison::environment_error(cause->quoted);
    judgement result = run.verdicts();
    if (commit != bad_) return result;
    for (const judged_row& row : result.rows) {
      const row_result* before = run.sides().baseline.find(row.name);
      const bool failed_before =
          before != nullptr && before->has_failed() && before->samples.empty();
      if (row.fails_gate && row.kind != verdict::inconclusive && !failed_before) {
        differences_[row.name] = row.kind;
      }
    }
    return result;
  }

  /// A commit either has the slowdown or lacks it, and a threshold halfway tells those apart with
  /// the fewest pairs. The cap keeps a large, later slowdown from hiding a smaller, earlier one.
  void widen_thresholds(const judgement& ends) {
    double factor = 1.5;
    for (const judged_row& row : ends.rows) {
      if (row.kind != verdict::slower || !row.change) continue;
      factor = std::clamp(row.change->value / 2 / row.threshold, 1.0, factor);
    }
    rules_.threshold *= factor;
    for (row_threshold& rule : rules_.row_thresholds) rule.threshold *= factor;
  }

  /// "good", "bad" or "skip".
  std::string test(const std::string& commit) {
    // A branch that began before the good commit lacks its gains, and would seem slower for that.
    // What such a branch does harm is laid to the commit that merges it.
    if (!descendants_.contains(commit)) return "good";
    judgement result;
    try {
      result = measure(commit);
      // A skip may leave the answer open, so a spell of noise gets a second chance.
      const auto is_open = [](const judged_row& row) { return row.kind == verdict::inconclusive; };
      if (!result.rows.empty() && is_open(result.rows.front())) result = measure(commit);
    } catch (const comparison::environment_error&) {
      throw;
    } catch (const usage_error& error) {
      tell(error.what());
      return "skip";
    }
    const auto is_as_at_the_end = [&](const judged_row& row) {
      return row.kind == differences_.at(row.name);
    };
    if (std::ranges::any_of(result.rows, is_as_at_the_end)) {
      bad_verdicts_[commit] = result;
      return "bad";
    }
    // A row that fails in another way, or stays inconclusive, shows nothing.
    const auto is_sound = [](const judged_row& row) { return row.kind > verdict::inconclusive; };
    return std::ranges::all_of(result.rows, is_sound) ? "good" : "skip";
  }

  void mark(const std::string& commit, const std::string& outcome) {
    if (descendants_.contains(commit)) tell(fmt::format("{}: {}", outcome, title_of(commit)));
    if (outcome == "skip") skipped_.insert(commit);
    try {
      git(trial_.folder(), {"bisect", outcome, commit});
    } catch (const usage_error&) {
      // Git also fails when only skipped commits are left.
      if (!is_narrowed_down(remaining_commits())) throw;
    }
  }

  /// Those that may be the first bad one. The list starts with the one that is known to be bad.
  std::vector<std::string> remaining_commits() const {
    return git(trial_.folder(), {"rev-list", "--topo-order", "refs/bisect/bad", "--not",
                                 "--glob=refs/bisect/good-*"});
  }

  bool is_narrowed_down(const std::vector<std::string>& suspects) const {
    return std::all_of(suspects.begin() + 1, suspects.end(),
                       [&](const std::string& commit) { return skipped_.contains(commit); });
  }

  bisection_result conclude(const std::vector<std::string>& suspects) const {
    bisection_result result{bad_verdicts_.at(suspects.front()), {}, exit_failed};
    for (const std::string& commit : suspects) {
      result.conclusion.push_back(
          {suspects.size() == 1 ? "The first bad commit" : "May be the first bad commit",
           title_of(commit)});
    }
    return result;
  }

  const bisect_options& options_;
  gate::rules rules_;
  std::string good_;
  std::string bad_;
  checkout baseline_;
  checkout trial_;
  std::set<std::string> descendants_;  ///< Of the good commit, up to the bad one.
  std::set<std::string> skipped_;
  std::map<std::string, verdict> differences_;     ///< The rows that differ between the ends.
  std::map<std::string, judgement> bad_verdicts_;  ///< By commit.
};

}  // namespace

bisection_result bisect(const bisect_options& options, const rules& rules) {
  return bisection(options, rules).run();
}

}  // namespace clgauge::gate

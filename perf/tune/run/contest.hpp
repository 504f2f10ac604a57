#pragma once

#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "comparison/estimate.hpp"
#include "comparison/stopping_rule.hpp"
#include "tune/run/row_space.hpp"
#include "worker/supervisor.hpp"

namespace clgauge::tune {

namespace stopping_rule = comparison::stopping_rule;

inline constexpr double forever = std::numeric_limits<double>::infinity();

/// A configuration that was tried. It is verified if it was right on the shape that is timed.
struct trial {
  std::size_t space = 0;  ///< Its index in the contest's `spaces`.
  point at;
  model::status status = model::status::verified;  ///< `left_out` means infeasible.
  std::string reason{};
  std::vector<model::sample> samples{};
  worker::opened_row opened{};

  /// Whether it has also passed all that verify_suite tries. Only then can it win.
  bool is_confirmed = false;

  /// Whether its failure may have been the machine's doing, such as a shortage of memory.
  bool may_be_bad_luck = false;

  /// Such a failure, after which it got its one second chance.
  std::string forgiven_failure{};

  std::vector<model::wrong_output> wrong_outputs{};
  model::sanitizer_report sanitizer{};  ///< Once it is confirmed.

  bool is_verified() const { return status == model::status::verified; }

  /// A call's time in the fastest burst, since a disturbance only ever adds time.
  double seconds() const;
};

/// A finalist's time against the winner's.
struct rival {
  std::size_t trial = 0;
  double seconds = 0;
  comparison::bounded_change slower_by;
};

/// What the finals have found. Trials are named by their index.
struct ranking {
  std::size_t winner = 0;
  double seconds = 0;
  std::size_t processes = 0;    ///< Zero if there were no finals, and so no rivals.
  std::vector<rival> rivals{};  ///< The fastest first.

  /// The searched names whose values make no difference to the winner.
  std::vector<std::string> idle_names{};
};

/// The implementations that compete on one problem, and all that is known of them.
struct contest {
  std::vector<row_space> spaces;
  std::vector<trial> trials{};
  std::size_t resumed_trials = 0;
  std::optional<std::size_t> size{};  ///< The allowed configurations, if they could be counted.
  bool is_exhausted = false;
  std::optional<tune::ranking> finals{};

  /// False once the suite has turned out to be too old to try other shapes.
  bool can_confirm = true;

  /// What all spaces share, such as the problem's name and what it takes to run it.
  const worker::tuning_space& described() const { return spaces.front().described(); }

  model::row_description row_of(const trial& tried) const {
    return spaces[tried.space].row_at(tried.at);
  }
  std::string label_of(const trial& tried) const;

  bool can_win(const trial& tried) const {
    return tried.is_verified() && (tried.is_confirmed || !can_confirm);
  }

  /// The trial of that configuration, if it has been tried.
  std::optional<std::size_t> find(std::size_t space, const point& at) const;

  /// The trial of the first implementation's starting configuration.
  std::optional<std::size_t> start() const;

  /// The verified trials, the fastest first.
  std::vector<std::size_t> fastest_trials() const;

  /// The fastest trial that can win.
  std::optional<std::size_t> leader() const;

  /// The verified trials that are faster than the leader, but not confirmed. The fastest first.
  std::vector<std::size_t> challengers() const;

  /// That of the finals, or else the leader alone. Empty if there is no leader.
  std::optional<tune::ranking> ranking() const;
};

/// Rejects each verified trial of `rejecting` whose configuration was wrong, or crashed by its own
/// fault, on another problem of its operation: it may have passed by luck. Drops finals in which
/// one took part.
void reject_what_failed_elsewhere(contest& rejecting, const std::vector<contest>& all);

/// Groups a suite's spaces by their problem. Those with nothing to tune come last, and make no
/// contest of their own.
std::vector<contest> contests_of(std::vector<worker::tuning_space> spaces);

}  // namespace clgauge::tune

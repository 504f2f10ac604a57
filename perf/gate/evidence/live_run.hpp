#pragma once

#include <array>
#include <chrono>
#include <optional>
#include <string>

#include "gate/evidence/live_pair.hpp"
#include "gate/judgement/verdict.hpp"
#include "gate/options.hpp"

namespace clgauge::gate {

/// Measures two suites against each other, one process pair after another.
class live_run {
 public:
  /// Starts the first pair to learn its rows. Throws usage_error if a side cannot start.
  explicit live_run(const live_options& options);

  /// Spends pairs on the undecided rows until none is left, time is up or a signal arrives.
  void measure(const rules& rules);

  /// Why the rows' verdicts are not the whole answer, if they are not.
  std::optional<std::string> shortfall() const;

  const both_sides& sides() const { return sides_; }
  const worker::greeting& greeting(std::size_t index) const { return greetings_.at(index); }

 private:
  bool can_pair(const std::string& name) const;
  bool needs_evidence(const std::string& name, const rules& rules, double alpha) const;
  bool has_time_for(const std::string& name, double alpha) const;
  void measure_row(const worker::row_summary& row);
  double elapsed_seconds() const;

  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  time_limit time_limit_;
  live_pair pair_;
  std::array<worker::greeting, 2> greetings_;
  both_sides sides_;
};

}  // namespace clgauge::gate

#pragma once

// Which failures bar a configuration at once, and which ones earn it a second chance.

#include <string>

#include "tune/run/problem.hpp"

namespace clgauge::tune {

/// A failure while the data were made or the program was built, before the kernel had run.
struct set_up_error : model::row_error {
  explicit set_up_error(const model::row_error& cause) : row_error(cause) {}
};

/// Why a step of a configuration failed.
struct failure {
  explicit failure(const model::row_error& error);

  model::status status;
  std::string reason;

  /// A driver's error, a long silence or a killed process may all come from a machine that is short
  /// of memory or busy for a moment. A wrong result cannot, and neither can a kernel's own crash.
  bool may_be_bad_luck;
};

/// Gives `tried` the failure's status. `occasion` is put before the reason.
void reject(trial& tried, const row_space& space, const failure& cause,
            const std::string& occasion = "");

/// For a trial that has passed its screening. If the failure earns a second chance, the trial stays
/// verified, and the caller is to repeat the step.
void reject_unless_forgiven(trial& tried, const row_space& space, const failure& cause,
                            const std::string& occasion);

/// Whether a rejected trial is to be screened again.
bool has_second_chance(const trial& tried);

/// Uses that chance up, and makes the trial ready for its screening.
void forgive(trial& tried);

}  // namespace clgauge::tune

#pragma once

// Whose fault a failure is, and how often to try before believing it. A failure has one of three
// owners:
//
//   the subject      what is measured: a row, a configuration or a recorded launch;
//   chance           a machine that is busy or short of memory for a moment;
//   the environment  no worker can start any more, as when the device is gone. That is nobody's
//                    verdict, so it ends the whole run with status 2.

#include "support/errors.hpp"
#include "worker/supervisor.hpp"

namespace clgauge::comparison {

/// A wrong result is the subject's own fault, and so is a crash once its kernel has run. A driver's
/// error, a long silence, a kill from outside or an earlier crash may be chance.
bool may_be_chance(const model::row_error& error);

/// A subject's part decides how many failures it takes to give it up.
enum class part {
  candidate,  ///< The gate's. One failure counts, or a kernel that hangs now and then would pass.
  baseline,   ///< The gate's. Its failure excuses the candidate, so it gets further tries.
  contender,  ///< The tuner's. A failure that may be chance must not cost the best one its win.
};

/// How many times in all a subject must fail before it is given up.
int failures_to_give_up(part kind, bool may_be_chance);

struct environment_error : usage_error {
  using usage_error::usage_error;
};

/// Waits until `worker` is ready for a request. A failed start may be chance, so it is repeated as
/// often as `kind` allows. Throws environment_error.
void await_start(worker::supervisor& worker, part kind);

}  // namespace clgauge::comparison

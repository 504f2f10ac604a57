#pragma once

#include <string>
#include <vector>

#include "model/result.hpp"
#include "suite/options.hpp"
#include "worker/protocol.hpp"

namespace clgauge::perf {

/// Has a supervised worker benchmark each row, and reports the results. `words` are the suite's
/// flags. Returns the exit status.
int run_supervised(const options& options, const std::vector<std::string>& words);

/// Makes one checked call of each row, in this process. Returns the exit status.
int run_once(const options& options);

/// Throws usage_error, with the reason, if the flags leave no row to run.
void expect_rows(const options& options, const worker::hello& suite);

/// 1 if a row has failed without an excuse. Otherwise throws usage_error if none was verified.
int exit_status(const std::vector<model::result>& results, const known_failures& excused);

}  // namespace clgauge::perf

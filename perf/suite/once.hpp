#pragma once

#include "suite/options.hpp"

namespace clgauge::perf {

/// Makes one checked call of each row, in this process. Returns the exit status.
int run_once(const options& options);

}  // namespace clgauge::perf

#pragma once

#include <string>
#include <vector>

namespace clgauge::perf {

/// Is the worker of worker/protocol.hpp until its driver goes away. Returns the exit status.
int serve(const std::string& program, const std::vector<std::string>& words);

}  // namespace clgauge::perf

#pragma once

#include <string>

#include "gate/evidence/side.hpp"
#include "worker/client.hpp"

namespace clgauge::gate {

/// One side of a live run as Google Benchmark JSON, with each process as one repetition.
std::string saved_run(const worker::greeting& suite, const side& measured);

}  // namespace clgauge::gate

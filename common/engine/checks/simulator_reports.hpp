#pragma once

// Oclgrind prints what it finds in a kernel, but tells the program nothing. So its log is watched
// here: std::cerr, which it shares with this process, or the file that its --log names.

#include <optional>
#include <string>

namespace clgauge::simulator_reports {

void start_watching();

/// Whether Oclgrind writes to a pipe or a device instead, which cannot be read back.
bool are_out_of_reach();

/// How many reports came since the last call, and the first of them; if any came.
std::optional<std::string> take();

/// Throws model::row_error if `take` has something.
void expect_none();

}  // namespace clgauge::simulator_reports

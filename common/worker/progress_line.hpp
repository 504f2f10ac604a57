#pragma once

#include <string>

namespace clgauge::worker {

/// Overwrites the last line of stderr with `text`, if that is a terminal. Empty text clears it.
void show_progress(const std::string& text);

}  // namespace clgauge::worker

#pragma once

#include "source/syntax_tree.hpp"

namespace clgauge::source {

/// Throws `unreadable` if Clang has found an error in anything that `kernel` reaches.
kernel_reading instrument(const preprocessed_source& source, const syntax_tree& tree,
                          const node& kernel);

}  // namespace clgauge::source

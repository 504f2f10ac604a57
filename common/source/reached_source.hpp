#pragma once

#include "source/syntax_tree.hpp"

namespace clgauge::source {

/// The source without the functions and the variables that `kernel` does not reach. Types stay.
std::string reached_source(const preprocessed_source& source, const syntax_tree& tree,
                           const node& kernel);

}  // namespace clgauge::source

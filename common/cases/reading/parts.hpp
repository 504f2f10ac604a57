#pragma once

// The readers of a case's larger parts. Each adds to `read`, and throws usage_error.

#include "cases/description.hpp"
#include "cases/reading/scope.hpp"
#include "cases/reading/source_finder.hpp"

namespace clgauge::cases {

/// Also defines `NAME.size` for each entry.
void read_data(const entry& table, scope& names, description& read);

/// The launches of a [run.NAME] or of [reference]. What they do not say themselves of their
/// program, they take from `root`.
std::vector<launch_description> read_launches(const entry& launches, const entry& root,
                                              const scope& names, source_finder& sources,
                                              bool is_tuned, description& read);

/// Whether the launch's program has `word` in it, or its preprocessor may make that word.
bool may_mention(const launch_description& launch, const std::string& word);

/// One item of `args`.
argument_description read_argument(const entry& argument, const scope& names,
                                   const description& read);

}  // namespace clgauge::cases

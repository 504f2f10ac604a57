#pragma once

#include <map>
#include <string>

#include "record/journal/journal.hpp"

namespace clgauge::record::layer {

/// A program's text with every file that it may include, so that it builds on any machine. The
/// values of `files` are the texts themselves.
///
/// `embedded_headers` are those that clCompileProgram was given, by name. Other headers are read
/// now, from where the compiler would find them.
compiled_unit portable_source(const std::string& text, const std::string& options,
                              const std::map<std::string, std::string>& embedded_headers);

}  // namespace clgauge::record::layer

#pragma once

#include <map>
#include <string>

namespace clgauge::record::layer {

/// A source that needs no file but those that it brings along.
struct portable_source {
  std::string options;
  std::string text;
  std::map<std::string, std::string> headers{};  ///< Their texts, by plain file names.
};

/// Reads the files that `text` includes, as the compiler would find them now, and rewrites each
/// such directive to a plain file name. The -I options are dropped. A directive whose file is not
/// found stays as it is, since it may stand in a branch that the preprocessor skips.
///
/// `embedded_headers` are those that clCompileProgram was given, by name.
portable_source gather_includes(const std::string& text, const std::string& options,
                                const std::map<std::string, std::string>& embedded_headers);

}  // namespace clgauge::record::layer

#pragma once

#include <string>

namespace clgauge::gate {

/// Google Benchmark writes three things that JSON forbids: bare NaN and Infinity, raw control
/// characters in strings, and bytes that are not UTF-8. They become null, escapes and U+FFFD.
std::string to_strict_json(const std::string& text);

}  // namespace clgauge::gate

#pragma once

#include <string>

namespace clgauge {

/// `text` with U+FFFD for each byte that is not UTF-8.
std::string valid_utf8(const std::string& text);

/// Valid UTF-8 on one line, with nothing that a terminal would obey or XML forbids.
std::string printable(const std::string& text);

}  // namespace clgauge

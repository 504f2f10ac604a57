#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace clgauge {

std::string_view trim(std::string_view text);
std::string lower_case(std::string_view text);

/// The trimmed pieces between separators, empty ones included.
std::vector<std::string> split(std::string_view text, char separator);

/// The first line of a compiler's output that reports an error, or else its first line.
std::string first_error(std::string_view output);

/// `word` as one literal word of a POSIX shell command.
std::string shell_quote(std::string_view word);

/// Three significant digits and a unit, such as "12.3 us".
std::string format_seconds(double seconds);
std::string format_bytes(double bytes);

/// The words that C would take for names, in their order.
std::vector<std::string> identifiers_in(std::string line);

}  // namespace clgauge

#include "gate/stored/strict_json.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/printable.hpp"

namespace clgauge::gate {
namespace {

/// The length of the NaN or infinity at the start of `text`; zero if there is none.
std::size_t non_finite_length(std::string_view text) {
  const std::size_t sign = text.starts_with('-') ? 1 : 0;
  for (const std::string_view word : {"NaN", "nan", "Infinity", "inf"}) {
    if (text.substr(sign).starts_with(word)) return sign + word.size();
  }
  return 0;
}

}  // namespace

std::string to_strict_json(const std::string& text) {
  std::string strict;
  std::size_t copied = 0;
  const auto replace = [&](std::size_t at, std::size_t length, const std::string& replacement) {
    strict.append(text, copied, at - copied).append(replacement);
    copied = at + length;
  };
  bool in_string = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const auto byte = static_cast<unsigned char>(text[at]);
    if (byte == '"') {
      in_string = !in_string;
    } else if (in_string) {
      if (byte < ' ') replace(at, 1, fmt::format("\\u{:04x}", byte));
      if (byte == '\\') ++at;
    } else if (at >= copied && (byte == '-' || byte >= 'I')) {
      const std::size_t length = non_finite_length(std::string_view(text).substr(at));
      if (length > 0) replace(at, length, "null");
    }
  }
  return valid_utf8(strict.append(text, copied));
}

}  // namespace clgauge::gate

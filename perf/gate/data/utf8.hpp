#pragma once

#include <algorithm>
#include <string>

#include "model/json.hpp"

namespace clgauge::gate {

/// `text` with U+FFFD for each byte that is not UTF-8.
inline std::string valid_utf8(const std::string& text) {
  if (std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; })) return text;
  return json::parse(json_text(text)).get<std::string>();
}

}  // namespace clgauge::gate

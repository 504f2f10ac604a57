#include "record/shared/mentions.hpp"

#include <algorithm>

#include "support/includes.hpp"

namespace clgauge::record {

bool mentions(std::span<const std::string> texts, std::initializer_list<std::string_view> parts) {
  const auto has_part = [&](const std::string& line) {
    return std::ranges::any_of(parts, [&](std::string_view part) { return line.contains(part); });
  };
  return std::ranges::any_of(texts, [&](const std::string& text) {
    return std::ranges::any_of(logical_lines(text), has_part);
  });
}

}  // namespace clgauge::record

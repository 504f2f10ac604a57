#include "model/printable.hpp"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

#include "model/json.hpp"

namespace clgauge {

using boost::algorithm::replace_all_copy;

std::string valid_utf8(const std::string& text) {
  if (std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; })) return text;
  return json::parse(json_text(text)).get<std::string>();
}

std::string printable(const std::string& text) {
  const auto is_plain = [](char letter) { return letter >= ' ' && letter <= '~'; };
  if (std::ranges::all_of(text, is_plain)) return text;
  std::string clean = valid_utf8(text);
  std::ranges::replace_if(
      clean, [](unsigned char byte) { return byte < ' ' || byte == 0x7F; }, ' ');
  for (int control = 0x80; control < 0xA0; ++control) {
    clean = replace_all_copy(clean, std::string{'\xC2', static_cast<char>(control)}, " ");
  }
  return replace_all_copy(replace_all_copy(clean, "\uFFFE", "\uFFFD"), "\uFFFF", "\uFFFD");
}

}  // namespace clgauge

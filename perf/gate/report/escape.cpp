#include "gate/report/escape.hpp"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

#include "gate/data/utf8.hpp"

namespace clgauge::gate {
using boost::algorithm::replace_all_copy;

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

std::string xml_text(const std::string& text) {
  std::string escaped = replace_all_copy(printable(text), "&", "&amp;");
  escaped = replace_all_copy(replace_all_copy(escaped, "<", "&lt;"), ">", "&gt;");
  return replace_all_copy(escaped, "\"", "&quot;");
}

std::string markdown_code(const std::string& text) {
  const std::string content = printable(text);
  std::string fence = "`";
  while (content.find(fence) != std::string::npos) fence += '`';
  const char* padding = fence.size() > 1 || content.empty() ? " " : "";
  return fence + padding + content + padding + fence;
}

std::string markdown_cell(const std::string& markdown) {
  return replace_all_copy(markdown, "|", "\\|");
}

}  // namespace clgauge::gate

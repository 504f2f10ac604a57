#include "gate/report/escape.hpp"

#include <boost/algorithm/string/replace.hpp>

namespace clgauge::gate {
using boost::algorithm::replace_all_copy;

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

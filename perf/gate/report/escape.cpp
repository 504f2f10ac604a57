#include "gate/report/escape.hpp"

#include <algorithm>

#include "worker/client.hpp"

namespace clgauge::gate {
namespace {

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

}  // namespace

std::string printable(const std::string& text) {
  const auto is_plain = [](char letter) { return letter >= ' ' && letter <= '~'; };
  if (std::ranges::all_of(text, is_plain)) return text;
  auto clean = nlohmann::json::parse(worker::to_line(text)).get<std::string>();
  std::ranges::replace_if(
      clean, [](unsigned char byte) { return byte < ' ' || byte == 0x7F; }, ' ');
  for (int control = 0x80; control < 0xA0; ++control) {
    clean = replaced(std::move(clean), std::string{'\xC2', static_cast<char>(control)}, " ");
  }
  return replaced(replaced(clean, "\uFFFE", "\uFFFD"), "\uFFFF", "\uFFFD");
}

std::string xml_text(const std::string& text) {
  std::string escaped = replaced(printable(text), "&", "&amp;");
  escaped = replaced(replaced(escaped, "<", "&lt;"), ">", "&gt;");
  return replaced(escaped, "\"", "&quot;");
}

std::string markdown_code(const std::string& text) {
  const std::string content = printable(text);
  std::string fence = "`";
  while (content.find(fence) != std::string::npos) fence += '`';
  const char* padding = fence.size() > 1 || content.empty() ? " " : "";
  return fence + padding + content + padding + fence;
}

std::string markdown_cell(const std::string& markdown) { return replaced(markdown, "|", "\\|"); }

}  // namespace clgauge::gate

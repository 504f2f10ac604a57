#include "model/findings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "model/result.hpp"

namespace clgauge::model {

std::string finding::text() const {
  const std::string detail = is_fault() ? source_line : "allowed: " + allowed_because;
  return fmt::format("{}:{}: {}{}{}", file, line, message,
                     count > 1 ? fmt::format(" ({} times)", count) : "",
                     detail.empty() ? "" : "\n    " + detail);
}

bool sanitizer_report::has_fault() const {
  return std::ranges::any_of(findings, &finding::is_fault);
}

void sanitizer_report::add(const sanitizer_report& other) {
  launches += other.launches;
  for (const finding& added : other.findings) {
    const auto known = std::ranges::find_if(findings, [&](const finding& each) {
      return each.kind == added.kind && each.line == added.line && each.file == added.file &&
             each.array == added.array && each.allowed_because == added.allowed_because;
    });
    if (known == findings.end()) {
      findings.push_back(added);
    } else {
      known->count += added.count;
    }
  }
  for (const std::string& limit : other.limits) {
    // The same limit with other figures: shapes grow, so the latest say it all.
    const auto words = [](const std::string& text) {
      return text.substr(0, text.find(" checked"));
    };
    std::erase_if(limits, [&](const std::string& known) { return words(known) == words(limit); });
    limits.push_back(limit);
  }
  for (const std::string& cause : other.not_sanitized) {
    if (!std::ranges::contains(not_sanitized, cause)) not_sanitized.push_back(cause);
  }
}

std::string sanitizer_report::faults() const {
  constexpr std::size_t max_shown = 20;
  std::vector<std::string> texts;
  for (const finding& each : findings) {
    if (each.is_fault()) texts.push_back(each.text());
  }
  if (const std::size_t count = texts.size(); count > max_shown) {
    texts.resize(max_shown);
    texts.push_back(fmt::format("and {} more lines", count - max_shown));
  }
  return fmt::format("{}", fmt::join(texts, "\n"));
}

void sanitizer_report::expect_no_fault() const {
  if (has_fault()) throw row_error(status::wrong, faults());
}

std::vector<std::string> sanitizer_report::remarks() const {
  std::vector<std::string> lines;
  for (const finding& each : findings) {
    if (!each.is_fault()) lines.push_back(each.text());
  }
  for (const std::string& each : limits) lines.push_back("sanitized in part: " + each);
  for (const std::string& each : not_sanitized) lines.push_back("NOT SANITIZED: " + each);
  return lines;
}

}  // namespace clgauge::model

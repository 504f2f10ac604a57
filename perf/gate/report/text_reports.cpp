#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

#include "gate/report/reports.hpp"
#include "gate/report/wording.hpp"
#include "model/printable.hpp"
#include "support/text.hpp"

namespace clgauge::gate {
namespace {

using boost::algorithm::replace_all_copy;

/// For an element's text or an attribute in double quotes.
std::string xml_text(const std::string& text) {
  std::string escaped = replace_all_copy(printable(text), "&", "&amp;");
  escaped = replace_all_copy(replace_all_copy(escaped, "<", "&lt;"), ">", "&gt;");
  return replace_all_copy(escaped, "\"", "&quot;");
}

/// A code span: the only Markdown in which links, mentions and HTML all stay text.
std::string markdown_code(const std::string& text) {
  const std::string content = printable(text);
  std::string fence = "`";
  while (content.find(fence) != std::string::npos) fence += '`';
  const char* padding = fence.size() > 1 || content.empty() ? " " : "";
  return fence + padding + content + padding + fence;
}

/// Markdown as the content of one table cell.
std::string markdown_cell(const std::string& markdown) {
  return replace_all_copy(markdown, "|", "\\|");
}

table_line titles() {
  table_line line;
  std::ranges::transform(columns, line.begin(), &column::title);
  return line;
}

std::string markdown_line(const table_line& cells) {
  std::string line = "|";
  for (const std::string& cell : cells) line += fmt::format(" {} |", markdown_cell(cell));
  return line + "\n";
}

std::string junit_case(const std::string& name, const char* outcome, const std::string& message) {
  const std::string body =
      outcome == nullptr
          ? fmt::format("<system-out>{}</system-out>", xml_text(message))
          : fmt::format("<{0} message=\"{1}\">{1}</{0}>", outcome, xml_text(message));
  return fmt::format("    <testcase classname=\"perf_gate\" name=\"{}\">{}</testcase>\n",
                     xml_text(name), body);
}

}  // namespace

std::string table_report(const judgement& result) {
  std::vector<table_line> lines{titles()};
  for (const judged_row& row : result.rows) lines.push_back(cells_of(row, printable));

  // One very long name must not push every other row's figures off the screen.
  constexpr std::size_t max_width = 80;
  std::array<std::size_t, columns.size()> widths{};
  for (const table_line& line : lines) {
    for (std::size_t at = 0; at < line.size(); ++at) {
      widths[at] = std::max(widths[at], std::min(line[at].size(), max_width));
    }
  }
  std::string text;
  for (const std::string& line : preamble(result, printable)) text += line + "\n";
  text += "\n";
  for (const table_line& line : lines) {
    std::string padded;
    for (std::size_t at = 0; at < line.size(); ++at) {
      padded += columns[at].is_number ? fmt::format("{:>{}}  ", line[at], widths[at])
                                      : fmt::format("{:<{}}  ", line[at], widths[at]);
    }
    text.append(trim(padded)).append("\n");
  }
  if (result.program) text += "\n" + result.program->text();
  return text + "\n" + headline(result, printable) + "\n";
}

std::string markdown_report(const judgement& result) {
  constexpr std::size_t max_bytes = 60'000;  // GitHub refuses comments over 65,536 characters.
  std::string text = fmt::format("### Performance gate {}\n\n", headline(result, markdown_code));
  if (result.program) text += result.program->text() + "\n\n";
  for (const std::string& line : preamble(result, markdown_code)) text += "- " + line + "\n";
  table_line alignment;
  std::ranges::transform(columns, alignment.begin(),
                         [](const column& each) { return each.is_number ? "--:" : "---"; });
  text += fmt::format("\n{}{}", markdown_line(titles()), markdown_line(alignment));
  std::size_t rows_left = result.rows.size();
  for (const judged_row& row : result.rows) {
    table_line cells = cells_of(row, markdown_code);
    if (row.fails_gate || row.may_hide_slowdown) cells[0] = fmt::format("**{}**", cells[0]);
    const std::string line = markdown_line(cells);
    if (text.size() + line.size() > max_bytes) {
      return text +
             fmt::format("\n{} more rows, none worse than these, are not shown.\n", rows_left);
    }
    text += line;
    --rows_left;
  }
  return text;
}

std::string junit_report(const judgement& result) {
  std::string cases;
  int failures = 0;
  int skipped = 0;
  for (const judged_row& row : result.rows) {
    const char* outcome = nullptr;
    if (row.fails_gate) {
      outcome = "failure";
      ++failures;
    } else if (row.kind <= verdict::inconclusive || row.kind == verdict::left_out) {
      outcome = "skipped";
      ++skipped;
    }
    const std::string detail = describe(row, printable);
    cases +=
        junit_case(row.name, outcome, name_of(row.kind) + (detail.empty() ? "" : ": " + detail));
  }
  const std::size_t errors = result.why_incomplete.empty() ? 0 : 1;
  if (errors > 0) {
    cases += junit_case("the gate itself", "error", describe(result.why_incomplete, printable));
  }
  return fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="perf_gate" tests="{}" failures="{}" errors="{}" skipped="{}">
{}  </testsuite>
</testsuites>
)",
                     result.rows.size() + errors, failures, errors, skipped, cases);
}

}  // namespace clgauge::gate

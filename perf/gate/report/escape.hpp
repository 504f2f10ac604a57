#pragma once

#include <string>

#include "model/printable.hpp"

namespace clgauge::gate {

/// For an element's text or an attribute in double quotes.
std::string xml_text(const std::string& text);

/// A code span: the only Markdown in which links, mentions and HTML all stay text.
std::string markdown_code(const std::string& text);

/// Markdown as the content of one table cell.
std::string markdown_cell(const std::string& markdown);

}  // namespace clgauge::gate

// The one file that sees toml++, which is slow to compile.

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>

#include "cases/reading/entry.hpp"
#include "support/files.hpp"

namespace clgauge::cases {
namespace {

constexpr std::size_t max_case_bytes = 4 << 20;

/// toml++ limits how deep brackets nest, but not dotted keys, and a deep one overflows the stack.
void expect_shallow_keys(std::string_view text, const std::string& file) {
  constexpr int most_parts = 32;
  std::size_t line = 1;
  int parts = 1;
  char awaited = 0;  // The end of a string or a comment.
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (letter == '\n') {
      ++line, parts = 1, awaited = 0;
    } else if (awaited != 0) {
      if (letter == awaited) awaited = 0;
      if (awaited == '"' && letter == '\\' && text.substr(at + 1, 1) != "\n") ++at;
    } else if (letter == '"' || letter == '\'' || letter == '#') {
      awaited = letter == '#' ? '\n' : letter;
    } else if (letter == ',' || letter == '=') {
      parts = 1;
    } else if (letter == '.' && text.substr(at + 1, 1) != "." && ++parts > most_parts) {
      throw usage_error(fmt::format("{}:{}: a key may have {} parts", file, line, most_parts));
    }
  }
}

// NOLINTNEXTLINE(misc-no-recursion): toml++ limits the depth.
entry convert(const toml::node& node, const std::string& key, const std::string& file) {
  entry converted{.key = key,
                  .origin = fmt::format("{}:{}", file, node.source().begin.line),
                  .line = node.source().begin.line};
  if (const toml::table* table = node.as_table()) {
    // The library sorts a table's keys, and the order of fields and axes matters.
    std::vector<const toml::key*> keys;
    for (const auto& [name, value] : *table) keys.push_back(&name);
    std::ranges::sort(
        keys, [](auto* left, auto* right) { return left->source().begin < right->source().begin; });
    for (const toml::key* name : keys) {
      converted.items.push_back(convert(*table->get(*name), std::string(name->str()), file));
    }
  } else if (const toml::array* list = node.as_array()) {
    converted.what = entry::kind::list;
    for (const toml::node& item : *list) converted.items.push_back(convert(item, key, file));
  } else if (const auto* text = node.as_string()) {
    converted.what = entry::kind::text;
    converted.text = text->get();
  } else if (const auto* truth = node.as_boolean()) {
    converted.what = entry::kind::truth;
    converted.value = std::int64_t{truth->get() ? 1 : 0};
  } else if (node.is_number()) {
    converted.what = entry::kind::number;
    converted.value = node.is_integer() ? number(node.as_integer()->get())
                                        : number(node.as_floating_point()->get());
  } else {
    converted.refuse(fmt::format("`{}` is a date or a time, which a case has no use for", key));
  }
  return converted;
}

}  // namespace

entry read_toml(const std::filesystem::path& path) try {
  expect_no_stream(path);
  const std::string text = read_text_file(path, max_case_bytes);
  expect_shallow_keys(text, path.string());
  return convert(toml::parse(text), "", path.string());
} catch (const toml::parse_error& error) {
  throw usage_error(
      fmt::format("{}:{}: {}", path.string(), error.source().begin.line, error.description()));
}

}  // namespace clgauge::cases

// The one file that sees toml++, which is slow to compile.

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>

#include "cases/reading/entry.hpp"
#include "support/files.hpp"

namespace clgauge::cases {
namespace {

constexpr std::size_t max_case_bytes = 4 << 20;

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
  return convert(toml::parse(read_text_file(path, max_case_bytes)), "", path.string());
} catch (const toml::parse_error& error) {
  throw usage_error(
      fmt::format("{}:{}: {}", path.string(), error.source().begin.line, error.description()));
}

}  // namespace clgauge::cases

#include "engine/kernels/source_units.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <charconv>
#include <map>
#include <ranges>
#include <regex>
#include <set>
#include <sstream>

#include "support/cache.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/row_pattern.hpp"
#include "support/text.hpp"

namespace clgauge {
namespace {

namespace fs = std::filesystem;

/// With line feeds, so that a file's hash does not depend on where it was saved; and without the
/// lines with which some projects make a kernel's file a raw string of C++.
std::string as_compiled(std::string text) {
  boost::replace_all(text, "\r\n", "\n");
  std::ranges::replace(text, '\r', '\n');
  std::string kept;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    kept += (trim(line) == "R\"(" || trim(line) == ")\"" ? "" : line) + "\n";
  }
  return kept;
}

/// Sources without headers need no files, so they are joined in the unit's text.
program_source::unit joined(const include_search& search) {
  program_source::unit unit{"", search.options.others};
  for (const source_file& source : search.sources) {
    std::string name = source.path.lexically_normal();
    std::ranges::replace_if(
        name, [](char each) { return each == '"' || each == '\\' || each == '\n'; }, '_');
    unit.text += fmt::format("#line 1 \"{}\"\n{}", name, as_compiled(source.text));
  }
  return unit;
}

std::shared_ptr<const copied_sources> copy_of(const include_search& search) try {
  include_tree tree = collect_includes(search);
  std::vector<std::string> parts;
  for (auto& [path, text] : tree.files) {
    text = as_compiled(std::move(text));
    parts.insert(parts.end(), {path, text});
  }
  return std::make_shared<copied_sources>(copied_sources{stable_hash(parts), std::move(tree)});
} catch (const std::length_error& error) {
  throw usage_error(fmt::format("cannot read {}: {}",
                                shell_quote(search.sources.back().path.string()), error.what()));
}

/// NVIDIA's compiler ignores #line, and reports "<kernel>:N" for line N of the whole `text`.
std::string with_lines_of_directives(std::string log, const std::string& text) {
  constexpr std::string_view unnamed = "<kernel>:";
  if (log.find(unnamed) == std::string::npos) return log;
  // By the number of its own line, the first line after each directive and that line's file.
  std::map<std::size_t, std::pair<std::size_t, std::string>> marks;
  std::istringstream lines(text);
  std::size_t number = 0;
  for (std::string line; std::getline(lines, line);) {
    static const std::regex directive(R"x(#line (\d{1,9}) "([^"]{1,999})")x");
    ++number;
    if (std::smatch parts; line.starts_with("#line ") && std::regex_match(line, parts, directive)) {
      marks[number] = {std::stoul(parts.str(1)), parts.str(2)};
    }
  }
  for (std::size_t at = 0; (at = log.find(unnamed, at)) != std::string::npos; ++at) {
    std::size_t line = 0;
    const char* end = std::from_chars(&log[at + unnamed.size()], log.data() + log.size(), line).ptr;
    auto mark = marks.lower_bound(line);
    if (mark == marks.begin()) continue;
    const auto& [first_line, file] = (--mark)->second;
    log.replace(at, static_cast<std::size_t>(end - &log[at]),
                fmt::format("{}:{}", file, first_line + line - mark->first - 1));
  }
  return log;
}

}  // namespace

bool includes_a_file(const std::string& options) {
  static const row_pattern option("(^| )--?(include|imacros)");
  return option.matches(options);
}

std::string read_source(const fs::path& path) {
  expect_no_stream(path);
  return read_text_file(path, max_source_bytes);
}

std::optional<source_file> read_if_present(const fs::path& path) {
  std::error_code ignored;
  if (!fs::is_regular_file(path, ignored)) return std::nullopt;
  return source_file{fs::canonical(path), read_source(path)};
}

void add_unit(include_search search, program_source& program) {
  const bool is_by_option = includes_a_file(search.options.others);
  if (!is_by_option && std::ranges::none_of(search.sources, refers_to_files, &source_file::text)) {
    return program.units.push_back(joined(search));
  }
  search.base = fs::absolute(search.base / ".").lexically_normal();
  program_source::unit& unit = program.units.emplace_back(
      program_source::unit{"", search.options.others + include_option("."), copy_of(search)});
  const auto& [folder, tree] = *unit.copies;
  for (const std::string& source : tree.sources) {
    unit.text += fmt::format("#include \"{}/{}\"\n", folder, source);
  }
  for (const std::string& each : tree.folders) {
    const std::string start = each == "." ? "" : each + "/";
    const auto first = tree.files.lower_bound(start);
    if (first == tree.files.end() || !first->first.starts_with(start)) continue;
    unit.options += include_option(each == "." ? fs::path(folder) : fs::path(folder) / each);
  }
  program.has_open_includes = program.has_open_includes || tree.is_open || is_by_option;
  if (tree.folders_of_macro_includes.empty() && !is_by_option) return;
  // A macro or an option may name a file that was not copied. The driver then finds the original.
  std::vector<fs::path> originals = tree.folders_of_macro_includes;
  if (is_by_option) originals.push_back(fs::current_path());
  for (const fs::path& each : search.options.folders) originals.push_back(search.base / each);
  for (const fs::path& each : originals) {
    std::error_code is_missing;
    const std::string option = include_option(fs::canonical(each, is_missing));
    if (!is_missing && (unit.options + " ").find(option + " ") == std::string::npos)
      unit.options += option;
  }
}

std::string all_text_of(const program_source::unit& unit) {
  std::string text = unit.text;
  if (!unit.copies) return text;
  for (const auto& [path, content] : unit.copies->tree.files) text += content;
  return text;
}

std::string hash_of_contents(const program_source& program) {
  std::vector<std::string> parts{program.link_options};
  for (const program_source::unit& unit : program.units) {
    std::set<std::string> texts;
    if (unit.copies) {
      texts.insert_range(std::views::values(unit.copies->tree.files));
    } else {
      texts.insert(unit.text.substr(unit.text.find('\n')));  // The first line names the file.
    }
    parts.append_range(texts);
    parts.push_back(split_include_options(unit.options).others);
  }
  return stable_hash(parts);
}

std::string source_line(const program_source::unit& unit, const std::string& file,
                        std::size_t number) {
  std::string_view rest;
  if (unit.copies) {
    const auto& [folder, tree] = *unit.copies;
    const auto copy = tree.files.find(fs::path(file).lexically_normal().lexically_relative(folder));
    if (copy != tree.files.end()) rest = copy->second;
  } else {
    const std::string start = fmt::format("#line 1 \"{}\"\n", file);
    if (unit.text.contains(start)) {
      rest = std::string_view(unit.text).substr(unit.text.find(start) + start.size());
    }
  }
  for (const auto line : std::views::split(rest, '\n')) {
    if (--number == 0) return std::string(std::string_view(line));
  }
  return "";
}

std::string with_source_lines(std::string log, const program_source::unit& unit) {
  if (!unit.copies) return with_lines_of_directives(std::move(log), unit.text);
  const auto& [folder, tree] = *unit.copies;
  boost::replace_all(log, "./" + folder, folder);
  // The copy of the base folder may be the tree's top, which starts every other path too, so it is
  // replaced last. Its files keep their relative names.
  for (std::size_t index = tree.origins.size(); index-- > 0;) {
    const auto& [copy, original] = tree.origins[index];
    boost::replace_all(log, copy == "." ? folder + "/" : fmt::format("{}/{}/", folder, copy),
                       index == 0 ? "" : (original / "").string());
  }
  return log;
}

}  // namespace clgauge

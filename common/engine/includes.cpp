#include "engine/includes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <charconv>
#include <map>
#include <regex>
#include <sstream>

#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace clgauge {
namespace {

namespace fs = std::filesystem;

/// Whether a /* comment */ is open at the end of `line`, given whether one was at its start.
bool ends_in_comment(std::string_view line, bool is_in_comment) {
  char quote = 0;
  for (std::size_t at = 0; at < line.size(); ++at) {
    const std::string_view pair = line.substr(at, 2);
    if (quote != 0) {
      if (line[at] == quote) quote = 0;
      if (line[at] == '\\') ++at;
    } else if (pair == (is_in_comment ? "*/" : "/*")) {
      is_in_comment = !is_in_comment;
      ++at;
    } else if (!is_in_comment) {
      if (pair == "//") break;
      if (line[at] == '"' || line[at] == '\'') quote = line[at];
    }
  }
  return is_in_comment;
}

std::string with_line_feeds(std::string text) {
  boost::replace_all(text, "\r\n", "\n");
  std::ranges::replace(text, '\r', '\n');
  return text;
}

class inliner {
 public:
  inliner(const include_finder& find, const fs::path& base) : find_(find), base_(base) {}

  // NOLINTNEXTLINE(misc-no-recursion): no file is entered while it is open.
  void add(const source_file& file) {
    open_files_.push_back(file.path.lexically_normal());
    const std::size_t start = result.text.size();
    mark_line(file, 1);
    std::istringstream lines(with_line_feeds(file.text));
    bool is_in_comment = false;
    bool is_continued = false;
    bool has_inlined = false;
    bool is_once_only = false;
    std::size_t number = 0;
    for (std::string line; std::getline(lines, line);) {
      ++number;
      // No later search for directives then takes a line of a comment for one.
      if (is_in_comment && trim(line).starts_with('#')) line.insert(0, "-");
      static const std::regex directive(R"(^\s*#\s*(\w+)\s*(?:["<]([^">]+)[">]|(once\b))?)");
      std::smatch parts;
      const bool is_directive =
          !is_in_comment && !is_continued && trim(line).starts_with('#') &&
          std::regex_search(line, parts, directive, std::regex_constants::match_continuous);
      const std::string word = is_directive ? parts.str(1) : "";
      is_in_comment = ends_in_comment(line, is_in_comment);
      is_continued = trim(line).ends_with('\\');
      if (word == "pragma" && parts[3].matched) {
        is_once_only = true;
        result.text += "\n";
      } else if (trim(line) == "R\"(" || trim(line) == ")\"") {
        // Some projects make a kernel's file a raw string, so that C++ can include it.
        result.text += "\n";
      } else if (word == "include" && add_included(file, parts.str(2))) {
        has_inlined = true;
        // What follows the file's name may open a comment.
        mark_line(file, number);
        result.text += parts.suffix().str() + "\n";
      } else {
        result.text += line + "\n";
        // The compiler skips the #line directives of a branch that it does not take.
        const bool ends_branch = word == "endif" || word == "else" || word == "elif";
        if (ends_branch && has_inlined && !is_in_comment && !is_continued)
          mark_line(file, number + 1);
      }
    }
    if (is_once_only) guard_from(start);
    open_files_.pop_back();
    if (result.text.size() > 4 * max_source_bytes) {
      throw usage_error(fmt::format("with its includes, {} has more than {}",
                                    shell_quote(file.path.string()),
                                    format_bytes(4 * max_source_bytes)));
    }
  }

  inlined_source result;

 private:
  // NOLINTNEXTLINE(misc-no-recursion)
  bool add_included(const source_file& includer, const std::string& name) {
    const std::optional<source_file> found =
        name.empty() ? std::nullopt : find_(includer.path, name);
    if (!found) result.has_open_includes = true;
    // Headers that include each other have guards, which make the second visit empty.
    if (found && std::ranges::count(open_files_, found->path.lexically_normal()) == 0) add(*found);
    return found.has_value();
  }

  void mark_line(const source_file& file, std::size_t number) {
    std::string name = file.path.lexically_normal().lexically_proximate(base_).string();
    std::ranges::replace_if(
        name, [](char each) { return each == '"' || each == '\\' || each == '\n'; }, '_');
    result.text += fmt::format("#line {} \"{}\"\n", number, name);
  }

  /// Stands in for `#pragma once`, which means nothing once the file is inlined.
  void guard_from(std::size_t start) {
    std::string name = open_files_.back().lexically_proximate(base_).string();
    std::string macro = "CLGAUGE_INCLUDED_";
    for (const unsigned char letter : name) macro += fmt::format("{:02x}", letter);
    result.text.insert(start, fmt::format("#ifndef {0}\n#define {0}\n", macro));
    result.text += "#endif\n";
  }

  const include_finder& find_;
  const fs::path& base_;
  std::vector<fs::path> open_files_;
};

}  // namespace

inlined_source inline_includes(const source_file& file, const include_finder& find,
                               const fs::path& base) {
  const fs::path normal_base = base.lexically_normal();
  inliner text(find, normal_base);
  text.add(file);
  return std::move(text.result);
}

std::string with_source_lines(std::string log, const std::string& text) {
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

std::optional<source_file> find_on_disk(const std::vector<fs::path>& folders,
                                        const std::string& name) {
  for (const fs::path& folder : folders) {
    std::error_code ignored;
    if (!fs::is_regular_file(folder / name, ignored)) continue;
    return source_file{folder / name, read_text_file(folder / name, max_source_bytes)};
  }
  return std::nullopt;
}

std::vector<fs::path> take_include_folders(std::string& options) {
  static const std::regex option(R"x((?:^|\s)-I\s*(?:"([^"]*)"|(\S+)))x");
  std::vector<fs::path> folders;
  for (std::sregex_iterator each(options.begin(), options.end(), option), end; each != end;
       ++each) {
    folders.emplace_back(each->str(1) + each->str(2));
  }
  options = std::regex_replace(options, option, "");
  return folders;
}

}  // namespace clgauge

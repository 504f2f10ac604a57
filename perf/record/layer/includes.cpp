#include "record/layer/includes.hpp"

#include <algorithm>
#include <filesystem>
#include <optional>
#include <vector>

#include "record/layer/store.hpp"

namespace clgauge::record::layer {
namespace {

namespace fs = std::filesystem;
using std::string_view;

constexpr string_view blanks = " \t\r\n";

bool is_name_letter(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

void skip_blanks(string_view& text) {
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
}

string_view take_name(string_view& text) {
  const string_view name(text.begin(), std::ranges::find_if_not(text, is_name_letter));
  text.remove_prefix(name.size());
  return name;
}

/// The next word of a compiler's options, with any quotes that it has.
string_view take_option(string_view& options) {
  skip_blanks(options);
  bool is_quoted = false;
  const string_view word(options.begin(), std::ranges::find_if(options, [&](char letter) {
                           is_quoted ^= letter == '"';
                           return !is_quoted && blanks.find(letter) != string_view::npos;
                         }));
  options.remove_prefix(word.size());
  return word;
}

std::string without_any_of(string_view text, string_view letters) {
  std::string rest(text);
  std::erase_if(rest, [=](char letter) { return letters.find(letter) != string_view::npos; });
  return rest;
}

class include_gatherer {
 public:
  include_gatherer(string_view options, const std::map<std::string, std::string>& embedded)
      : embedded_(embedded) {
    for (string_view word; !(word = take_option(options)).empty();) {
      const bool takes_next = word == "-I" || word == "-D";
      const string_view value =
          takes_next ? take_option(options) : word.substr(word.size() > 1 ? 2 : 0);
      if (word.starts_with("-I")) {
        folders_.emplace_back(without_any_of(value, "\""));
        continue;
      }
      if (const auto equals = value.find('='); word.starts_with("-D") && equals != value.npos) {
        define(value.substr(0, equals), value.substr(equals + 1));
      }
      result_.options.append(result_.options.empty() ? "" : " ").append(word);
      if (takes_next) result_.options.append(" ").append(value);
    }
    folders_.emplace_back(".");
  }

  portable_source gather(string_view text) && {
    result_.text = rewrite(text, std::nullopt);
    return std::move(result_);
  }

 private:
  /// A macro that is defined in two ways depends on conditions, which are not followed here.
  void define(string_view name, string_view value) {
    const auto [macro, is_new] = macros_.try_emplace(std::string(name), value);
    if (!is_new && macro->second != value) macro->second = name;
  }

  /// For `#include MACRO` and `#include QUOTE(FOLDER/file.h)`. A macro with parameters is taken to
  /// put its argument in quotes. A wrong guess finds no file, or fails when the case is replayed.
  std::string expand(string_view text, int depth) const {
    constexpr int max_depth = 8;
    std::string expanded;
    while (!text.empty() && !text.starts_with("//") && !text.starts_with("/*")) {
      const std::string name(take_name(text));
      const auto macro = macros_.find(name);
      if (name.empty()) {
        expanded += text.front();
        text.remove_prefix(1);
      } else if (macro != macros_.end() && macro->second != name && depth < max_depth) {
        expanded += expand(macro->second, depth + 1);
      } else if (!text.starts_with('(')) {
        expanded += name;
      }
    }
    return without_any_of(expanded, "()\"<> \t\r\n");
  }

  /// The plain name under which the included file is kept.
  std::optional<std::string> include(const std::string& name, const std::optional<fs::path>& from) {
    const std::string beside = (from.value_or("") / name).lexically_normal();
    for (const std::string& key : {beside, name}) {
      const auto header = embedded_.find(key);
      if (header != embedded_.end()) return keep(key, header->second);
    }
    std::vector<fs::path> folders = folders_;
    if (from) folders.insert(folders.begin(), *from);
    for (const fs::path& folder : folders) {
      std::error_code error;
      const fs::path path = fs::canonical(folder / name, error);
      if (error) continue;
      if (const auto known = names_.find(path); known != names_.end()) return known->second;
      if (const auto text = read_file(path)) return keep(path, *text);
    }
    return std::nullopt;
  }

  std::string keep(const fs::path& path, const std::string& text) {
    if (const auto known = names_.find(path); known != names_.end()) return known->second;
    std::string name = path.filename();
    std::ranges::replace_if(
        name, [](char letter) { return !is_name_letter(letter) && letter != '.'; }, '_');
    while (result_.headers.contains(name) || name.find_first_not_of('.') == name.npos) {
      name.insert(0, "_");
    }
    names_[path] = name;
    std::string& kept = result_.headers[name];  // Entered first, since headers include each other.
    kept = rewrite(text, path.parent_path());
    return name;
  }

  std::string rewrite_line(string_view line, const std::optional<fs::path>& from) {
    string_view rest = line;
    skip_blanks(rest);
    if (!rest.starts_with('#')) return std::string(line);
    rest.remove_prefix(1);
    skip_blanks(rest);
    const string_view directive = take_name(rest);
    skip_blanks(rest);
    if (directive == "define") {
      const string_view name = take_name(rest);
      if (!rest.starts_with('(')) define(name, rest);
    }
    if (directive != "include" || rest.empty()) return std::string(line);
    const bool is_literal = rest.starts_with('"') || rest.starts_with('<');
    const std::size_t end = is_literal ? rest.find_first_of("\">", 1) : rest.find("/*");
    if (is_literal && end == rest.npos) return std::string(line);
    const auto name =
        include(is_literal ? std::string(rest.substr(1, end - 1)) : expand(rest, 0), from);
    if (!name) return std::string(line);
    // What follows may open a comment.
    const string_view tail = end == rest.npos ? "\n" : rest.substr(is_literal ? end + 1 : end);
    return "#include \"" + *name + "\"" + std::string(tail);
  }

  std::string rewrite(string_view text, const std::optional<fs::path>& from) {
    if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
    std::string rewritten;
    while (!text.empty()) {
      const string_view line = text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
      rewritten += rewrite_line(line, from);
      text.remove_prefix(line.size());
    }
    return rewritten;
  }

  const std::map<std::string, std::string>& embedded_;
  std::vector<fs::path> folders_;
  std::map<std::string, std::string> macros_;
  std::map<fs::path, std::string> names_;
  portable_source result_;
};

}  // namespace

portable_source gather_includes(const std::string& text, const std::string& options,
                                const std::map<std::string, std::string>& embedded_headers) {
  return include_gatherer(options, embedded_headers).gather(text);
}

}  // namespace clgauge::record::layer

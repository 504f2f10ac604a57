#include "support/includes.hpp"

#include <algorithm>
#include <deque>
#include <set>
#include <stdexcept>

namespace clgauge {
namespace {
namespace include_scanning {

namespace fs = std::filesystem;
using std::string_view;

constexpr string_view blanks = " \t\r\n\f\v";
constexpr std::size_t max_tree_files = 10'000;
constexpr std::size_t max_tree_bytes = 4 * max_source_bytes;

bool is_name_letter(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

string_view after_blanks(string_view text) {
  return text.substr(std::min(text.find_first_not_of(blanks), text.size()));
}

string_view take_name(string_view& text) {
  const string_view name(text.begin(), std::ranges::find_if_not(text, is_name_letter));
  text.remove_prefix(name.size());
  return name;
}

/// The next word of a compiler's options, with any quotes that it has.
string_view take_option(string_view& options) {
  options = after_blanks(options);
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

/// A line that starts with #, without its comments and joined with the lines that continue it.
struct directive {
  std::string word;
  std::string rest;
  std::size_t begin;  ///< Where it stands in the file, up to the end of its last line.
  std::size_t end;
};

/// The length of a backslash and the line end behind it, or 0.
std::size_t splice_length(string_view text) {
  if (!text.starts_with('\\')) return 0;
  const std::size_t end = std::min(text.find_first_not_of(" \t", 1), text.size());
  if (text.substr(end).starts_with("\r\n")) return end + 2;
  return end < text.size() && (text[end] == '\n' || text[end] == '\r') ? end + 1 : 0;
}

/// The line that starts at `at`, as the preprocessor sees it. Moves `at` to the line's end.
std::string take_line(string_view text, std::size_t& at) {
  std::string line;
  char quote = 0;
  bool is_escaped = false;
  bool is_comment = false;
  while (at < text.size() && text[at] != '\n' && text[at] != '\r') {
    const string_view rest = text.substr(at);
    if (const std::size_t length = splice_length(rest)) {
      at += length;
    } else if (is_comment || (quote == 0 && rest.starts_with("//"))) {
      is_comment = true;
      ++at;
    } else if (quote == 0 && rest.starts_with("/*")) {
      at += std::min(rest.find("*/", 2), rest.size() - 2) + 2;
      line += ' ';
    } else {
      const char letter = text[at++];
      line += letter;
      if (quote == 0 && (letter == '"' || letter == '\'')) {
        quote = letter;
      } else if (letter == quote && !is_escaped) {
        quote = 0;
      }
      is_escaped = letter == '\\' && !is_escaped;
    }
  }
  return line;
}

/// Behind any byte-order mark.
std::size_t start_of(string_view text) { return text.starts_with("\xEF\xBB\xBF") ? 3 : 0; }

/// Those of every branch, since only the driver knows which branches are taken.
std::vector<directive> directives_in(string_view text) {
  std::vector<directive> found;
  for (std::size_t at = start_of(text); at < text.size(); ++at) {
    const std::size_t begin = at;
    const std::string line = take_line(text, at);
    string_view rest = after_blanks(line);
    if (!rest.starts_with('#') && !rest.starts_with("%:")) continue;
    rest = after_blanks(rest.substr(rest.starts_with('#') ? 1 : 2));
    const string_view word = take_name(rest);
    found.push_back({std::string(word), std::string(after_blanks(rest)), begin, at});
  }
  return found;
}

bool is_include(const directive& line) {
  return line.word == "include" || line.word == "include_next" || line.word == "import";
}

/// What stands for a file in the directive: after #include, or within each __has_include().
std::vector<string_view> file_operands(const directive& line) {
  if (is_include(line)) return {line.rest};
  std::vector<string_view> operands;
  constexpr string_view question = "__has_include";
  for (std::size_t at = 0; (at = line.rest.find(question, at)) != string_view::npos; ++at) {
    string_view rest = string_view(line.rest).substr(at);
    take_name(rest);
    rest = after_blanks(rest);
    if (rest.starts_with('(')) operands.push_back(after_blanks(rest.substr(1)));
  }
  return operands;
}

/// The name in "name" or <name>.
std::optional<std::string> literal_name(string_view operand) {
  if (!operand.starts_with('"') && !operand.starts_with('<')) return std::nullopt;
  const std::size_t end = operand.find(operand.front() == '"' ? '"' : '>', 1);
  return std::string(operand.substr(1, end - 1));
}

/// Guesses the file in `#include MACRO` or `#include QUOTE(FOLDER/file.h)`. A wrong guess only
/// collects a file too many, or none.
class macro_guesser {
 public:
  explicit macro_guesser(string_view options) {
    for (string_view word; !(word = take_option(options)).empty();) {
      if (!word.starts_with("-D")) continue;
      const string_view definition = word == "-D" ? take_option(options) : word.substr(2);
      const std::size_t equals = definition.find('=');
      if (equals != string_view::npos)
        values_[std::string(definition.substr(0, equals))].emplace(definition.substr(equals + 1));
    }
  }

  void define(string_view definition) {
    constexpr std::size_t longest_path = 4096;
    const string_view name = take_name(definition);
    if (!definition.starts_with('(') && definition.size() < longest_path)
      values_[std::string(name)].emplace(definition);
  }

  /// One for each way in which the macros are defined. A macro with parameters is taken to join
  /// its arguments and to put them in quotes.
  std::set<std::string> names_for(string_view operand) const {
    constexpr std::size_t most_steps = 1000;
    std::set<std::string> names;
    std::deque<std::pair<std::string, std::string>> open{{"", std::string(operand)}};
    for (std::size_t step = 0; step < most_steps && !open.empty(); ++step, open.pop_front()) {
      std::string& done = open.front().first;
      string_view rest = open.front().second;
      auto macro = values_.end();
      while (!rest.empty() && macro == values_.end()) {
        const std::string name(take_name(rest));
        macro = done.ends_with('"') ? values_.end() : values_.find(name);
        if (name.empty()) {
          done += rest.front();
          rest.remove_prefix(1);
        } else if (macro == values_.end() && !rest.starts_with('(')) {
          done += name;
        }
      }
      if (macro == values_.end()) {
        names.insert(without_any_of(done, "()\"<>,\\ \t"));
        continue;
      }
      for (const std::string& value : macro->second) {
        if (open.size() < most_steps) open.emplace_back(done, value + std::string(rest));
      }
    }
    return names;
  }

 private:
  std::map<std::string, std::set<std::string>> values_;
};

/// Where a file or a folder lies: within which of the search's unrelated folders, and on disk.
struct place {
  std::size_t root = 0;
  fs::path relative;  ///< It starts with ".." if it lies above its root.
  fs::path original;  ///< As the compiler would open it, so that links are followed alike.

  place parent() const { return {root, relative.parent_path(), original.parent_path()}; }
};

class collector {
 public:
  explicit collector(const include_search& search)
      : search_(search), macros_(search.options.others), roots_{{search.base}} {}

  include_tree collect() && {
    for (const fs::path& folder : search_.options.folders) {
      // PoCL cannot take a relative -I folder with a space, so its copy gets a name of our own.
      const bool has_space = folder.string().contains(' ');
      make_room_for(folders_.emplace_back(folder_at(has_space ? search_.base / folder : folder)));
    }
    std::vector<const copied_file*> sources;
    for (const source_file& source : search_.sources) {
      const place at = within(folder_at(source.path.parent_path()), source.path.filename());
      const std::optional<source_file> on_disk = search_.read(at.original);
      sources.push_back(&add(at, {on_disk ? on_disk->path : at.original, source.text}));
    }
    // A file that a macro names may define the macro that names another.
    for (std::size_t scanned = 0; scanned < files_.size();) {
      while (scanned < files_.size()) scan(files_[scanned++]);
      for (const macro_use& use : macro_uses_) guess(use);
    }
    for (const copied_file& file : files_) tree_.files[path_of(file.at)] = text_of(file);
    // The system follows "a/../b.h" only if there is a folder "a".
    for (const place& folder : passed_folders_)
      tree_.files.try_emplace(path_of(folder) + "/_empty");
    for (const copied_file* source : sources) tree_.sources.push_back(path_of(source->at));
    for (const place& folder : folders_) tree_.folders.push_back(path_of(folder));
    for (std::size_t root = 0; root < roots_.size(); ++root) {
      tree_.origins.emplace_back(path_of({root, "", ""}), roots_[root].original);
    }
    return std::move(tree_);
  }

 private:
  struct root_folder {
    fs::path original;
    std::ptrdiff_t levels_above = 0;  ///< How far up some path leads from it.
  };

  struct copied_file {
    place at;
    std::string text;

    /// Set if this is another path to a file that was copied before. The copy then only includes
    /// that one, so that `#pragma once` still takes the two for one file.
    const copied_file* same_as = nullptr;

    /// The directives that name an absolute path, by their start: their end, and that file.
    std::map<std::size_t, std::pair<std::size_t, const copied_file*>> redirected{};
  };

  struct macro_use {
    copied_file* file;
    directive line;
    std::string operand;
  };

  place folder_at(const fs::path& path) {
    if (path.is_relative()) return within({0, "", search_.base}, path);
    const auto known = std::ranges::find(roots_, path, &root_folder::original);
    const auto root = static_cast<std::size_t>(known - roots_.begin());
    if (known == roots_.end()) roots_.push_back({path});
    return {root, "", path};
  }

  static place within(const place& folder, const fs::path& name) {
    if (name.empty()) return folder;
    return {folder.root, (folder.relative / name).lexically_normal(), folder.original / name};
  }

  std::string path_of(const place& at) const {
    fs::path path = at.root == 0 ? "." : "_include-" + std::to_string(at.root);
    for (auto level = roots_[at.root].levels_above; level > 0; --level) path /= "_";
    const std::string normal = (path / at.relative).lexically_normal();
    return normal.ends_with('/') ? normal.substr(0, normal.size() - 1) : normal;
  }

  void make_room_for(const place& at) {
    std::ptrdiff_t& levels = roots_[at.root].levels_above;
    levels = std::max(levels, std::ranges::count(at.relative, fs::path("..")));
  }

  copied_file& add(const place& at, source_file file) {
    copied_file*& known = by_place_[{at.root, at.relative}];
    if (known != nullptr) return *known;
    make_room_for(at);
    known = &files_.emplace_back(copied_file{at, ""});
    const auto [first, is_first] = by_identity_.try_emplace(file.path, known);
    if (is_first) known->text = std::move(file.text);
    if (!is_first) known->same_as = first->second;
    bytes_ += known->text.size();
    if (files_.size() <= max_tree_files && bytes_ <= max_tree_bytes) return *known;
    throw std::length_error("with its includes, it has more than 10,000 files or 64 MiB");
  }

  const copied_file* find_in(const place& folder, const fs::path& name) {
    const place at = within(folder, name);
    const auto known = by_place_.find({at.root, at.relative});
    std::optional<source_file> file;
    if (known == by_place_.end()) file = search_.read(at.original);
    if (known == by_place_.end() && !file) return nullptr;
    place passed = folder;
    for (const fs::path& part : name) {
      if (part == "..") make_room_for(passed_folders_.emplace_back(passed));
      passed = within(passed, part);
    }
    return file ? &add(at, std::move(*file)) : known->second;
  }

  /// Collects every file of that name, and not only the first. Which one counts depends on the
  /// kind of quotes and on #include_next, and the compiler knows those rules best.
  const copied_file* find(const copied_file& includer, const fs::path& name) {
    if (name.is_absolute()) return find_in(folder_at(name.parent_path()), name.filename());
    const copied_file* found = find_in(includer.at.parent(), name);
    for (const place& folder : folders_) {
      if (const copied_file* other = find_in(folder, name)) found = other;
    }
    return found;
  }

  void scan(copied_file& file) {
    for (const directive& line : directives_in(file.text)) {
      if (line.word == "define") macros_.define(line.rest);
      for (const string_view operand : file_operands(line)) {
        const std::optional<fs::path> name = literal_name(operand);
        const copied_file* found = name ? find(file, *name) : nullptr;
        if (found == nullptr) tree_.is_open = true;
        if (found != nullptr && name->is_absolute()) redirect(file, line, *found);
        if (name) continue;
        macro_uses_.push_back({&file, line, std::string(operand)});
        tree_.folders_of_macro_includes.push_back(file.at.original.parent_path());
      }
    }
  }

  void guess(const macro_use& use) {
    const std::set<std::string> names = macros_.names_for(use.operand);
    for (const fs::path name : names) {
      const copied_file* found = find(*use.file, name);
      if (found != nullptr && name.is_absolute() && names.size() == 1 &&
          search_.trusts_macro_guesses) {
        redirect(*use.file, use.line, *found);
      }
    }
  }

  static void redirect(copied_file& file, const directive& line, const copied_file& target) {
    if (is_include(line)) file.redirected[line.begin] = {line.end, &target};
  }

  std::string directive_for(const copied_file& includer, const copied_file& target) const {
    const fs::path folder = fs::path(path_of(includer.at)).parent_path();
    return "#include \"" + fs::path(path_of(target.at)).lexically_relative(folder).string() + '"';
  }

  std::string text_of(const copied_file& file) const {
    if (file.same_as != nullptr) return directive_for(file, *file.same_as) + "\n";
    std::string text;
    std::size_t done = 0;
    for (const auto& [begin, redirection] : file.redirected) {
      const auto [end, target] = redirection;
      text += file.text.substr(done, begin - done) + directive_for(file, *target);
      // The lines that follow keep their numbers.
      text.append(std::ranges::count(file.text.substr(begin, end - begin), '\n'), '\n');
      done = end;
    }
    return text + file.text.substr(done);
  }

  const include_search& search_;
  macro_guesser macros_;
  std::vector<root_folder> roots_;
  std::vector<place> folders_;
  std::vector<place> passed_folders_;
  std::deque<copied_file> files_;
  std::map<std::pair<std::size_t, fs::path>, copied_file*> by_place_;
  std::map<fs::path, const copied_file*> by_identity_;
  std::vector<macro_use> macro_uses_;
  std::size_t bytes_ = 0;
  include_tree tree_;
};

}  // namespace include_scanning
}  // namespace

std::vector<std::string_view> option_words(std::string_view options) {
  std::vector<std::string_view> words;
  for (std::string_view word; !(word = include_scanning::take_option(options)).empty();) {
    words.push_back(word);
  }
  return words;
}

include_options split_include_options(std::string_view options) {
  using include_scanning::take_option;
  include_options split;
  for (std::string_view word; !(word = take_option(options)).empty();) {
    if (word.starts_with("-I")) {
      const std::string_view folder = word == "-I" ? take_option(options) : word.substr(2);
      split.folders.emplace_back(include_scanning::without_any_of(folder, "\""));
    } else {
      split.others.append(split.others.empty() ? "" : " ").append(word);
    }
  }
  return split;
}

std::string include_option(const std::filesystem::path& folder) {
  const std::string path = folder.empty() ? "." : folder.string();
  return path.find(' ') == std::string::npos ? " -I " + path : " -I \"" + path + '"';
}

include_tree collect_includes(const include_search& search) {
  return include_scanning::collector(search).collect();
}

std::vector<std::string> logical_lines(std::string_view text) {
  std::vector<std::string> lines;
  for (std::size_t at = include_scanning::start_of(text); at < text.size(); ++at) {
    lines.push_back(include_scanning::take_line(text, at));
  }
  return lines;
}

void erase_definitions(std::string& text, const std::vector<std::string>& macros) {
  if (macros.empty()) return;
  for (const auto& line : include_scanning::directives_in(text)) {
    std::string_view rest = line.rest;
    const std::string_view name = include_scanning::take_name(rest);
    const bool is_definition = line.word == "define" || line.word == "undef";
    if (!is_definition || rest.starts_with('(') || !std::ranges::contains(macros, name)) continue;
    std::replace_if(
        text.data() + line.begin, text.data() + line.end,
        [](char each) { return each != '\n' && each != '\r'; }, ' ');
  }
}

bool refers_to_files(std::string_view text) {
  return std::ranges::any_of(include_scanning::directives_in(text), [](const auto& line) {
    return !include_scanning::file_operands(line).empty() ||
           (line.word == "pragma" && line.rest.starts_with("once"));
  });
}

}  // namespace clgauge

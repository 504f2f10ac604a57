#include "record/shared/kernel_text.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "support/includes.hpp"

namespace clgauge::record {
namespace {

using token_list = std::vector<std::string>;

bool is_word_letter(unsigned char letter) {
  return std::isalnum(letter) != 0 || letter == '_' || letter == '$' || letter >= 128;
}

/// The length of the word, string or sign with which `text` starts.
std::size_t token_length(std::string_view text) {
  if (text.starts_with("##") || text.starts_with("==")) return 2;
  std::size_t length = 1;
  if (text[0] == '"' || text[0] == '\'') {
    while (length < text.size()) {
      const char letter = text[length++];
      if (letter == text[0]) break;
      if (letter == '\\') ++length;
    }
  } else if (is_word_letter(text[0])) {
    while (length < text.size() && is_word_letter(text[length])) ++length;
  }
  return std::min(length, text.size());
}

std::vector<token_list> lines_of_tokens(std::string_view text) {
  std::vector<token_list> lines;
  for (const std::string& line : logical_lines(text)) {
    token_list& tokens = lines.emplace_back();
    for (std::string_view rest = line; !rest.empty();) {
      const std::string_view token = rest.substr(0, token_length(rest));
      rest.remove_prefix(token.size());
      if (static_cast<unsigned char>(token[0]) > ' ') tokens.emplace_back(token);
    }
  }
  return lines;
}

/// A macro, or what stands outside any braces up to the next `}` or `;` there.
struct definition {
  token_list names{};  ///< A macro's own, or else each that a `(` follows, such as a function's.
  token_list tokens{};
  bool is_macro = false;
};

class definition_splitter {
 public:
  void add_file(std::string_view text) {
    for (const token_list& line : lines_of_tokens(text)) {
      if (line.size() > 1 && line[0] == "#") {
        add_directive(line);
      } else {
        for (const std::string& token : line) add_code(token);
      }
    }
    is_reliable &= std::exchange(depth_, 0) == 0;
    definitions.push_back(std::exchange(open_, {}));
  }

  std::vector<definition> definitions;
  bool is_reliable = true;  ///< False if it is unclear where some function ends.

 private:
  void add_directive(const token_list& line) {
    const std::string& word = line[1];
    if (word == "define" && line.size() > 2) {
      definitions.push_back({{line[2]}, {line.begin() + 2, line.end()}, true});
    } else if (word.starts_with("include")) {
      is_reliable &= depth_ == 0;
    } else if (word.starts_with("if")) {
      depths_at_if_.push_back(depth_);
    } else if (word.starts_with("el") && !depths_at_if_.empty()) {
      depth_ = depths_at_if_.back();  // Both branches may open the same bracket.
    } else if (word == "endif" && !depths_at_if_.empty()) {
      depths_at_if_.pop_back();
    }
  }

  void add_code(const std::string& token) {
    if (token == "(" && depth_ == 0 && !open_.tokens.empty()) {
      const std::string& name = open_.tokens.back();
      if (is_word_letter(name[0]) && !name.starts_with("__attribute")) open_.names.push_back(name);
    }
    open_.tokens.push_back(token);
    if (token == "(" || token == "{") ++depth_;
    if (token == ")" || token == "}") is_reliable &= --depth_ >= 0;
    if (depth_ == 0 && (token == "}" || token == ";")) {
      definitions.push_back(std::exchange(open_, {}));
    }
  }

  definition open_;
  int depth_ = 0;
  std::vector<int> depths_at_if_;
};

class reach_search {
 public:
  explicit reach_search(const std::vector<definition>& definitions) {
    std::set<std::string_view> macros;
    for (const definition& each : definitions) {
      if (each.is_macro) macros.insert(each.names[0]);
    }
    const auto is_macro = [&](const std::string& name) { return macros.contains(name); };
    for (const definition& each : definitions) {
      // A macro in place of a function's name may define any function.
      if (!each.is_macro && (each.names.empty() || std::ranges::any_of(each.names, is_macro))) {
        add(each);
      }
      for (const std::string& name : each.names) unreached_.emplace(name, &each);
    }
  }

  void add(const definition& reached) {
    if (added_.insert(&reached).second) tokens_.append_range(reached.tokens);
  }

  token_list all_reached() && {
    for (std::size_t followed = 0; followed < tokens_.size();) {
      for (; followed < tokens_.size(); ++followed) {
        if (const auto [word, is_new] = words_.insert(tokens_[followed]); is_new) follow(*word);
      }
      if (!words_.contains("##")) continue;
      for (const auto& [name, named] : unreached_) {
        if (can_be_pasted(name)) add(*named);
      }
    }
    return std::move(tokens_);
  }

 private:
  void follow(std::string_view word) {
    const auto [first, last] = unreached_.equal_range(word);
    for (auto named = first; named != last; ++named) add(*named->second);
    unreached_.erase(first, last);
  }

  /// Whether it starts with a word that is reached, and ends with one.
  bool can_be_pasted(std::string_view name) const {
    bool has_start = false;
    for (std::size_t split = 1; split < name.size(); ++split) {
      has_start |= words_.contains(name.substr(0, split));
      if (has_start && words_.contains(name.substr(split))) return true;
    }
    return false;
  }

  std::multimap<std::string_view, const definition*> unreached_;
  std::set<const definition*> added_;
  std::set<std::string, std::less<>> words_;
  token_list tokens_;
};

/// `rest` starts at the `[` of an element. Returns what follows that element and any member of it.
std::string_view token_after_element(std::span<const std::string> rest) {
  int depth = 0;
  for (std::size_t at = 0; at < rest.size(); ++at) {
    if (rest[at] == "[") {
      ++depth;
    } else if (rest[at] == "]") {
      --depth;
    } else if (depth == 0 && rest[at] != "." && rest[at - 1] != ".") {
      return rest[at];
    }
  }
  return "";
}

}  // namespace

kernel_text::kernel_text(const std::string& function, std::span<const std::string> files,
                         std::string_view options) {
  definition_splitter split;
  for (const std::string& text : files) split.add_file(text);
  definition start{.tokens = {function}};
  for (const token_list& line : lines_of_tokens(options)) start.tokens.append_range(line);
  reach_search search(split.definitions);
  search.add(start);
  if (!split.is_reliable) {
    for (const definition& each : split.definitions) search.add(each);
  }
  tokens_ = std::move(search).all_reached();
}

bool kernel_text::mentions(std::initializer_list<std::string_view> parts) const {
  return std::ranges::any_of(tokens_, [&](const std::string& token) {
    return std::ranges::any_of(parts, [&](std::string_view part) { return token.contains(part); });
  });
}

kernel_text::accesses kernel_text::accesses_through(std::string_view pointer) const {
  accesses found;
  for (std::size_t at = 3; at + 1 < tokens_.size(); ++at) {
    if (tokens_[at] != pointer) continue;
    const bool is_address =
        tokens_[at - 1] == "&" && std::string_view("(,=").contains(tokens_[at - 2]);
    const std::size_t start = is_address ? at - 1 : at;
    if (tokens_[start - 1] == "(" && tokens_[start - 2].starts_with("atom")) {
      found.has_load = true;
    } else if (!is_address && tokens_[at + 1] == "[") {
      const bool is_assigned = token_after_element(std::span(tokens_).subspan(at + 1)) == "=";
      (is_assigned ? found.has_store : found.has_load) = true;
    }
  }
  return found;
}

}  // namespace clgauge::record

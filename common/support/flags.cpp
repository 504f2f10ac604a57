#include "support/flags.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>

#include "support/errors.hpp"
#include "support/text.hpp"
#include "support/version.hpp"

namespace clgauge {
namespace {

/// Flags are spelled with underscores, but people type dashes as well.
std::string with_underscores(std::string word) {
  if (word.starts_with("--")) {
    std::replace(word.begin() + 2, std::ranges::find(word, '='), '-', '_');
  }
  return word;
}

void add_flag(CLI::App& app, const flag& flag) {
  const std::string name = "--" + flag.name;
  if (app.get_option_no_throw(name) != nullptr) throw usage_error(name + " is defined twice");
  if (flag.value_name.empty()) {
    app.add_flag_callback(name, [&flag] { flag.apply(""); }, flag.help)->group(flag.group);
  } else {
    app.add_option_function<std::string>(name, flag.apply, flag.help)
        ->group(flag.group)
        ->type_name(flag.value_name)
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
  }
}

}  // namespace

std::optional<std::vector<std::string>> command_line::parse(
    const std::vector<std::string>& words) const {
  std::vector<std::string> ours;
  std::vector<std::string> theirs;
  for (auto next = words.begin(); next != words.end();) {
    std::string word = with_underscores(*next++);
    const bool is_theirs = word.starts_with(library_prefix) || word.starts_with("--v=");
    const auto equals = word.find('=');
    if (is_theirs && equals == std::string::npos && next != words.end() &&
        !next->starts_with("--")) {
      word += "=" + *next++;
    }
    // CLI11 would take the next word for the missing value.
    if (!is_theirs && word.starts_with("--") && equals == word.size() - 1) {
      throw usage_error(word + " needs a value");
    }
    (is_theirs ? theirs : ours).push_back(word);
  }

  CLI::App app(description, program);
  app.set_version_flag("--version", program + " " + version());
  app.footer(examples);
  for (const flag& flag : flags) add_flag(app, flag);
  try {
    std::ranges::reverse(ours);  // CLI11 takes them from the back.
    app.parse(ours);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw usage_error(error.what() + std::string("; see --help"));
  }
  return theirs;
}

std::vector<std::string> values_of_flag(const std::vector<std::string>& words,
                                        const std::string& name) {
  const std::string dashed = "--" + name;
  std::vector<std::string> values;
  for (std::size_t at = 0; at < words.size(); ++at) {
    const std::string word = with_underscores(words[at]);
    if (word == dashed && at + 1 < words.size()) values.push_back(words[++at]);
    if (word.starts_with(dashed + "=") && word != dashed + "=")
      values.push_back(word.substr(dashed.size() + 1));
  }
  return values;
}

void pass_to_library(const std::string& program, std::vector<std::string> flags,
                     const std::function<void(int*, char**)>& initialize) {
  // The libraries keep pointers into these.
  static std::vector<std::string> words;
  words = std::move(flags);
  words.insert(words.begin(), program);
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  int count = static_cast<int>(words.size());
  initialize(&count, pointers.data());
  if (count > 1) throw usage_error("unknown flag or bad value: " + shell_quote(pointers[1]));
}

}  // namespace clgauge

#include "support/flags.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>

#include "support/errors.hpp"
#include "support/quantities.hpp"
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
  const std::string name = (flag.values == flag::takes::operands ? "" : "--") + flag.name;
  if (app.get_option_no_throw(name) != nullptr) throw usage_error(name + " is defined twice");
  CLI::Option* added = nullptr;
  if (flag.value_name.empty()) {
    added = app.add_flag_callback(name, [&flag] { flag.apply(""); }, flag.help);
  } else if (flag.values == flag::takes::last) {
    added = app.add_option_function<std::string>(name, flag.apply, flag.help)->take_last();
  } else {
    const auto apply_all = [&flag](const auto& all) { std::ranges::for_each(all, flag.apply); };
    added = app.add_option_function<std::vector<std::string>>(name, apply_all, flag.help)
                ->allow_extra_args(flag.values != flag::takes::each)
                ->take_all();
  }
  added->group(flag.group)->type_name(flag.value_name);
}

}  // namespace

flag switch_flag(std::string name, std::string help, bool& is_given) {
  return {std::move(name), "", std::move(help), [&is_given](const auto&) { is_given = true; }};
}

flag timeout_flag(const std::string& help, double& seconds) {
  return {"timeout", "TIME", fmt::format("{} ({:g}s)", help, seconds),
          [&seconds](const std::string& text) { seconds = parse_seconds("--timeout", text); }};
}

std::string name_of_flag(const std::string& word) {
  return word.starts_with("--") ? with_underscores(word.substr(0, word.find('='))).substr(2) : "";
}

std::optional<std::vector<std::string>> command_line::parse(
    const std::vector<std::string>& words) const {
  std::vector<std::string> ours;
  std::vector<std::string> theirs;
  const bool passes_operands = passed_prefix == any_other_flag &&
                               !std::ranges::contains(flags, flag::takes::operands, &flag::values);
  for (auto next = words.begin(); next != words.end();) {
    std::string word = with_underscores(*next++);
    if (word == "--" && passed_prefix == any_other_flag) {
      theirs.insert(theirs.end(), next, words.end());
      break;
    }
    const std::string name = name_of_flag(word);
    const auto own = std::ranges::find(flags, name, &flag::name);
    const bool is_ours = own != flags.end() || name == "help" || name == "version" || word == "-h";
    const bool is_flag = word.starts_with("--");
    // Google Benchmark's --v is the one flag of a library without its prefix.
    const bool is_theirs =
        !is_ours && !passed_prefix.empty() &&
        (is_flag ? word.starts_with(passed_prefix) || name == "v" : passes_operands);
    const auto equals = word.find('=');
    const bool may_take_value = is_theirs || (own != flags.end() && !own->value_name.empty());
    const bool takes_next = is_flag && may_take_value && equals == std::string::npos &&
                            next != words.end() && !next->starts_with("--");
    if (takes_next && is_theirs) word += "=" + *next++;
    // CLI11 would take the next word for the missing value, even another flag.
    const bool lacks_value =
        equals == std::string::npos ? may_take_value && !takes_next : equals == word.size() - 1;
    if (is_flag && !is_theirs && lacks_value) throw usage_error(word + " needs a value");
    (is_theirs ? theirs : ours).push_back(word);
    if (takes_next && !is_theirs) ours.push_back(*next++);
  }

  CLI::App app(description, program);
  app.set_version_flag("--version", program.substr(0, program.find(' ')) + " " + version());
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

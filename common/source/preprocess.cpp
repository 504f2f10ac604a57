#include "source/preprocess.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <ranges>
#include <set>

#include "support/files.hpp"
#include "support/includes.hpp"
#include "support/shell.hpp"
#include "support/text.hpp"

namespace clgauge::source {
namespace {

struct sorted_options {
  std::vector<std::string> for_preprocessor;
  std::string others;
};

sorted_options sort_options(std::string_view options) {
  static constexpr std::array prefixes{"-D", "-U", "-I", "-include", "--include", "-imacros"};
  sorted_options sorted;
  bool awaits_value = false;
  for (const std::string_view word : option_words(options)) {
    const auto starts_word = [&](const char* prefix) { return word.starts_with(prefix); };
    if (awaits_value || std::ranges::any_of(prefixes, starts_word)) {
      std::erase(sorted.for_preprocessor.emplace_back(word), '"');
      awaits_value = !awaits_value && std::ranges::contains(prefixes, word);
    } else if (word != "-Werror") {
      sorted.others.append(" ").append(word);
    }
  }
  return sorted;
}

/// Whether only a driver would define `name`.
bool is_reserved(std::string_view name) {
  const bool is_upper_case = name.size() > 2 && name[2] >= 'A' && name[2] <= 'Z';
  return (name.starts_with("__") && is_upper_case) || name.starts_with("__opencl_c_") ||
         name.starts_with("cl_khr_") || name.starts_with("CL_VERSION_");
}

/// Whether the preprocessor works `name` out by itself.
bool is_computed(std::string_view name) {
  static constexpr std::array names{"defined",  "__LINE__",    "__FILE__",    "__DATE__",
                                    "__TIME__", "__COUNTER__", "__VA_ARGS__", "__VA_OPT__"};
  return name.starts_with("__has_") || std::ranges::contains(names, name);
}

/// The name in a line marker, in which Clang writes some bytes as three octal digits.
std::string unescaped(std::string_view quoted) {
  std::string name;
  for (std::size_t at = 0; at < quoted.size(); ++at) {
    unsigned char letter = quoted[at];
    if (letter == '\\' && ++at < quoted.size()) {
      const std::string_view digits = quoted.substr(at, 3);
      letter = quoted[at];
      if (std::from_chars(digits.begin(), digits.end(), letter, 8).ptr == digits.end()) at += 2;
    }
    name += static_cast<char>(letter);
  }
  return name;
}

/// Takes the line markers out of Clang's output, and notes what they say.
preprocessed_source without_markers(std::string_view output) {
  preprocessed_source source{"\n", {{0, {}}}};
  site next;
  for (const auto piece : std::views::split(output, '\n')) {
    const std::string_view line(piece);
    if (line.starts_with("# ")) {
      std::from_chars(&line[2], line.end(), next.line);
      const std::size_t start = line.find('"') + 1;
      next.file = unescaped(line.substr(start, line.rfind('"') - start));
      continue;
    }
    // Unrolling would multiply the checks' code. Its pragmas may also name macros, which Clang
    // leaves unexpanded there.
    const bool is_dropped =
        trim(line).starts_with('#') && (line.contains("unroll") || line.contains("clang loop"));
    const bool may_name_macro =
        std::ranges::any_of(line, [](char each) { return each >= 'A' && each <= 'Z'; });
    if (is_dropped && !may_name_macro) source.loop_pragmas.emplace(source.text.size(), line);
    if (!is_dropped && !trim(line).empty()) {
      source.lines.emplace(source.text.size(), next);
      source.text.append(line).append("\n");
    }
    ++next.line;
  }
  return source;
}

}  // namespace

std::vector<std::string> names_to_ask_driver(std::string_view text) {
  std::set<std::string> names{"__OPENCL_C_VERSION__", "__opencl_c_generic_address_space"};
  std::set<std::string> own;
  for (const std::string& line : logical_lines(text)) {
    const std::vector<std::string> words = identifiers_in(line);
    const bool is_directive = trim(line).starts_with('#') && words.size() > 1;
    if (is_directive && words[0] == "pragma") continue;
    if (is_directive && words[0] == "define" && !is_reserved(words[1])) own.insert(words[1]);
    const bool is_condition =
        is_directive && (words[0].starts_with("if") || words[0].starts_with("elif"));
    for (const std::string& word : words | std::views::drop(is_directive ? 1 : 0)) {
      if ((is_condition || is_reserved(word)) && !is_computed(word)) names.insert(word);
    }
  }
  std::erase_if(names, [&](const std::string& name) { return own.contains(name); });
  return {names.begin(), names.end()};
}

std::string options_after_preprocessing(std::string_view options) {
  return sort_options(options).others;
}

std::vector<std::string> language_options(const request& wanted) {
  const auto version = wanted.macros.find("__OPENCL_C_VERSION__");
  const std::string number = version == wanted.macros.end() ? "120" : version->second;
  const std::string standard = number == "200" ? "2.0" : number >= "300" ? "3.0" : "1.2";
  // No target has more extensions than this one. NVIDIA's compiler has the plain keyword `asm`.
  std::vector<std::string> words{"-x", "cl", "--target=spir64", "-fasm", "-cl-std=CL" + standard};
  if (standard == "3.0" && !wanted.macros.contains("__opencl_c_generic_address_space")) {
    words.insert(words.end(), {"-Xclang",
                               "-cl-ext=-__opencl_c_generic_address_space,-__opencl_c_pipes,"
                               "-__opencl_c_device_enqueue"});
  }
  if (wanted.options.contains("-cl-single-precision-constant")) {
    words.emplace_back("-cl-single-precision-constant");
  }
  return words;
}

preprocessed_source preprocess(const clang_installation& clang, const request& wanted,
                               const std::filesystem::path& scratch) {
  std::vector<std::string> words = language_options(wanted);
  words.insert(words.end(), {"-E", "-w", "-cl-no-stdinc", "-fno-caret-diagnostics"});
  for (const std::string& name : wanted.undefined) words.push_back("-U" + name);
  for (const auto& [name, value] : wanted.macros)
    words.push_back(fmt::format("-D{}={}", name, value));
  words.append_range(sort_options(wanted.options).for_preprocessor);
  output_file(scratch / "source").write(wanted.text);
  std::string command = shell_quote(clang.program.string());
  for (const std::string& word : words) command += " " + shell_quote(word);
  // From stdin, so that includes are looked for in the working folder, as the driver does.
  const shell_result run =
      run_shell(".", command + " - 2>&1 <" + shell_quote((scratch / "source").string()));
  if (run.has_succeeded) return without_markers(run.output);
  throw unreadable("Clang cannot preprocess it: " + first_error(run.output));
}

}  // namespace clgauge::source

#include "gate/live/suite_command.hpp"

#include <wordexp.h>

#include <filesystem>

#include "support/quantities.hpp"
#include "support/row_pattern.hpp"
#include "support/text.hpp"

namespace clgauge::gate {
namespace {

const char* explain_wordexp(int status) {
  switch (status) {
    case WRDE_BADVAL:
      return "it uses a variable that is not set";
    case WRDE_SYNTAX:
      return "a quote or bracket is not closed";
    default:
      return "no shell runs this command, so | & ; < > ( ) { } ` and line breaks must be quoted";
  }
}

}  // namespace

std::vector<std::string> parse_command(const std::string& flag, const std::string& text) {
  std::error_code ignored;
  // The caller's shell has already taken the quotes off a path with blanks in it.
  if (std::filesystem::is_regular_file(text, ignored)) return {text};

  wordexp_t expansion{};
  const int status = wordexp(std::string(trim(text)).c_str(), &expansion, WRDE_NOCMD | WRDE_UNDEF);
  if (status != 0) throw bad_value(flag, text, explain_wordexp(status));
  std::vector<std::string> words(expansion.we_wordv, expansion.we_wordv + expansion.we_wordc);
  wordfree(&expansion);
  if (words.empty()) throw bad_value(flag, text, "the command is empty");
  if (row_pattern("^[A-Za-z_][A-Za-z0-9_]*=").matches(words[0])) words.insert(words.begin(), "env");
  return words;
}

}  // namespace clgauge::gate

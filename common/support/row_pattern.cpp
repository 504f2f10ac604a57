#include "support/row_pattern.hpp"

#include <fmt/format.h>

#include <array>
#include <cstring>

#include "support/errors.hpp"

namespace clgauge {

std::string short_name(const std::string& row_name) {
  if (!row_name.ends_with(name_suffix)) return row_name;
  return row_name.substr(0, row_name.size() - std::strlen(name_suffix));
}

row_pattern::row_pattern(std::string text) : text_(std::move(text)) {
  auto regex = std::make_unique<regex_t>();
  if (const int status = regcomp(regex.get(), text_.c_str(), REG_EXTENDED | REG_NOSUB)) {
    std::array<char, 256> cause{};
    regerror(status, regex.get(), cause.data(), cause.size());
    throw usage_error(fmt::format("'{}' is not a regular expression: {}", text_, cause.data()));
  }
  compiled_.reset(regex.release(), [](regex_t* compiled) {
    regfree(compiled);
    delete compiled;
  });
}

bool row_pattern::matches(const std::string& row_name) const {
  if (regexec(compiled_.get(), row_name.c_str(), 0, nullptr, 0) == 0) return true;
  // People end a pattern with `$` where the console ends the name.
  return row_name.ends_with(name_suffix) && matches(short_name(row_name));
}

}  // namespace clgauge

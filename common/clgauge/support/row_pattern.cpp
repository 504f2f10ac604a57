#include "clgauge/support/row_pattern.hpp"

#include <fmt/core.h>

#include <array>

#include "clgauge/support/errors.hpp"

namespace clgauge {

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
  return regexec(compiled_.get(), row_name.c_str(), 0, nullptr, 0) == 0;
}

}  // namespace clgauge

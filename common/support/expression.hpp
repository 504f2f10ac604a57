#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "support/errors.hpp"

namespace clgauge {

/// A whole number or a real one. As in C, an operation on two whole numbers gives a whole number.
using number = std::variant<std::int64_t, double>;

inline double as_real(number value) {
  return std::visit([](auto each) { return static_cast<double>(each); }, value);
}

/// As C would read it back: a real number has a point or an exponent.
std::string text_of(number value);

/// The text is no expression, or its value cannot be worked out.
struct expression_error : usage_error {
  using usage_error::usage_error;
};

/// Arithmetic in C's notation over names that stand for whole numbers: `+ - * / % << >> & |`,
/// comparisons, `&& || !`, `?:`, `min` and `max`.
class expression {
 public:
  explicit expression(std::string text);

  const std::string& text() const { return text_; }

  /// Each name that it uses, once.
  const std::vector<std::string>& names() const { return names_; }

  /// `values` are those of `names()`. Throws for a division by zero or an overflow.
  number evaluate(std::span<const std::int64_t> values) const;
  number evaluate(const std::function<std::int64_t(const std::string& name)>& value_of) const;

  /// With each name that has a definition replaced by that.
  expression with(const std::map<std::string, expression>& definitions) const;

  struct node;

 private:
  std::string text_;
  std::vector<std::string> names_;
  std::shared_ptr<const std::vector<node>> nodes_;  ///< Operands come before their operator.
};

}  // namespace clgauge

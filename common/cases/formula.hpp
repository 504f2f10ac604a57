#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "clgauge/element_type.hpp"
#include "support/expression.hpp"

namespace clgauge::cases {

/// The value of each name in [shape] and [tune].
using parameter_values = std::map<std::string, std::string>;

/// What stands in a case where a number is expected: a number, or an expression over the
/// parameters. Members throw usage_error, naming its `origin`.
struct formula {
  std::variant<number, expression> content;
  std::string origin;  ///< File and line.

  number value(const parameter_values& parameters) const;
  std::int64_t whole(const parameter_values& parameters) const;

  /// A whole number from `least` to `max_count`.
  std::size_t count(const parameter_values& parameters, std::int64_t least = 0) const;

  std::vector<std::string> names() const;
  std::string text() const;
  [[noreturn]] void refuse(const std::string& cause) const;
};

/// A value of any element type: numbers for each field of a struct, or under the name "" for all.
/// A single number stands for every lane.
struct literal {
  std::map<std::string, std::vector<formula>> fields;
  std::string origin;

  bool has_field(const std::string& name) const {
    return fields.contains("") || fields.contains(name);
  }
  const std::vector<formula>& of_field(const std::string& name) const {
    return fields.at(fields.contains("") ? "" : name);
  }

  /// One element. Throws usage_error if a number does not fit its lane.
  std::vector<std::byte> as(const element_type& type, const parameter_values& parameters) const;
};

/// Writes the value as a `scalar`. Throws usage_error if it does not fit.
void store(const formula& value, const parameter_values& parameters, const element_type& scalar,
           std::byte* to);

}  // namespace clgauge::cases

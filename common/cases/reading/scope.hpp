#pragma once

#include <map>
#include <set>
#include <string>

#include "cases/formula.hpp"
#include "cases/reading/entry.hpp"

namespace clgauge::cases {

/// The names that a case defines: of its types, and of the numbers that its expressions may use.
class scope {
 public:
  /// A name in [shape] or [tune].
  void add_axis(const entry& declaration, bool is_integer);

  /// A name that stands for the product of `factors`. They may use names that are added later.
  void add_definition(const std::string& name, std::vector<entry> factors);

  bool has(const std::string& name) const {
    return axes_.contains(name) || definitions_.contains(name);
  }

  /// Whether an expression has named it so far.
  bool is_used(const std::string& name) const { return used_.contains(name); }

  /// With the definitions filled in, so that it names nothing but axes.
  formula formula_of(const entry& value) const;
  std::vector<formula> formulas_of(std::span<const entry> values) const;

  /// `type`, if known, has its fields' names checked.
  literal literal_of(const entry& value, const element_type* type) const;

  void add_struct(const entry& fields, bool is_packed);

  /// From a name, or from a table of fields.
  const element_type& type_of(const entry& type) const;

 private:
  expression expression_of(const entry& value) const;
  const element_type& type_named(const entry& place, const std::string& name) const;
  const element_type& struct_from(const entry& fields, const std::string& name,
                                  bool is_packed) const;

  std::map<std::string, bool> axes_;  ///< Whether each is an integer.
  std::map<std::string, std::vector<entry>> definitions_;
  mutable std::set<std::string> used_;
  mutable std::set<std::string> being_resolved_;
  mutable std::map<std::string, expression> resolved_;
  std::map<std::string, const element_type*> structs_;
};

/// Whether C would take it for a name.
bool is_identifier(std::string_view text);

/// Throws usage_error unless the entry's key is such a name.
void expect_identifier(const entry& declaration);

}  // namespace clgauge::cases

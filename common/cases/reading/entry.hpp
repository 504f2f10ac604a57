#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "support/expression.hpp"

namespace clgauge::cases {

/// A value in a TOML file. Members throw usage_error, naming its file and line.
struct entry {
  enum class kind { table, list, text, number, truth };

  kind what = kind::table;
  std::string key{};     ///< An item of a list has the list's.
  std::string origin{};  ///< File and line.
  std::size_t line = 0;
  std::string text{};
  number value{};              ///< A truth value is 0 or 1.
  std::vector<entry> items{};  ///< Of a table or a list, in the file's order.

  [[noreturn]] void refuse(const std::string& cause) const;

  const std::string& as_text() const;
  bool as_truth() const;
  const std::vector<entry>& as_table() const;

  /// Anything but a list is a list of one.
  std::span<const entry> as_list() const;

  /// The index of its text among `choices`, in any letter case.
  std::size_t as_choice(const std::vector<std::string>& choices) const;

  // Of a table.
  void expect_keys(const std::vector<std::string>& known) const;
  const entry* find(const std::string& wanted) const;
  const entry& at(const std::string& wanted) const;
  std::string text_or(const std::string& wanted, const std::string& otherwise) const;
  bool truth_or(const std::string& wanted, bool otherwise) const;

  /// The entries of the table or the items of the list at that key; none if there is no such key.
  std::span<const entry> table_at(const std::string& wanted) const;
  std::span<const entry> list_at(const std::string& wanted) const;
};

entry read_toml(const std::filesystem::path& path);

/// "; did you mean X?" if one of `choices` is close to `word`, else a list of them.
std::string suggestion(const std::string& word, const std::vector<std::string>& choices);

}  // namespace clgauge::cases

#include "cases/reading/entry.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "support/text.hpp"

namespace clgauge::cases {
namespace {

/// Levenshtein's distance: the letters to add, drop or change.
std::size_t edits_between(const std::string& first, const std::string& second) {
  std::vector<std::size_t> costs(second.size() + 1);
  std::iota(costs.begin(), costs.end(), 0);
  for (const char letter : first) {
    std::size_t diagonal = costs[0]++;
    for (std::size_t at = 1; at < costs.size(); ++at) {
      const std::size_t changed = diagonal + (letter == second[at - 1] ? 0 : 1);
      diagonal = std::exchange(costs[at], std::min({changed, costs[at] + 1, costs[at - 1] + 1}));
    }
  }
  return costs.back();
}

void expect_kind(const entry& value, entry::kind wanted, const char* name) {
  if (value.what != wanted) value.refuse(fmt::format("`{}` must be {}", value.key, name));
}

}  // namespace

std::string suggestion(const std::string& word, const std::vector<std::string>& choices) {
  if (choices.empty()) return "";
  const std::string typed = lower_case(word.substr(0, 100));
  // A word that starts alike, as "out" and "output" do, is near however long the rest is.
  const auto distance = [&](const std::string& each) {
    const std::string choice = lower_case(each);
    const bool starts_alike = std::min(typed.size(), choice.size()) > 2 &&
                              (choice.starts_with(typed) || typed.starts_with(choice));
    return starts_alike ? 1 : edits_between(typed, choice);
  };
  const std::string nearest = std::ranges::min(choices, {}, distance);
  if (distance(nearest) <= (typed.size() + 1) / 2) return "; did you mean " + nearest + "?";
  return fmt::format("; expected one of {}", fmt::join(choices, ", "));
}

void entry::refuse(const std::string& cause) const { throw usage_error(origin + ": " + cause); }

const std::string& entry::as_text() const {
  expect_kind(*this, kind::text, "text in quotes");
  return text;
}

bool entry::as_truth() const {
  expect_kind(*this, kind::truth, "true or false");
  return as_real(value) != 0;
}

const std::vector<entry>& entry::as_table() const {
  expect_kind(*this, kind::table, "a table");
  return items;
}

std::span<const entry> entry::as_list() const {
  return what == kind::list ? std::span(items) : std::span(this, 1);
}

std::size_t entry::as_choice(const std::vector<std::string>& choices) const {
  const auto found = std::ranges::find(choices, lower_case(as_text()), lower_case);
  if (found != choices.end()) return static_cast<std::size_t>(found - choices.begin());
  refuse(fmt::format("`{}` cannot be '{}'{}", key, text, suggestion(text, choices)));
}

void entry::expect_keys(const std::vector<std::string>& known) const {
  for (const entry& item : as_table()) {
    if (std::ranges::count(known, item.key) > 0) continue;
    item.refuse(fmt::format("unknown key `{}`{}{}", item.key,
                            key.empty() ? "" : " in `" + key + "`", suggestion(item.key, known)));
  }
}

const entry* entry::find(const std::string& wanted) const {
  const auto found = std::ranges::find(as_table(), wanted, &entry::key);
  return found == items.end() ? nullptr : &*found;
}

const entry& entry::at(const std::string& wanted) const {
  if (const entry* found = find(wanted)) return *found;
  refuse(fmt::format("{} needs `{}`", key.empty() ? "a case" : "`" + key + "`", wanted));
}

std::string entry::text_or(const std::string& wanted, const std::string& otherwise) const {
  return find(wanted) == nullptr ? otherwise : at(wanted).as_text();
}

bool entry::truth_or(const std::string& wanted, bool otherwise) const {
  return find(wanted) == nullptr ? otherwise : at(wanted).as_truth();
}

std::span<const entry> entry::table_at(const std::string& wanted) const {
  return find(wanted) == nullptr ? std::span<const entry>() : at(wanted).as_table();
}

std::span<const entry> entry::list_at(const std::string& wanted) const {
  return find(wanted) == nullptr ? std::span<const entry>() : at(wanted).as_list();
}

}  // namespace clgauge::cases

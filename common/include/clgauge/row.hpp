#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "clgauge/axis.hpp"
#include "clgauge/element_type.hpp"

namespace clgauge {

struct operation_entry;
struct implementation_entry;

inline constexpr std::uint64_t default_seed = 1;

struct axis_value {
  const axis_definition* axis;
  std::string text;

  bool is_shown() const { return !axis->hides_default || text != axis->values.front(); }
  bool operator==(const axis_value&) const = default;
};

/// One implementation of one operation, with every parameter fixed.
struct row {
  const operation_entry* operation = nullptr;
  const implementation_entry* implementation = nullptr;
  const element_type* type = nullptr;
  std::size_t n = 0;
  std::string pattern = "random";
  std::uint64_t seed = default_seed;
  std::vector<axis_value> operation_axes{};
  std::vector<axis_value> implementation_axes{};
  clgauge::device* device = nullptr;

  /// Whether one of `implementation_axes` was asked for. Data that were made from it serve no row
  /// with another value.
  mutable bool was_tuning_read = false;

  /// Both throw if the row has no such axis.
  std::int64_t axis(std::string_view name) const;
  const std::string& axis_text(std::string_view name) const;

  std::string name() const;

  /// The flags, quoted for a shell, that fix this row's parameters in either suite.
  std::string flags() const;
};

}  // namespace clgauge

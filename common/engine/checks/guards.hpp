#pragma once

// The guard zones on both sides of an array, which show accesses just outside it.

#include <optional>
#include <span>
#include <string>

#include "clgauge/element_type.hpp"
#include "clgauge/memory.hpp"

namespace clgauge {

/// Bytes that no kernel writes by chance, and that are NaN as floats, so that a stray read shows.
void fill_with_guard_pattern(std::span<std::byte> bytes, uint64_t salt = 0);

/// `is_written` tells whether calls may write the array's own elements.
void write_guards(block& memory, std::size_t element_bytes, const element_type& type,
                  guard_values values, bool is_written);

/// What was written outside the elements, if anything.
std::optional<std::string> check_guards(block& memory, std::size_t element_bytes,
                                        const element_type& type);

/// Whether a real number is as far from zero as those in `high` and `low` guard zones.
bool is_far_guard_value(const element_type& lane, const std::byte* value);

}  // namespace clgauge

#pragma once

#include <optional>
#include <span>
#include <string>
#include <utility>

#include "engine/checks/wrong_output.hpp"

namespace clgauge {

struct difference {
  std::string text;  ///< The count of wrong elements, and the first of them.
  model::wrong_output figures;
};

/// Compares and poisons the elements of a block piece by piece, so that it needs little memory.
struct block_checker {
  using range = std::pair<std::size_t, std::size_t>;

  clgauge::device& device;
  block& memory;
  const element_type& type;
  clgauge::tolerance tolerance;

  /// How the elements from index `first` on differ from `expected`, if they do. Each `unordered`
  /// range of indices may hold its elements in any order.
  std::optional<difference> compare(std::size_t first, std::span<const std::byte> expected,
                                    std::span<const range> unordered = {}) const;

  void write_preset(preset values, std::size_t first, std::span<const std::byte> expected) const;

  /// Makes the first `bytes` of the elements NaN, or -1.
  void set_all_bits(std::size_t bytes) const;

  /// Reads the first elements, on all cores.
  void copy_to(std::span<std::byte> copy) const;
};

}  // namespace clgauge

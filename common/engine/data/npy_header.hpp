#pragma once

// The header of a .npy file, which is a Python dictionary that describes NumPy's array.

#include <stdexcept>
#include <string>
#include <vector>

#include "clgauge/element_type.hpp"

namespace clgauge {

/// A fault of the file, in a message that does not yet name it.
struct bad_array_file : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct npy_header {
  /// One without a name, unless the type is structured. Nested fields are flattened as those of an
  /// `element_type` are, and PyOpenCL's vector types are vectors.
  std::vector<field> fields;
  bool has_padding = false;
  bool has_inner_structs = false;
  std::size_t item_bytes = 0;
  std::vector<std::size_t> shape;
  std::size_t items = 1;
};

/// Throws bad_array_file.
npy_header parse_npy_header(const std::string& text);

/// Throws bad_array_file if it overflows.
std::size_t product_of(const std::vector<std::size_t>& extents);

}  // namespace clgauge

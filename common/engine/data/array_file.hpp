#pragma once

// Arrays on disk: NumPy's .npy, and raw bytes as they lie in a device's memory.

#include <filesystem>
#include <span>
#include <vector>

#include "clgauge/element_type.hpp"

namespace clgauge {

/// A file of elements that has been checked but not read.
class array_file {
 public:
  /// A file whose name does not end in .npy is raw, and needs a `type`. A .npy file must hold the
  /// lanes of `type`, if that is given. Throws usage_error, naming the file and the cause.
  array_file(std::filesystem::path path, const element_type* type);

  const std::filesystem::path& path() const { return path_; }
  const element_type& type() const { return *type_; }
  std::size_t size() const { return size_; }

  /// Reads all `size()` elements.
  void read(std::byte* to) const;

 private:
  void read_npy_header(std::uintmax_t file_bytes);

  std::filesystem::path path_;
  const element_type* type_;
  std::size_t size_ = 0;
  std::size_t start_ = 0;  ///< Of the elements in the file.

  /// The layout of an element in the file, which may have other padding than `type_`.
  std::vector<std::size_t> stored_offsets_;  ///< One for each field.
  std::size_t stored_size_ = 0;
};

/// Writes a .npy file without padding, so that the lanes of a vector are one more dimension and a
/// struct is a structured type. `shape` counts elements; by default it has one dimension.
void write_npy(const std::filesystem::path& path, const element_type& type,
               std::span<const std::byte> elements, std::vector<std::size_t> shape = {});

}  // namespace clgauge

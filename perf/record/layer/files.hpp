#pragma once

#include <cstddef>
#include <filesystem>

namespace clgauge::record::layer {

/// An open file or folder. It is never kept for long, since programs close descriptors that they
/// do not know. Failures throw std::system_error.
class open_file {
 public:
  open_file(const std::filesystem::path& path, int flags);
  ~open_file();
  open_file(const open_file&) = delete;
  open_file& operator=(const open_file&) = delete;

  int descriptor() const { return descriptor_; }

  /// Allocates the file's blocks. A full disk or a limit on file sizes then gives an error here,
  /// where a later write would end the program with SIGBUS or SIGXFSZ.
  void reserve(std::size_t bytes) const;

 private:
  int descriptor_;
};

[[noreturn]] void throw_file_error(int error);

}  // namespace clgauge::record::layer

#pragma once

#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace clgauge::record {

/// The part of a program's text that one kernel can reach: the kernel, the functions and macros
/// that it names, those that they name, and so on. Comments are left out.
///
/// No preprocessor runs, so every branch of an #if counts. Wherever the text is unclear, more of it
/// counts rather than less.
class kernel_text {
 public:
  kernel_text(const std::string& function, std::span<const std::string> files,
              std::string_view options);

  /// Whether a word or a string contains any of `parts`.
  bool mentions(std::initializer_list<std::string_view> parts) const;

  struct accesses {
    bool has_load = false;
    bool has_store = false;
  };

  /// What is evident from `pointer[...]` and from atomic functions. Any use of a copy of the
  /// pointer goes unseen.
  accesses accesses_through(std::string_view pointer) const;

 private:
  std::vector<std::string> tokens_;
};

}  // namespace clgauge::record

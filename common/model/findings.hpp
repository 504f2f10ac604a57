#pragma once

// What the sanitizer has found in a row's kernels.

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace clgauge::model {

/// As results and allowances name them, with those first that may cause the later ones.
inline constexpr std::array finding_kinds{"barrier", "stray",    "misaligned",
                                          "race",    "lockstep", "unset"};

/// All that one line does wrong in one way, to one array.
struct finding {
  std::string kind;
  std::string kernel{};
  std::string file{};
  std::uint32_t line = 0;
  std::string array{};
  std::string message{};  ///< Of the first instance, with its work-items and its element.
  std::string source_line{};
  std::uint64_t count = 0;
  std::string allowed_because{};  ///< Empty unless the case or the kernel allows it.

  bool is_fault() const { return allowed_because.empty(); }

  /// The place and the message, and below them the quoted line or the reason to allow it.
  std::string text() const;
};

struct sanitizer_report {
  std::uint64_t launches = 0;  ///< Those that ran instrumented.
  std::vector<finding> findings{};
  std::vector<std::string> limits{};  ///< What was checked only in part.

  /// Each names a kernel whose launch proves nothing, and the cause.
  std::vector<std::string> not_sanitized{};

  bool is_empty() const { return launches == 0 && not_sanitized.empty(); }
  bool is_complete() const { return launches > 0 && not_sanitized.empty(); }
  bool has_fault() const;

  /// Adds another launch's or another row's. A line that is known already only counts more.
  void add(const sanitizer_report& other);

  /// The findings that are not allowed, as the reason of a failure.
  std::string faults() const;

  /// Throws them as a model::row_error, if there are any.
  void expect_no_fault() const;

  /// All else that a reader should know, a line each.
  std::vector<std::string> remarks() const;
};

}  // namespace clgauge::model

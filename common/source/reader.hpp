#pragma once

// The one reader of OpenCL C: what Clang knows about a kernel, and the kernel's instrumented form.
//
// Clang's libraries cannot share a process with a driver's own LLVM. So `read_kernels` starts this
// program again with `reader_flag`, and that process does the work:
//
//   preprocess.cpp    has the `clang` program expand includes and macros
//   syntax_tree.cpp   has libclang parse the result
//   instrument.cpp    rewrites one kernel, and the functions that it reaches

#include <cstdint>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

#include "model/json.hpp"

namespace clgauge::source {

inline constexpr const char* reader_flag = "--source_reader";

/// Clang is missing, or does not understand the source.
struct unreadable : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct request {
  std::string text;
  std::string options;  ///< As the driver gets them. Relative paths start at the working folder.
  std::string kernel;   ///< Empty for all of them.

  /// What the driver defines, by name, and the names that it leaves undefined.
  std::map<std::string, std::string> macros{};
  std::vector<std::string> undefined{};
};

/// A place in the instrumented kernel that can make a finding.
struct site {
  std::string file;
  std::uint32_t line = 0;
  std::string verb;  ///< What a work-item does to memory there, such as "reads".
};

/// Code that a work-item runs only if it takes a certain way.
struct stretch {
  std::string file{};
  std::uint32_t first_line = 0;  ///< Zero if the way has no code, as past an `if` without `else`.
  std::uint32_t last_line = 0;
};

struct field {
  std::string name;
  std::string type;  ///< Of a scalar or a vector, or of the elements of an array of those; or "".
  std::uint64_t offset = 0;
  std::uint64_t count = 1;
};

/// A parameter or a variable, through which the kernel may reach memory.
struct array {
  std::string name;
  std::string space;        ///< "global", "constant", "local" or "private".
  std::uint64_t bytes = 0;  ///< Zero for a pointer, whose array only the launch knows.
  std::uint64_t element_bytes = 1;
  std::vector<std::uint64_t> extents{};  ///< Of a variable. A scalar has none.
  bool is_read = false;
  bool is_written = false;
  std::uint32_t granule = 4;    ///< The largest number of bytes, up to 4, that no access splits.
  std::vector<field> fields{};  ///< If its elements are structs.
};

struct kernel_reading {
  std::string name;
  std::uint32_t dimensions = 1;  ///< Those in which it asks for a work-item's ID.

  /// The names of those that it can reach; "atomic_float" for any atomic function on real numbers;
  /// and the text of its inline assembly.
  std::vector<std::string> built_ins{};

  /// The parameters in their order, then the kernel's variables in local memory, then all others.
  std::vector<array> arrays{};
  std::uint32_t parameters = 0;
  std::uint32_t launch_arrays = 0;  ///< How many are of the first two kinds.

  /// A program with this kernel alone, and no macro or header.
  std::string reached_source{};

  /// A program in which only this kernel does anything, with the launch's state as a new first
  /// parameter. It needs a library that defines the `clg_` names, such as sanitizer.cl.
  std::string instrumented{};
  std::vector<site> sites{};  ///< The first is the start of the kernel's definition.
  std::vector<stretch> stretches{};

  bool has_untraced_pointers = false;  ///< Their arrays can only be found by address.
  bool has_global_variables = false;

  /// What gets a pointer and is not instrumented, such as inline assembly.
  std::vector<std::string> opaque_uses{};
  bool may_write_local_unseen = false;
};

CLGAUGE_DECLARE_JSON(array);
CLGAUGE_DECLARE_JSON(stretch);

/// The names whose definitions by the driver may matter to `text`.
std::vector<std::string> names_to_ask_driver(std::string_view text);

/// `options` without those that only the preprocessor needs.
std::string options_after_preprocessing(std::string_view options);

/// Throws `unreadable`. The answer is kept in the user's cache if the request stands for all that
/// is read, as it does where its includes are named by their hash.
std::vector<kernel_reading> read_kernels(const request& wanted, bool stands_for_all_files);

/// The reader's process. `folder` is the word after `reader_flag`. Returns the exit status.
int serve_reading(const std::string& folder);

}  // namespace clgauge::source

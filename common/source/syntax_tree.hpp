#pragma once

// What libclang has parsed, as plain data. Nothing else in the project sees libclang.

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "source/preprocess.hpp"

namespace clgauge::source {

/// In the order of Clang's own numbers.
enum class address_space { none, global, local, constant, private_memory, generic };

struct type {
  enum class kind { other, nothing, scalar, vector, pointer, array, record, sampler, image };

  kind what = kind::other;
  address_space space = address_space::none;
  bool is_volatile = false;
  bool is_const = false;
  std::string name{};      ///< OpenCL's name of a scalar, a vector or an image.
  std::uint64_t size = 0;  ///< Zero if it has none.
  std::uint64_t alignment = 1;
  std::uint64_t count = 1;        ///< The lanes of a vector, or the elements of an array.
  const type* element = nullptr;  ///< Of a vector, an array or a pointer.
  std::vector<field> fields{};
};

struct node {
  enum class kind {
    other,
    function,
    parameter,
    variable,
    declarations,  ///< The statement that declares variables.
    block,
    branch,  ///< `if`, `for`, `while` or `do`, one of whose children may be the condition.
    jump,
    label,  ///< Also `case` and `default`. Its last child is the statement.
    assembly,
    reference,
    number,
    parentheses,
    conversion,  ///< A cast, written or implied.
    subscript,
    dereference,
    address,
    member,  ///< After a dot or an arrow.
    lanes,   ///< Such as `.xy`, likewise.
    assignment,
    increment,
    sum,  ///< Or a difference.
    conditional,
    call,              ///< Its children are the arguments.
    unnamed_built_in,  ///< Such as `__atomic_load_n(p, 0)`, which to Clang is no call.
    unevaluated,
  };

  kind what = kind::other;
  std::size_t begin = 0;  ///< With `end`, its place in the text.
  std::size_t end = 0;
  const source::type* type = nullptr;

  /// Of what it declares, refers to or calls; or an operator, the selector of lanes, or the keyword
  /// of a branch or a jump.
  std::string name{};
  std::size_t name_at = 0;  ///< Of a declaration: the offset of its name.

  /// The `name_at` of a variable or of a function's definition, in them and in all that refers to
  /// them. Zero for a function that the source does not define.
  std::size_t id = 0;

  /// Of a subscript's index, an argument, or a sampler's initializer, if it is a constant.
  std::optional<std::int64_t> constant{};

  bool is_kernel = false;
  bool is_inline = false;
  bool is_static = false;  ///< A variable that outlives a call, so its initializer is a constant.
  bool is_condition = false;
  bool is_decided = false;  ///< A part of a branch or of a `?:`, whose value the compiler knows.
  bool is_initializer = false;

  /// In the order of the text, without overlaps.
  std::vector<node> children{};

  bool has(type::kind wanted) const { return type->what == wanted; }
  bool is_image_over_buffer() const {
    return has(type::kind::image) && type->name.contains("1d_buffer");
  }
};

struct diagnostic {
  std::size_t offset;
  std::string text;
};

class syntax_tree {
 public:
  /// Throws `unreadable` if libclang cannot be loaded. Errors in the source are only noted.
  syntax_tree(const clang_installation& clang, const preprocessed_source& source,
              const std::vector<std::string>& language);

  const node& root() const { return root_; }

  /// Throws `unreadable` if Clang has found an error from `begin` up to `end`.
  void expect_no_error_in(std::size_t begin, std::size_t end) const;

  /// Whether Clang warns that a variable of `function` may be used before it is set.
  bool may_be_unset(const std::string& variable, const node& function) const;

 private:
  class parser;

  const preprocessed_source& source_;
  node root_;
  std::map<std::pair<const void*, bool>, type> types_;
  std::vector<diagnostic> errors_;
  std::vector<diagnostic> unset_variables_;
};

}  // namespace clgauge::source

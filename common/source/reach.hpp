#pragma once

// What one kernel reaches, and where its pointers come from.
//
// An address alone cannot tell a stray access from a right one to the next array. So each pointer
// variable is "followed": the instrumented kernel keeps, beside it, the array that it was made
// from. A pointer that comes from memory, from an integer or from a call is untraced, and its array
// is looked up by address.

#include <algorithm>
#include <map>
#include <set>

#include "source/syntax_tree.hpp"

namespace clgauge::source {

/// Calls `visit` on `top` and all below it, in the order of the text.
template <class Visit>
void for_each_node(const node& top, const Visit& visit) {
  visit(top);
  for (const node& child : top.children) for_each_node(child, visit);
}

/// Whether `test` holds for `top` or for any node below it.
template <class Test>
bool has_node(const node& top, const Test& test) {
  return test(top) || std::ranges::any_of(top.children,
                                          [&](const node& child) { return has_node(child, test); });
}

const node& without_parentheses(const node& expression);
const node& without_conversions(const node& expression);

/// Of a subscript: the child that is not the index.
const node& subscripted(const node& subscript);

/// Where a pointer or a place comes from.
struct origin {
  const node* variable = nullptr;  ///< Its declaration; null if the pointer is untraced.
  bool is_its_memory = false;      ///< Rather than the memory that the variable points to.

  bool operator==(const origin&) const = default;
};

class reach {
 public:
  reach(const syntax_tree& tree, const node& kernel);

  /// The definitions of the kernel and of all that it calls, by their `id`.
  const std::map<std::size_t, const node*>& functions() const { return functions_; }
  const std::set<std::string>& built_ins() const { return built_ins_; }

  /// Whether `expression` is a barrier of the work-group, or a call that reaches one.
  bool is_barrier(const node& expression) const;

  /// Whether `expression` is a compare-and-swap, or a call that reaches one.
  bool is_swap(const node& expression) const;

  /// The flags of all `mem_fence` and the like, together.
  std::int64_t fence_flags() const { return fence_flags_; }

  /// Whether the variable is changed only by assignments that name it.
  bool is_never_aliased(const node& variable) const { return !aliased_.contains(variable.id); }

  /// True of pointers, and of samplers that are parameters.
  bool is_followed(const node& variable) const;

  /// Null unless the source declares what `reference` names.
  const node* declaration_of(const node& reference) const;

  origin origin_of_pointer(const node& pointer) const;
  origin origin_of_place(const node& place) const;

 private:
  void add(const node& function);

  std::map<std::size_t, const node*> declarations_;
  std::map<std::size_t, const node*> functions_;
  std::set<std::string> built_ins_;
  std::set<std::size_t> functions_with_barriers_;
  std::set<std::size_t> functions_with_swaps_;
  std::int64_t fence_flags_ = 0;
  std::set<std::size_t> aliased_;
};

}  // namespace clgauge::source

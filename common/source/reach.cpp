#include "source/reach.hpp"

namespace clgauge::source {

const node& without_parentheses(const node& expression) {
  const node* bare = &expression;
  while (bare->what == node::kind::parentheses && !bare->children.empty())
    bare = &bare->children.back();
  return *bare;
}

const node& without_conversions(const node& expression) {
  const node& bare = without_parentheses(expression);
  const bool is_wrapped = bare.what == node::kind::conversion && !bare.children.empty();
  return is_wrapped ? without_conversions(bare.children.back()) : bare;
}

const node& subscripted(const node& subscript) {
  return subscript.children.at(subscript.children.at(0).has(type::kind::scalar) ? 1 : 0);
}

reach::reach(const syntax_tree& tree, const node& kernel) {
  for (const node& each : tree.root().children) {
    if (each.id != 0 && each.id == each.name_at) declarations_[each.id] = &each;
  }
  add(kernel);
}

void reach::add(const node& function) {
  if (!functions_.emplace(function.id, &function).second) return;
  const auto note_alias = [&](const node& place) {
    const origin start = origin_of_place(place);
    if (start.is_its_memory) aliased_.insert(start.variable->id);
  };
  for_each_node(function, [&](const node& each) {
    if (each.what == node::kind::variable || each.what == node::kind::parameter) {
      declarations_.emplace(each.id, &each);
    } else if (each.what == node::kind::address) {
      note_alias(each.children.at(0));
    } else if (each.what == node::kind::assembly) {
      for (const node& operand : each.children) note_alias(operand);
    } else if (each.what == node::kind::call) {
      if (const node* callee = declaration_of(each)) {
        add(*callee);
      } else {
        built_ins_.insert(each.name);
        const bool is_fence =
            each.name.ends_with("mem_fence") || each.name == "atomic_work_item_fence";
        if (is_fence) fence_flags_ |= each.children.at(0).constant.value_or(-1);
      }
      if (is_barrier(each)) functions_with_barriers_.insert(function.id);
      if (is_swap(each)) functions_with_swaps_.insert(function.id);
    }
  });
}

const node* reach::declaration_of(const node& reference) const {
  const auto found = declarations_.find(reference.id);
  return found == declarations_.end() ? nullptr : found->second;
}

bool reach::is_barrier(const node& expression) const {
  if (expression.what != node::kind::call) return false;
  if (functions_.contains(expression.id)) return functions_with_barriers_.contains(expression.id);
  return expression.name == "barrier" || expression.name == "work_group_barrier" ||
         expression.name == "wait_group_events";
}

bool reach::is_swap(const node& expression) const {
  if (expression.what != node::kind::call) return false;
  if (functions_.contains(expression.id)) return functions_with_swaps_.contains(expression.id);
  return expression.name.contains("cmpxchg") || expression.name.contains("compare_exchange");
}

bool reach::is_followed(const node& variable) const {
  if (variable.has(type::kind::sampler)) return variable.what == node::kind::parameter;
  return variable.has(type::kind::pointer) && !variable.is_static && is_never_aliased(variable) &&
         variable.type->space != address_space::local;
}

origin reach::origin_of_pointer(const node& pointer) const {
  using enum node::kind;
  if (pointer.has(type::kind::array)) return origin_of_place(pointer);
  if (!pointer.has(type::kind::pointer)) return {};
  const std::vector<node>& parts = pointer.children;
  if (pointer.what == reference) {
    const node* declared = declaration_of(pointer);
    return {declared != nullptr && is_followed(*declared) ? declared : nullptr};
  }
  if (parts.empty()) return {};
  switch (pointer.what) {
    case parentheses:
    case conversion:
      return origin_of_pointer(parts.back());
    case address:
      return origin_of_place(parts[0]);
    case increment:
      return origin_of_pointer(parts[0]);
    case assignment:
      return origin_of_pointer(pointer.name == "=" ? parts.back() : parts[0]);
    case sum:
      return origin_of_pointer(subscripted(pointer));
    case conditional: {
      const origin chosen = origin_of_pointer(parts.back());
      return parts.size() == 3 && chosen == origin_of_pointer(parts[1]) ? chosen : origin{};
    }
    default:
      return {};
  }
}

origin reach::origin_of_place(const node& place) const {
  using enum node::kind;
  if (place.what == reference) {
    const node* declared = declaration_of(place);
    return declared == nullptr || declared->type->size == 0 ? origin{} : origin{declared, true};
  }
  const bool has_base = place.what == parentheses || place.what == member || place.what == lanes ||
                        place.what == dereference || place.what == subscript;
  if (!has_base || place.children.empty()) return {};
  const node& base = place.what == subscript ? subscripted(place) : place.children[0];
  const bool is_through_pointer = place.what != parentheses && base.has(type::kind::pointer);
  return is_through_pointer ? origin_of_pointer(base) : origin_of_place(base);
}

}  // namespace clgauge::source

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <numeric>
#include <ranges>

#include "source/rewriter.hpp"

namespace clgauge::source {
namespace {

/// The lanes that a selector such as `xy`, `s3` or `hi` picks, in its order.
std::vector<std::size_t> selected_lanes(std::string_view selector, std::vector<std::size_t> lanes) {
  std::vector<std::size_t> chosen;
  if (selector == "lo" || selector == "hi" || selector == "even" || selector == "odd") {
    if (lanes.size() == 3) lanes.push_back(3);
    const std::size_t half = lanes.size() / 2;
    for (std::size_t at = 0; at < half; ++at) {
      chosen.push_back(lanes[selector == "lo"     ? at
                             : selector == "hi"   ? half + at
                             : selector == "even" ? 2 * at
                                                  : 2 * at + 1]);
    }
    return chosen;
  }
  const bool is_numbered = selector.starts_with('s') || selector.starts_with('S');
  for (const char letter : selector.substr(is_numbered ? 1 : 0)) {
    chosen.push_back(lanes.at(is_numbered ? std::stoul(std::string(1, letter), nullptr, 16)
                                          : std::string_view("xyzwrgba").find(letter) % 4));
  }
  return chosen;
}

/// What a member, a subscript or lanes are taken from; null for any other node.
const node* base_of(const node& place) {
  if (place.what == node::kind::subscript) return &subscripted(place);
  const bool has_base = place.what == node::kind::member || place.what == node::kind::lanes ||
                        place.what == node::kind::dereference;
  return has_base && !place.children.empty() ? place.children.data() : nullptr;
}

/// The array whose name a pointer is, as in `tile[i]`; or null.
const node* array_behind(const node& pointer) {
  const bool may_decay = pointer.what == node::kind::conversion && pointer.children.size() == 1;
  const node& inner = may_decay ? without_parentheses(pointer.children[0]) : pointer;
  return inner.has(type::kind::array) ? &inner : nullptr;
}

/// The alignment that a place is promised, which in a packed struct is less than its type's.
std::uint64_t alignment_of(const node& written) {
  const node& place = without_parentheses(written);
  std::uint64_t alignment = place.type->alignment;
  const node* base = base_of(place);
  if (base == nullptr) return alignment;
  if (const node* array = array_behind(*base)) return std::min(alignment, alignment_of(*array));
  if (place.what != node::kind::member) return alignment;
  const bool is_arrow = base->has(type::kind::pointer);
  const type& record = is_arrow ? *base->type->element : *base->type;
  for (const field& each : record.fields) {
    if (each.name == place.name) alignment = std::gcd(alignment, each.offset);
  }
  return std::min(alignment, is_arrow ? record.alignment : alignment_of(*base));
}

/// Whether evaluating it may change memory or wait at a barrier.
bool has_effects(const node& expression, const reach& reached) {
  return has_node(expression, [&](const node& each) {
    const auto is_pointer = [](const node& given) { return given.has(type::kind::pointer); };
    return each.what == node::kind::assignment || each.what == node::kind::increment ||
           reached.is_barrier(each) ||
           (each.what == node::kind::call && !each.name.starts_with("vload") &&
            std::ranges::any_of(each.children, is_pointer));
  });
}

const char* zero_of(const type& wanted) { return wanted.what == type::kind::record ? "{}" : "0"; }

}  // namespace

std::string rewriter::place(const node& expression) {
  const node* base = base_of(expression);
  if (expression.what == node::kind::reference) return text_of(expression.begin, expression.end);
  if (base == nullptr && expression.what != node::kind::parentheses) return value(expression);
  return spliced(expression, [&](const node& part) {
    const bool is_place = base == nullptr || (&part == base && !part.has(type::kind::pointer));
    return is_place ? place(part) : value(part);
  });
}

/// False where it can neither stray nor race, as for a private array's element at a constant index.
bool rewriter::needs_check(const node& written) const {
  const node& place = without_parentheses(written);
  if (place.what == node::kind::reference) return place.type->space == address_space::local;
  const node* base = base_of(place);
  if (base == nullptr) return false;
  if (!base->has(type::kind::pointer)) return needs_check(*base);
  const node* array = array_behind(*base);
  if (array == nullptr || place.what != node::kind::subscript) return true;
  const std::int64_t index = place.children.back().constant.value_or(-1);
  return index < 0 || std::cmp_greater_equal(index, array->type->count) || needs_check(*array);
}

// A vector's lanes have no address. So the pointer is to the whole vector, and a mask says which
// of its lanes count.
rewriter::memory_place rewriter::locate(const node& written) {
  std::vector<const node*> selections;
  const node* whole = &without_parentheses(written);
  const auto selects_lanes = [](const node& each) {
    return each.what == node::kind::lanes ||
           (each.what == node::kind::subscript && subscripted(each).has(type::kind::vector));
  };
  bool is_arrow = false;
  while (selects_lanes(*whole) && !is_arrow) {
    selections.insert(selections.begin(), whole);
    whole = &without_parentheses(*base_of(*whole));
    is_arrow = whole->has(type::kind::pointer);
  }
  const type& held = is_arrow ? *whole->type->element : *whole->type;
  const std::uint64_t alignment = is_arrow ? held.alignment : alignment_of(*whole);
  memory_place found{
      {written.begin, reach_.origin_of_place(written), held.space, held.size, alignment},
      is_arrow ? fmt::format("CLG_AUTO clg_p = CLG_VALUE({});", value(*whole))
               : fmt::format("CLG_AUTO clg_p = &({});", place(*whole))};
  if (alignment < held.alignment) {
    found.declaration = fmt::format(
        "CLG_AUTO clg_packed = &({}); typedef __typeof__(*clg_packed) "
        "__attribute__((aligned({}))) clg_type; clg_type* clg_p = clg_packed;",
        place(*whole), alignment);
  }
  access& made = found.whole;
  made.has_padding =
      held.what == type::kind::record || (held.what == type::kind::vector && selections.empty());
  // Such a read is meant to see what atomic functions write at the same time.
  made.is_atomic = held.is_volatile;
  if (held.what != type::kind::vector || (selections.empty() && held.count != 3)) return found;

  auto lanes = std::views::iota(0UZ, held.count) | std::ranges::to<std::vector>();
  bool is_indexed = false;
  for (const node* each : selections) {
    is_indexed = each->what == node::kind::subscript;
    if (is_indexed) found.declaration += "long clg_lane = " + value(each->children.back()) + ";";
    if (!is_indexed) lanes = selected_lanes(each->name, lanes);
    found.selector += is_indexed ? "[clg_lane]" : "." + each->name;
  }
  unsigned mask = 0;
  for (const std::size_t lane : lanes) mask |= 1U << lane;
  made.lane_size = held.element->size;
  made.lane_mask = is_indexed && selections.size() == 1 ? "1u << clg_lane" : std::to_string(mask);
  if (!selections.empty()) made.size = made.lane_size * std::bit_width(mask);
  return found;
}

std::string rewriter::check(const access& made) {
  using enum address_space;
  const bool is_shared = made.space == global || made.space == local || made.space == generic;
  const auto granule = static_cast<std::uint32_t>(
      std::gcd(std::gcd(made.size, made.alignment), std::gcd(made.lane_size, 4UZ)));
  if (made.space != private_memory && made.space != none) {
    note_use(made.origin, {made.reads, made.writes, is_shared ? granule : 4});
  }
  const std::string how =
      fmt::format("0{}{}{}{}", made.reads ? "|CLG_READS" : "", made.writes ? "|CLG_WRITES" : "",
                  made.is_atomic ? "|CLG_ATOMIC" : "", made.has_padding ? "|CLG_PADDED" : "");
  const char* verb = !made.writes ? "reads" : made.is_atomic && made.reads ? "updates" : "writes";
  const address_space space = made.space == none ? private_memory : made.space;
  const std::string common =
      fmt::format("clg, {}, {}, {}, {}, {}, {}, {}", site_at(made.at, verb, made.origin.variable),
                  region_of(made.origin, space), address_of("clg_p", space),
                  static_cast<int>(space), made.size, made.alignment, how);
  if (!made.elements.empty())
    return fmt::format("clg_check_elements({}, {})", common, made.elements);
  return fmt::format("clg_check({}, {}, {}, (__private const uchar*){})", common, made.lane_size,
                     made.lane_mask, is_shared ? made.stored : "0");
}

std::string rewriter::check_of_being_set(const node& place) {
  const origin start = reach_.origin_of_place(place);
  if (!is_watched(start)) return "";
  return fmt::format("clg_check_set(clg, {}, {}, clg_{}), ",
                     site_at(place.begin, "reads", start.variable), index_of(*start.variable),
                     start.variable->id);
}

// A stray load gives zero.
std::string rewriter::load(const node& expression) {
  const bool is_loaded = expression.type->size > 0 && !expression.has(type::kind::array);
  if (!is_loaded) return place(expression);
  if (!needs_check(expression)) {
    const std::string first = check_of_being_set(expression);
    return first.empty() ? place(expression) : "(" + first + place(expression) + ")";
  }
  memory_place found = locate(expression);
  found.whole.reads = true;
  // A loop of compare-and-swap starts from a plain read, which it then confirms.
  for_each_node(*function_, [&](const node& each) {
    if (!reach_.is_swap(each)) return;
    for (const node& given : each.children) {
      found.whole.is_atomic |=
          given.has(type::kind::pointer) && reach_.origin_of_pointer(given) == found.whole.origin;
    }
  });
  return fmt::format(
      "({{ {0} CLG_TYPE((*clg_p){1}) clg_v = {2}; if ({3}) clg_v = (*clg_p){1}; clg_v; }})",
      found.declaration, found.selector, zero_of(*expression.type), check(found.whole));
}

// The change is made to a private copy, so that the check can see the new bytes before they are
// stored. A stray store is dropped.
std::string rewriter::store(const node& change) {
  const node& target = change.children.at(0);
  if (!needs_check(target)) return store_to_variable(change);
  memory_place found = locate(target);
  std::string copy = "clg_v" + found.selector;
  std::string first;
  const std::string changed = spliced(change, [&](const node& part) {
    if (&part == &target) return copy;
    // Otherwise it stays in the expression, where the compiler may fuse it as in the original.
    if (!has_effects(part, reach_) || part.has(type::kind::pointer)) return value(part);
    first = fmt::format("CLG_AUTO clg_given = CLG_VALUE({});", value(part));
    return std::string("clg_given");
  });
  access reading = found.whole;
  reading.reads = true;
  access writing = found.whole;
  writing.writes = true;
  writing.is_atomic = false;
  writing.stored = "&clg_v";
  return fmt::format(
      "({{ {0}{1} CLG_TYPE(*clg_p) clg_v = {2}; bool clg_ok = true; {3} CLG_AUTO clg_result = "
      "({4}); "
      "if (clg_ok && {5}) (*clg_p){6} = {7}; clg_result; }})",
      first, found.declaration, zero_of(*target.type),
      change.name == "=" ? ""
                         : fmt::format("if ((clg_ok = {})) {} = (*clg_p){};", check(reading), copy,
                                       found.selector),
      changed, check(writing), found.selector, copy);
}

std::string rewriter::store_to_variable(const node& change) {
  const node& target = change.children.at(0);
  std::string text = spliced(
      change, [&](const node& part) { return &part == &target ? place(part) : value(part); });
  const origin start = reach_.origin_of_place(target);
  const bool is_watched_variable = is_watched(start);
  const bool moves_pointer =
      start.is_its_memory && change.name == "=" && reach_.is_followed(*start.variable);
  if (!is_watched_variable && !moves_pointer) return text;
  return fmt::format(
      "({{ CLG_AUTO clg_result = ({}{}); clg_{} = {}; clg_result; }})",
      change.name == "=" ? "" : check_of_being_set(target), text, start.variable->id,
      moves_pointer ? region_passed_to(*start.variable, change.children.back()) : "true");
}

}  // namespace clgauge::source

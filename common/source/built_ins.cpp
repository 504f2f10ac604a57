#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <regex>

#include "source/rewriter.hpp"

namespace clgauge::source {
namespace {

constexpr std::array functions_with_second_result{"fract", "frexp",  "lgamma_r",
                                                  "modf",  "remquo", "sincos"};

/// They take a pointer, and reach no memory through it.
constexpr std::array harmless_functions{"printf",    "prefetch", "__builtin_prefetch", "get_fence",
                                        "to_global", "to_local", "to_private"};

/// The call's result if `condition` holds; otherwise nothing happens, and the result is zero.
std::string if_allowed(const node& call, const std::string& condition, const std::string& text) {
  if (call.has(type::kind::nothing)) return fmt::format("if ({}) {};", condition, text);
  return fmt::format("{} ? {} : ({})0;", condition, text, call.type->name);
}

std::uint64_t count_in(const std::ssub_match& digits) {
  return digits.length() == 0 ? 1 : std::stoul(digits);
}

}  // namespace

std::string rewriter::built_in(const node& call) {
  const std::string& name = call.name;
  const std::size_t count = call.children.size();
  if (reach_.is_barrier(call) || name == "sub_group_barrier") return barrier(call);
  if (count == 0) return text_of(call.begin, call.end);
  const node& first = call.children[0];
  if (name == "get_global_id" || name == "get_local_id" || name == "get_group_id") {
    const auto dimension = std::clamp<std::int64_t>(first.constant.value_or(0), 0, 2);
    result_.dimensions = std::max(result_.dimensions, static_cast<std::uint32_t>(dimension + 1));
  }
  if (first.has(type::kind::image)) {
    const bool takes_pixel = name.starts_with("read_image") || name.starts_with("write_image");
    return takes_pixel ? pixel_access(call) : with_arguments(call, {});
  }
  if (name.starts_with("async_work_group_") && name.ends_with("_copy")) return async_copy(call);
  if (auto text = vector_access(call).or_else([&] { return block_access(call); })) return *text;

  const bool is_atomic = name.starts_with("atom") && first.has(type::kind::pointer);
  const bool is_load = name == "__builtin_nontemporal_load" || name.starts_with("atomic_load");
  const bool writes_to_last = name == "__builtin_nontemporal_store" ||
                              std::ranges::contains(functions_with_second_result, name);
  const bool has_plain_result = call.has(type::kind::nothing) || !call.type->name.empty();
  if ((!is_atomic && !is_load && !writes_to_last) || !has_plain_result) {
    return opaque_use(call, name);
  }
  const std::size_t pointer = writes_to_last ? count - 1 : 0;
  access made = access_through(call, call.children[pointer]);
  if (is_atomic && (call.type->name == "float" || call.type->name == "double")) {
    result_.built_ins.emplace_back("atomic_float");
  }
  // An exchange also serves to give memory its first value.
  const bool exchanges = name.ends_with("_xchg") || name.starts_with("atomic_exchange");
  const bool replaces = (exchanges && is_value_dropped(call)) || name.contains("_store") ||
                        name.contains("_init") || name.contains("_clear");
  made.is_atomic = is_atomic;
  made.reads = !writes_to_last && !replaces;
  made.writes = !is_load;
  return guarded(call, pointer, made);
}

bool rewriter::is_value_dropped(const node& call) const {
  const auto is_this_statement = [&](const node& part) {
    return !part.is_condition && &without_conversions(part) == &call;
  };
  return has_node(*function_, [&](const node& each) {
    return (each.what == node::kind::block || each.what == node::kind::branch) &&
           std::ranges::any_of(each.children, is_this_statement);
  });
}

rewriter::access rewriter::access_through(const node& call, const node& pointer) const {
  if (!pointer.has(type::kind::pointer)) throw unreadable(call.name + " is given no pointer");
  const type& element = *pointer.type->element;
  return {call.begin, reach_.origin_of_pointer(pointer), element.space,
          std::max<std::uint64_t>(element.size, 1), element.alignment};
}

std::string rewriter::with_arguments(const node& call,
                                     const std::map<std::size_t, std::string>& replaced) {
  return spliced(call, [&](const node& argument) {
    const auto found = replaced.find(static_cast<std::size_t>(&argument - call.children.data()));
    return found == replaced.end() ? value(argument) : found->second;
  });
}

std::string rewriter::guarded(const node& call, std::size_t pointer, const access& made) {
  return fmt::format("({{ CLG_AUTO clg_p = CLG_VALUE({}); {} }})", value(call.children[pointer]),
                     if_allowed(call, check(made), with_arguments(call, {{pointer, "clg_p"}})));
}

/// vloadN, vstoreN, and their forms for `half`.
std::optional<std::string> rewriter::vector_access(const node& call) {
  static const std::regex pattern("v(load|store)(a?)(_half)?([0-9]*)(_rt.)?");
  std::smatch parts;
  if (!std::regex_match(call.name, parts, pattern)) return std::nullopt;
  const std::size_t pointer = call.children.size() - 1;
  const std::uint64_t lanes = count_in(parts[4]);
  const bool is_aligned = parts[2].length() > 0;
  const std::uint64_t stride = is_aligned && lanes == 3 ? 4 : lanes;
  access made = access_through(call, call.children[pointer]);
  if (is_aligned) made.alignment = made.size * stride;
  made.size *= lanes;
  made.writes = parts[1] == "store";
  made.reads = !made.writes;
  std::string first =
      fmt::format("CLG_AUTO clg_p = ({}) + {} * (size_t)({});", value(call.children[pointer]),
                  stride, value(call.children[pointer - 1]));
  std::map<std::size_t, std::string> replaced{{pointer - 1, "0"}, {pointer, "clg_p"}};
  if (made.writes) {
    // The same store to private memory gives the bytes, after any rounding.
    first = fmt::format(
        "CLG_AUTO clg_given = CLG_VALUE({}); {} ulong16 clg_bytes; {}(clg_given, 0, (__private "
        "{}*)&clg_bytes);",
        value(call.children[0]), first, call.name, call.children[pointer].type->element->name);
    replaced[0] = "clg_given";
    made.stored = "&clg_bytes";
  }
  return fmt::format("({{ {} {} }})", first,
                     if_allowed(call, check(made), with_arguments(call, replaced)));
}

/// Intel's block reads and writes, in which the work-items of a sub-group take elements in turn.
std::optional<std::string> rewriter::block_access(const node& call) {
  static const std::regex pattern("intel_sub_group_block_(read|write)(_u.)?([0-9]*)");
  std::smatch parts;
  if (!std::regex_match(call.name, parts, pattern)) return std::nullopt;
  access made = access_through(call, call.children[0]);
  made.writes = parts[1] == "write";
  made.reads = !made.writes;
  made.elements = fmt::format(
      "{} * get_max_sub_group_size(), 1, get_sub_group_local_id(), get_max_sub_group_size()",
      count_in(parts[3]));
  return guarded(call, 0, made);
}

// The copy counts as the work of the group's first work-item, and waiting for it as a barrier. A
// stray one copies nothing, and still gives an event.
std::string rewriter::async_copy(const node& call) {
  const bool is_strided = call.children.size() == 5;
  std::array<std::string, 2> checks;
  for (std::size_t side = 0; side < 2; ++side) {
    access made = access_through(call, call.children[side]);
    made.writes = side == 0;
    made.reads = side == 1;
    made.elements =
        fmt::format("clg_count, {}, clg->item == 0 ? 0 : clg_count, 1",
                    is_strided && made.space != address_space::local ? "clg_stride" : "1");
    checks[side] = check(made);
  }
  std::map<std::size_t, std::string> replaced{{0, "clg_to"}, {1, "clg_from"}, {2, "clg_count"}};
  if (is_strided) replaced[3] = "clg_stride";
  return fmt::format(
      "({{ CLG_AUTO clg_to = CLG_VALUE({}); CLG_AUTO clg_from = CLG_VALUE({}); size_t clg_count = "
      "{}, clg_stride = {}; {{ CLG_AUTO clg_p = clg_to; if (!{}) clg_count = 0; }} {{ CLG_AUTO "
      "clg_p = clg_from; if (!{}) clg_count = 0; }} {}; }})",
      value(call.children[0]), value(call.children[1]), value(call.children[2]),
      is_strided ? value(call.children[3]) : "1", checks[0], checks[1],
      with_arguments(call, replaced));
}

std::string rewriter::pixel_access(const node& call) {
  const node& image = without_conversions(call.children[0]);
  const node* declared = reach_.declaration_of(image);
  if (declared == nullptr) return with_arguments(call, {});
  const bool has_sampler = call.children.at(1).has(type::kind::sampler);
  const std::size_t at = has_sampler ? 2 : 1;
  const node& coordinates = call.children.at(at);
  const std::string& kind = image.type->name;
  std::vector<std::string> sizes{"width"};
  if (!kind.contains("image1d")) sizes.emplace_back("height");
  if (kind.contains("image3d")) sizes.emplace_back("depth");
  if (kind.contains("_array")) sizes.emplace_back("array_size");
  std::array<std::string, 3> place{"0", "0", "0"};
  std::array<std::string, 3> extent{"1", "1", "1"};
  for (std::size_t axis = 0; axis < sizes.size(); ++axis) {
    const std::string own = sizes.size() == 1 ? "clg_at" : fmt::format("clg_at.s{}", axis);
    place.at(axis) = coordinates.type->name.starts_with("float")
                         ? fmt::format("convert_int_sat_rtn({})", own)
                         : own;
    extent.at(axis) = image.is_image_over_buffer()
                          ? fmt::format("clg_{}.size", declared->id)
                          : fmt::format("get_image_{}({})", sizes[axis], image.name);
  }
  const std::string needs_inside =
      has_sampler ? region_of_sampler(call.children[1]) + ".size == 1" : "true";
  const std::string condition = fmt::format(
      "(!({}) || clg_check_pixel(clg, {}, {}, {}, {}, {}))", needs_inside,
      site_at(call.begin, call.name.starts_with("read") ? "reads" : "writes", declared),
      index_of(*declared), sizes.size(), fmt::join(place, ", "), fmt::join(extent, ", "));
  return fmt::format("({{ {} clg_at = {}; {} }})", coordinates.type->name, value(coordinates),
                     if_allowed(call, condition, with_arguments(call, {{at, "clg_at"}})));
}

// The library's records are in global memory, so each barrier now fences that too.
std::string rewriter::barrier(const node& call) {
  constexpr const char* both = "(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)";
  const std::size_t site = site_at(call.begin);
  if (call.name == "wait_group_events") {
    return fmt::format("({0}, clg_arrive(clg, {1}), barrier{2}, clg_leave(clg, {1}, {2}))",
                       with_arguments(call, {}), site, both);
  }
  const std::string flags = "(" + value(call.children.at(0)) + ")";
  const std::string text = with_arguments(call, {{0, flags + " | " + both}});
  // Where a kernel has fences of its own, they may stand in for a barrier's flags.
  const std::string fences = fmt::format("{} | {}", flags, reach_.fence_flags());
  if (call.name == "sub_group_barrier") {
    return fmt::format("({}, clg_leave_sub_group(clg, {}))", text, fences);
  }
  return fmt::format("(clg_arrive(clg, {0}), {1}, clg_leave(clg, {0}, {2}))", site, text, fences);
}

/// Inline assembly, or a call of a function that is not known here.
std::string rewriter::opaque_use(const node& use, const std::string& name) {
  if (use.what == node::kind::assembly) result_.built_ins.push_back(text_of(use.begin, use.end));
  for (const node& operand : use.children) {
    const node& given = without_conversions(operand);
    const node& pointer = operand.has(type::kind::pointer) ? operand : given;
    if (!pointer.has(type::kind::pointer) || std::ranges::contains(harmless_functions, name)) {
      continue;
    }
    const type& element = *pointer.type->element;
    if (element.space == address_space::private_memory) continue;
    note_use(reach_.origin_of_pointer(pointer), {.reads = true, .writes = !element.is_const});
    result_.may_write_local_unseen |=
        !element.is_const &&
        (element.space == address_space::local || element.space == address_space::generic);
    if (!std::ranges::contains(result_.opaque_uses, name)) result_.opaque_uses.push_back(name);
  }
  // These take values from some work-items or lanes only, and the others need none.
  const bool chooses = name.contains("broadcast") || name.contains("shuffle") || name == "select";
  return spliced(use, [&](const node& operand) {
    // An output of inline assembly has to stay a place.
    if (use.what == node::kind::assembly) return place(operand);
    return chooses ? value_even_if_unset(operand) : value(operand);
  });
}

}  // namespace clgauge::source

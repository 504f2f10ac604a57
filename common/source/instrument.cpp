#include "source/instrument.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <ranges>

#include "source/rewriter.hpp"

namespace clgauge::source {
namespace {

std::vector<const node*> parameters_of(const node& function) {
  std::vector<const node*> parameters;
  for (const node& each : function.children) {
    if (each.what == node::kind::parameter) parameters.push_back(&each);
  }
  return parameters;
}

/// A pointer's array, or a sampler's addressing, is passed along with it. So is the width of an
/// image over a buffer, for which PoCL 3.1 has no get_image_width.
bool comes_with_region(const node& parameter) {
  return parameter.has(type::kind::pointer) || parameter.has(type::kind::sampler) ||
         parameter.is_image_over_buffer();
}

bool is_in_local_memory(const node& declared) {
  return declared.what == node::kind::variable && declared.type->space == address_space::local;
}

const node* body_of(const node& function) {
  const bool has_body =
      !function.children.empty() && function.children.back().what == node::kind::block;
  return has_body ? &function.children.back() : nullptr;
}

address_space space_behind(const node& pointer) {
  return pointer.has(type::kind::pointer) ? pointer.type->element->space : pointer.type->space;
}

array describe(const node& declared) {
  constexpr std::array spaces{"private", "global", "local", "constant", "private", "private"};
  array made{declared.name, spaces.at(static_cast<std::size_t>(space_behind(declared)))};
  const type* element = declared.type;
  if (declared.what == node::kind::parameter && declared.has(type::kind::pointer)) {
    element = element->element;
  } else {
    made.bytes = element->size;
    for (; element->what == type::kind::array; element = element->element) {
      made.extents.push_back(element->count);
    }
  }
  made.element_bytes = std::max<std::uint64_t>(element->size, 1);
  made.fields = element->fields;
  return made;
}

/// Pragmas on floating point are allowed only at the very start of a block.
std::size_t end_of_opening_pragmas(std::string_view block) {
  std::size_t at = 1;
  while (block[at = block.find_first_not_of(" \t\n", at)] == '#') at = block.find('\n', at);
  return at;
}

/// Whether a sampler with these bits leaves coordinates outside the image undefined.
bool needs_coordinates_inside(const node& sampler) {
  constexpr std::int64_t addressing_and_normalized = 0xF;
  bool needs = false;
  for_each_node(sampler, [&](const node& each) {
    if (each.constant) needs = (*each.constant & addressing_and_normalized) == 0;
  });
  return needs;
}

}  // namespace

std::string address_of(const std::string& pointer, address_space space) {
  return fmt::format(
      "{}({})", space == address_space::constant ? "CLG_CONSTANT_ADDRESS" : "CLG_ADDRESS", pointer);
}

kernel_reading instrument(const preprocessed_source& source, const syntax_tree& tree,
                          const node& kernel) {
  return rewriter(source, tree, kernel).run();
}

rewriter::rewriter(const preprocessed_source& source, const syntax_tree& tree, const node& kernel)
    : source_(source), tree_(tree), kernel_(kernel), reach_(tree, kernel), result_{kernel.name} {
  for (const node* parameter : parameters_of(kernel)) index_of(*parameter);
  result_.parameters = static_cast<std::uint32_t>(result_.arrays.size());
  for_each_node(kernel, [&](const node& each) {
    if (is_in_local_memory(each)) index_of(each);
  });
  result_.launch_arrays = static_cast<std::uint32_t>(result_.arrays.size());
  site_at(kernel.begin);
  result_.built_ins.assign_range(reach_.built_ins());
}

kernel_reading rewriter::run() && {
  // Errors matter everywhere but in the bodies that are left out.
  std::size_t checked = 0;
  for (const node& each : tree_.root().children) {
    result_.has_global_variables |=
        each.what == node::kind::variable && each.type->space == address_space::global;
    if (each.what != node::kind::function || reach_.functions().contains(each.id)) continue;
    if (const node* body = body_of(each)) {
      tree_.expect_no_error_in(std::exchange(checked, body->end), body->begin);
    }
  }
  tree_.expect_no_error_in(checked, source_.text.size());
  result_.instrumented = spliced(tree_.root(), [&](const node& each) {
    return each.what == node::kind::function ? function(each) : text_of(each.begin, each.end);
  });
  settle_uses();
  return std::move(result_);
}

std::string rewriter::text_of(std::size_t begin, std::size_t end) const {
  return source_.text.substr(begin, end - begin);
}

std::string rewriter::spliced(const node& parent, const renderer& render) const {
  std::string text;
  std::size_t done = parent.begin;
  for (const node& child : parent.children) {
    text += text_of(std::exchange(done, child.end), child.begin);
    text += render(child);
  }
  return text + text_of(done, parent.end);
}

std::string rewriter::value(const node& expression) {
  using enum node::kind;
  const auto each_value = [this](const node& each) { return value(each); };
  switch (expression.what) {
    case reference:
    case subscript:
    case dereference:
    case member:
    case lanes:
      return load(expression);
    case address:
      return spliced(expression, [this](const node& each) { return place(each); });
    case assignment:
    case increment:
      return store(expression);
    case call:
      return reach_.functions().contains(expression.id) ? own_call(expression)
                                                        : built_in(expression);
    case assembly:
      return opaque_use(expression, "inline assembly");
    case unnamed_built_in:
      return opaque_use(expression, expression.name);
    case node::kind::branch:
      return this->branch(expression);
    case jump:
      return this->jump_statement(expression);
    case label:
      return marked_label(expression);
    case conditional:
      return spliced(expression, [&](const node& part) {
        return &part == expression.children.data() ? marked_condition(expression, part)
                                                   : value(part);
      });
    case node::kind::block:
      return this->block(expression);
    case node::kind::variable:
      return this->variable(expression);
    case declarations: {
      std::string text = spliced(expression, each_value);
      for (const node& each : expression.children) {
        if (each.is_static && each.type->space == address_space::global) {
          result_.has_global_variables = true;
        }
        if (!is_in_local_memory(each) || function_ != &kernel_) continue;
        text += registration(each, "&" + each.name, address_space::local) + ";";
      }
      return text;
    }
    default:
      return spliced(expression, each_value);
  }
}

std::string rewriter::value_even_if_unset(const node& expression) {
  const node& bare = without_conversions(expression);
  const bool is_exempt =
      bare.what == node::kind::reference && is_watched(reach_.origin_of_place(bare));
  return is_exempt ? text_of(expression.begin, expression.end) : value(expression);
}

std::string rewriter::function(const node& declared) {
  const node* body = body_of(declared);
  const std::size_t header_end = body == nullptr ? declared.end : body->begin;
  if (!reach_.functions().contains(declared.id)) {
    return text_of(declared.begin, header_end) + (body == nullptr ? "" : "{}");
  }
  function_ = &declared;
  const bool is_launched = declared.id == kernel_.id;
  const std::vector<const node*> parameters = parameters_of(declared);
  std::string added = is_launched ? "__global ulong* clg_state" : "__private clg_context* clg";
  for (const node* parameter : parameters) {
    if (is_launched || !comes_with_region(*parameter)) continue;
    added += body == nullptr ? ", clg_region" : fmt::format(", clg_region clg_{}", parameter->id);
  }
  // A kernel that another one calls cannot take these parameters, so it becomes a plain function.
  const bool is_demoted = !is_launched && reach_.functions().at(declared.id)->is_kernel;
  const std::size_t opening = source_.text.find('(', declared.name_at) + 1;
  // An inline function has no other definition, and with its checks it may be too long to inline.
  std::string text =
      fmt::format("{}{}{}{}", is_demoted ? "void " : text_of(declared.begin, declared.name_at),
                  declared.is_inline ? " __attribute__((always_inline)) " : "",
                  text_of(declared.name_at, opening), added);
  text += parameters.empty() ? text_of(source_.text.find(')', opening), header_end)
                             : ", " + text_of(opening, header_end);
  if (body == nullptr) return text;
  // Local variables must stay in the kernel's outermost block, so the prologue goes into that.
  const std::string first = prologue(declared);
  std::string rest = value(*body);
  return text + rest.insert(end_of_opening_pragmas(rest), first);
}

/// Declares what goes beside each variable. At the top, no jump can pass it by.
std::string rewriter::prologue(const node& definition) {
  std::string text = "volatile int clg_way;";
  if (&definition == &kernel_) text += "CLG_START;";
  for_each_node(definition, [&](const node& each) {
    if (each.what == node::kind::variable && reach_.is_followed(each)) {
      text += fmt::format("clg_region clg_{} = CLG_UNTRACED;", each.id);
    } else if (each.what == node::kind::variable && is_watched({&each, true})) {
      text += fmt::format("bool clg_{} = false;", each.id);
    }
  });
  if (&definition != &kernel_)
    text += fmt::format("CLG_REACH({});", add_stretch({body_of(definition), 1}));
  for (const node* each : parameters_of(definition)) {
    if (&definition != &kernel_ || !comes_with_region(*each)) continue;
    text += fmt::format("clg_region clg_{} = {};", each->id,
                        each->has(type::kind::pointer)
                            ? registration(*each, each->name, space_behind(*each))
                            : registration(*each, "0", address_space::private_memory));
  }
  return text;
}

std::string rewriter::registration(const node& declared, const std::string& pointer,
                                   address_space space) {
  const std::size_t index = index_of(declared);
  return fmt::format("clg_add_array(clg, {}, {}, {}, {})", index, address_of(pointer, space),
                     static_cast<int>(space),
                     index < result_.parameters ? 0 : result_.arrays[index].bytes);
}

std::string rewriter::variable(const node& declared) {
  const bool is_constant = declared.is_static || declared.type->space == address_space::constant;
  if (is_watched({&declared, true})) {
    return fmt::format("{} = (clg_{} = false, (__typeof__({}))0)",
                       text_of(declared.begin, declared.end), declared.id, declared.name);
  }
  return spliced(declared, [&](const node& part) {
    if (!part.is_initializer || is_constant) return text_of(part.begin, part.end);
    std::string text = value(part);
    // Behind a comma, 0 is no null pointer, and braces are no initializer.
    const bool is_null = without_conversions(part).what == node::kind::number;
    if (!reach_.is_followed(declared) || is_null) return text;
    const std::string region = region_passed_to(declared, part);
    if (text.starts_with('{'))
      return fmt::format("(clg_{} = {}, (__typeof__({})){})", declared.id, region, declared.name,
                         text);
    return fmt::format("(clg_{} = {}, {})", declared.id, region, text);
  });
}

/// Whether it is a variable that starts without a value, and that Clang suspects of being read so.
/// Clang also suspects paths that never run, so the kernel notes whether the variable is set.
bool rewriter::is_watched(const origin& start) const {
  if (!start.is_its_memory) return false;
  const node& declared = *start.variable;
  return declared.what == node::kind::variable && !declared.is_static &&
         (declared.has(type::kind::scalar) || declared.has(type::kind::vector)) &&
         !is_in_local_memory(declared) && reach_.is_never_aliased(declared) &&
         std::ranges::none_of(declared.children, &node::is_initializer) &&
         tree_.may_be_unset(declared.name, *function_);
}

std::string rewriter::own_call(const node& call) {
  const std::vector<const node*> parameters = parameters_of(*reach_.functions().at(call.id));
  std::string text = call.name + "(clg";
  for (const auto& [parameter, argument] : std::views::zip(parameters, call.children)) {
    if (comes_with_region(*parameter)) text += ", " + region_passed_to(*parameter, argument);
  }
  // Libraries pass an unset variable to a function that only overwrites it and hands it back.
  for (const node& argument : call.children) text += ", " + value_even_if_unset(argument);
  return text + ")";
}

std::string rewriter::region_of(const origin& start, address_space space) {
  if (start.variable == nullptr) {
    result_.has_untraced_pointers |= space != address_space::private_memory;
    return "CLG_UNTRACED";
  }
  const node& declared = *start.variable;
  if (!start.is_its_memory) return fmt::format("clg_{}", declared.id);
  const std::size_t index = index_of(declared);
  if (index >= result_.parameters && index < result_.launch_arrays) {
    return fmt::format("clg->arrays[{}]", index);
  }
  return fmt::format("clg_variable({}, {}, sizeof({}))", index,
                     address_of("&" + declared.name, declared.type->space), declared.name);
}

/// Its size is 1 if the sampler leaves coordinates outside the image undefined.
std::string rewriter::region_of_sampler(const node& sampler) const {
  const node* declared = reach_.declaration_of(without_conversions(sampler));
  if (declared != nullptr && reach_.is_followed(*declared))
    return fmt::format("clg_{}", declared->id);
  return fmt::format("clg_variable(0, 0, {:d})",
                     needs_coordinates_inside(declared == nullptr ? sampler : *declared));
}

std::string rewriter::region_passed_to(const node& variable, const node& pointer) {
  if (variable.has(type::kind::sampler)) return region_of_sampler(pointer);
  if (variable.is_image_over_buffer()) {
    const node* image = reach_.declaration_of(without_conversions(pointer));
    return image == nullptr ? "CLG_UNTRACED" : fmt::format("clg_{}", image->id);
  }
  const origin start = reach_.origin_of_pointer(pointer);
  made_from_.emplace(variable.id, start.variable == nullptr ? 0 : start.variable->id);
  return region_of(start, space_behind(variable));
}

/// A site keeps only its first finding, so each variable of a line gets its own.
std::size_t rewriter::site_at(std::size_t offset, const std::string& verb, const node* variable) {
  site wanted = source_.origin_of(offset);
  wanted.verb = verb;
  const auto [entry, is_new] =
      sites_.try_emplace({wanted.file, wanted.line, verb, variable}, result_.sites.size());
  if (is_new) result_.sites.push_back(wanted);
  return entry->second;
}

std::size_t rewriter::index_of(const node& variable) {
  const auto [entry, is_new] = array_indices_.try_emplace(variable.id, result_.arrays.size());
  if (is_new) result_.arrays.push_back(describe(variable));
  return entry->second;
}

void rewriter::note_use(const origin& start, const use& made) {
  use& so_far = uses_[start.variable == nullptr ? 0 : start.variable->id];
  so_far = so_far | made;
}

/// What is done through a pointer counts for each variable that it may have been made from.
void rewriter::settle_uses() {
  for (std::map<std::size_t, use> before; std::exchange(before, uses_) != uses_;) {
    for (const auto& [copy, original] : made_from_) uses_[original] = uses_[original] | uses_[copy];
  }
  const use untraced = uses_[0];
  for (const auto& [id, index] : array_indices_) {
    result_.arrays[index].granule = (uses_[id] | untraced).granule;
  }
  for (const node* parameter : parameters_of(kernel_)) {
    if (!parameter->has(type::kind::pointer)) continue;
    array& own = result_.arrays[index_of(*parameter)];
    const bool may_change = !parameter->type->element->is_const && own.space != "constant";
    own.is_read = uses_[parameter->id].reads || untraced.reads;
    own.is_written = uses_[parameter->id].writes || (untraced.writes && may_change);
  }
}

}  // namespace clgauge::source

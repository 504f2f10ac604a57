// A work-item comes to new code by a condition, by a label, by a call, or by getting past a jump.
// Each of those gets a mark, which names the stretch of the source that only it leads to.

#include <fmt/format.h>

#include "source/rewriter.hpp"

namespace clgauge::source {
namespace {

bool is_label(const node& statement) { return statement.what == node::kind::label; }

}  // namespace

/// `code` are neighbouring nodes. Returns the stretch's index.
std::size_t rewriter::add_stretch(std::span<const node> code) {
  // A block's brace may stand on the line of its condition.
  if (code.size() == 1 && code[0].what == node::kind::block) return add_stretch(code[0].children);
  stretch& added = result_.stretches.emplace_back();
  if (!code.empty()) {
    const site& first = source_.origin_of(code.front().begin);
    const site& last = source_.origin_of(code.back().end - 1);
    added = {first.file, first.line, last.file == first.file ? last.line : first.line};
  }
  return result_.stretches.size() - 1;
}

/// `choice` is an `if`, a loop or a `?:`. Its two ways get neighbouring stretches.
std::string rewriter::marked_condition(const node& choice, const node& condition) {
  // With a vector as its condition, `?:` takes both ways.
  if (condition.has(type::kind::vector) || condition.is_decided) return value(condition);
  const std::span<const node> rest(&condition + 1, choice.children.data() + choice.children.size());
  const bool has_else = rest.size() == 2 && choice.name != "for";
  const std::size_t first = add_stretch(rest.empty() ? rest
                                        : has_else   ? rest.first(1)
                                                     : rest.last(1));
  add_stretch(rest.last(has_else ? 1 : 0));
  return fmt::format("CLG_CHOICE({}, ({}))", first, value(condition));
}

/// Empty unless the statement before it in `block` has a jump, or a label.
std::string rewriter::mark_before(const node& statement, const node& block) {
  if (&statement == block.children.data() || is_label(statement)) return "";
  const node& previous = *std::prev(&statement);
  const auto is_jump = [](const node& each) { return each.what == node::kind::jump; };
  if (!is_label(previous) && !has_node(previous, is_jump)) return "";
  const node* const end =
      std::find_if(&statement, block.children.data() + block.children.size(), is_label);
  return fmt::format("CLG_REACH({});", add_stretch({&statement, end}));
}

std::string rewriter::marked_label(const node& label) {
  return spliced(label, [&](const node& part) {
    // The value of a `case` must stay a constant.
    if (&part != &label.children.back()) return text_of(part.begin, part.end);
    if (is_label(part)) return value(part);
    const std::size_t own = add_stretch({&part, 1});
    return fmt::format(" CLG_REACH({}) {}", own, value(part));
  });
}

}  // namespace clgauge::source

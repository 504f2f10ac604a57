#include <fmt/format.h>

#include "source/rewriter.hpp"

namespace clgauge::source {

/// Whether a work-item that comes to `statement` may still meet a barrier of this function.
bool rewriter::may_precede_barrier(const node& statement) const {
  return has_node(*function_, [&](const node& each) {
    const bool is_loop_around = each.what == node::kind::branch && each.name != "if" &&
                                each.begin <= statement.begin && statement.end <= each.end;
    return (reach_.is_barrier(each) && each.end > statement.begin) ||
           (is_loop_around && has_barrier(each)) ||
           (each.what == node::kind::jump && each.name == "goto");
  });
}

bool rewriter::has_barrier(const node& top) const {
  return has_node(top, [this](const node& each) { return reach_.is_barrier(each); });
}

// After a barrier that only some work-groups reach, PoCL miscompiles a branch whose ways do not
// meet again before the block ends: it sends all work-items the way of the first, or crashes. A
// volatile store at the end of the block makes them meet.
std::string rewriter::block(const node& statements) {
  std::string text = spliced(statements, [&](const node& each) {
    const std::string mark = mark_before(each, statements);
    return mark + value(each);
  });
  const bool gives_a_value =
      source_.text[source_.text.find_last_not_of(" \t\n", statements.begin - 1)] == '(';
  if (gives_a_value || !has_barrier(statements)) return text;
  const bool is_body = &statements == &function_->children.back();
  return text.insert(text.size() - 1, is_body ? "clg_end: clg_way = 0;" : "clg_way = 0;");
}

// For the same reason, a return after the last barrier goes by way of that store.
std::string rewriter::jump_statement(const node& statement) {
  if (statement.name == "return" && statement.children.empty() && has_barrier(*function_) &&
      !may_precede_barrier(statement)) {
    return "goto clg_end";
  }
  return spliced(statement, [this](const node& each) { return value(each); });
}

// A CPU's driver takes it for granted that all work-items meet at each barrier, and sends them all
// the way of the first. So a work-item notes its own way before a branch that may decide on a
// barrier, and checks after it that this is where it went. The note is volatile, since a compiler
// that can prove the two to differ deletes the code.
//
// An `if` after the last barrier gets the same check. A wrong way there is the driver's fault, and
// must not be blamed on the kernel.
std::string rewriter::branch(const node& statement) {
  const node* barrier = nullptr;  // The next in the function, or else its last.
  for_each_node(*function_, [&](const node& each) {
    if (reach_.is_barrier(each) && (barrier == nullptr || barrier->begin < statement.begin)) {
      barrier = &each;
    }
  });
  const auto may_decide = [&](const node& each) {
    return each.what == node::kind::jump || reach_.is_barrier(each);
  };
  const bool is_after_barriers = barrier != nullptr && !may_precede_barrier(statement);
  const bool is_checked = is_after_barriers ? statement.name == "if"
                                            : barrier != nullptr && has_node(statement, may_decide);
  return spliced(statement, [&](const node& part) {
    if (!part.is_condition) return value(part);
    std::string condition = marked_condition(statement, part);
    if (!is_checked) return condition;
    const std::size_t own = site_at(part.begin);
    return fmt::format(
        "(clg_way = !!({0}), clg_way) ? CLG_WENT(1, {1}, {2}, {3}) : CLG_WENT(0, {1}, {2}, {3})",
        condition, is_after_barriers ? "CLG_MISLED" : "CLG_BARRIER",
        is_after_barriers ? own : site_at(barrier->begin), own);
  });
}

}  // namespace clgauge::source

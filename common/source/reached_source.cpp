#include "source/reached_source.hpp"

#include "source/reach.hpp"

namespace clgauge::source {
namespace {

/// The offset of what follows a declaration.
std::size_t next_after(const node& top, std::string_view text) {
  return std::min(text.find_first_not_of(" \t\n", top.end), text.size() - 1);
}

/// The functions and variables that can be taken out. A variable may share its statement with
/// others, or with the definition of its type.
std::set<const node*> standing_alone(const syntax_tree& tree, std::string_view text) {
  std::set<const node*> alone;
  const node* last = nullptr;
  for (const node& top : tree.root().children) {
    const node* const before = std::exchange(last, &top);
    const bool starts_statement =
        before == nullptr || before->what == node::kind::function ||
        text.substr(0, top.begin).find(';', before->end) != std::string_view::npos;
    const bool may_go = top.what == node::kind::function || top.what == node::kind::variable;
    if (may_go && starts_statement && text[next_after(top, text)] != ',') alone.insert(&top);
  }
  return alone;
}

/// Those of them that neither the kernel names, however indirectly, nor anything else that stays.
std::set<const node*> unneeded_by(const node& kernel, const syntax_tree& tree,
                                  std::string_view text) {
  std::set<const node*> unneeded = standing_alone(tree, text);
  std::set<std::size_t> named{kernel.id};
  const auto is_named = [&](const node* top) { return top->id != 0 && named.contains(top->id); };
  for (std::size_t known = 0; std::exchange(known, named.size()) < named.size();) {
    std::erase_if(unneeded, is_named);
    for (const node& top : tree.root().children) {
      if (!unneeded.contains(&top))
        for_each_node(top, [&](const node& each) { named.insert(each.id); });
    }
  }
  return unneeded;
}

/// Where the declaration starts whose node starts at `begin`. Attributes may lie before the node.
std::size_t start_of_declaration(std::string_view text, std::size_t begin) {
  const std::size_t after_statement = text.find_last_of(";}", begin - 1) + 1;
  const std::size_t pragma = text.rfind("#pragma", begin);
  const std::size_t after_pragma = pragma == std::string_view::npos ? 0 : text.find('\n', pragma);
  return std::max(after_statement, after_pragma);
}

}  // namespace

std::string reached_source(const preprocessed_source& source, const syntax_tree& tree,
                           const node& kernel) {
  const std::string_view text = source.text;
  std::string kept;
  std::size_t done = 0;
  const auto keep_up_to = [&](std::size_t end) {
    for (auto hint = source.loop_pragmas.upper_bound(done);
         hint != source.loop_pragmas.end() && hint->first <= end; ++hint) {
      kept.append(text.substr(done, hint->first - done)).append(hint->second).append("\n");
      done = hint->first;
    }
    kept += text.substr(done, end - done);
  };
  const std::set<const node*> unneeded = unneeded_by(kernel, tree, text);
  for (const node& top : tree.root().children) {
    if (!unneeded.contains(&top)) continue;
    keep_up_to(start_of_declaration(text, top.begin));
    const std::size_t next = next_after(top, text);
    done = text[next] == ';' ? next + 1 : top.end;
  }
  keep_up_to(text.size());
  return kept;
}

}  // namespace clgauge::source

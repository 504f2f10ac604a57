#include "source/syntax_tree.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <ranges>

#include "support/text.hpp"

#ifdef CLGAUGE_HAS_LIBCLANG
#include "source/libclang.hpp"
#endif

namespace clgauge::source {

void syntax_tree::expect_no_error_in(std::size_t begin, std::size_t end) const {
  for (const auto& [offset, text] : errors_) {
    if (offset < begin || offset >= end) continue;
    const site& place = source_.origin_of(offset);
    throw unreadable(fmt::format("Clang does not take {}:{}: {}", place.file, place.line, text));
  }
}

bool syntax_tree::may_be_unset(const std::string& variable, const node& function) const {
  return std::ranges::any_of(unset_variables_, [&](const diagnostic& each) {
    return each.offset >= function.begin && each.offset < function.end &&
           each.text.starts_with("variable '" + variable + "'");
  });
}

#ifdef CLGAUGE_HAS_LIBCLANG

namespace {

const std::map<CXTypeKind, const char*> scalar_names{
    {CXType_Bool, "bool"},   {CXType_Char_S, "char"},   {CXType_SChar, "char"},
    {CXType_UChar, "uchar"}, {CXType_Short, "short"},   {CXType_UShort, "ushort"},
    {CXType_Int, "int"},     {CXType_UInt, "uint"},     {CXType_Enum, "int"},
    {CXType_Long, "long"},   {CXType_ULong, "ulong"},   {CXType_Half, "half"},
    {CXType_Float, "float"}, {CXType_Double, "double"}, {CXType_Float16, "half"},
    {CXType_Atomic, ""},     {CXType_LongLong, ""},     {CXType_ULongLong, ""}};

const std::map<CXCursorKind, node::kind> node_kinds{
    {CXCursor_FunctionDecl, node::kind::function},
    {CXCursor_ParmDecl, node::kind::parameter},
    {CXCursor_VarDecl, node::kind::variable},
    {CXCursor_DeclStmt, node::kind::declarations},
    {CXCursor_CompoundStmt, node::kind::block},
    {CXCursor_CaseStmt, node::kind::label},
    {CXCursor_DefaultStmt, node::kind::label},
    {CXCursor_LabelStmt, node::kind::label},
    {CXCursor_GCCAsmStmt, node::kind::assembly},
    {CXCursor_DeclRefExpr, node::kind::reference},
    {CXCursor_IntegerLiteral, node::kind::number},
    {CXCursor_ParenExpr, node::kind::parentheses},
    {CXCursor_CStyleCastExpr, node::kind::conversion},
    {CXCursor_ArraySubscriptExpr, node::kind::subscript},
    {CXCursor_MemberRefExpr, node::kind::member},
    {CXCursor_CompoundAssignOperator, node::kind::assignment},
    {CXCursor_ConditionalOperator, node::kind::conditional},
    {CXCursor_CallExpr, node::kind::call},
    {CXCursor_UnaryExpr, node::kind::unevaluated},
    {CXCursor_TypedefDecl, node::kind::unevaluated},
    {CXCursor_StructDecl, node::kind::unevaluated},
    {CXCursor_UnionDecl, node::kind::unevaluated},
    {CXCursor_EnumDecl, node::kind::unevaluated}};

const std::map<CXCursorKind, std::pair<node::kind, const char*>> statements_by_keyword{
    {CXCursor_IfStmt, {node::kind::branch, "if"}},
    {CXCursor_ForStmt, {node::kind::branch, "for"}},
    {CXCursor_WhileStmt, {node::kind::branch, "while"}},
    {CXCursor_DoStmt, {node::kind::branch, "do"}},
    {CXCursor_ReturnStmt, {node::kind::jump, "return"}},
    {CXCursor_BreakStmt, {node::kind::jump, "break"}},
    {CXCursor_ContinueStmt, {node::kind::jump, "continue"}},
    {CXCursor_GotoStmt, {node::kind::jump, "goto"}}};

/// OpenCL C's header makes `as_float` and its kin macros, and libclang misplaces what stands in the
/// arguments of nested macros. So those that `text` uses are declared as functions instead.
std::string reinterpreting_functions(const std::string& text) {
  std::vector<std::string> types{"size_t", "ptrdiff_t", "intptr_t", "uintptr_t"};
  constexpr std::size_t aliases = 4;
  for (const char* scalar : {"char", "uchar", "short", "ushort", "int", "uint", "long", "ulong",
                             "half", "float", "double"}) {
    for (const char* lanes : {"", "2", "3", "4", "8", "16"}) {
      types.push_back(std::string(scalar) + lanes);
    }
  }
  std::string header = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n";
  for (const std::string& result : types) {
    if (!text.contains("as_" + result)) continue;
    header += fmt::format("#undef as_{}\n", result);
    for (const std::string& given : std::span(types).subspan(aliases)) {
      header += fmt::format("{0} __attribute__((overloadable)) as_{0}({1});\n", result, given);
    }
  }
  return header;
}

}  // namespace

class syntax_tree::parser {
 public:
  parser(syntax_tree& tree, const clang_installation& installed)
      : tree_(tree),
        text_(tree.source_.text),
        clang_{dlopen(installed.library.c_str(), RTLD_LAZY)} {}

  void parse(const std::vector<std::string>& options) {
    const std::string header = reinterpreting_functions(text_);
    std::array files{CXUnsavedFile{"/clgauge/source.cl", text_.c_str(), text_.size()},
                     CXUnsavedFile{"/clgauge/header.h", header.c_str(), header.size()}};
    auto words =
        options | std::views::transform(&std::string::c_str) | std::ranges::to<std::vector>();
    words.insert(words.end(), {"-include", files[1].Filename, "-ferror-limit=0", "-Wno-everything",
                               "-Wuninitialized", "-Wconditional-uninitialized"});
    unit_.reset(clang_.parseTranslationUnit(index_.get(), files[0].Filename, words.data(),
                                            static_cast<int>(words.size()), files.data(),
                                            files.size(), CXTranslationUnit_None));
    if (unit_ == nullptr) throw unreadable("libclang fails on it");
    file_ = clang_.getFile(unit_.get(), files[0].Filename);
    tree_.errors_.clear();
    for (unsigned index = 0; index < clang_.getNumDiagnostics(unit_.get()); ++index) {
      CXDiagnostic found = clang_.getDiagnostic(unit_.get(), index);
      const bool is_error = clang_.getDiagnosticSeverity(found) >= CXDiagnostic_Error;
      (is_error ? tree_.errors_ : tree_.unset_variables_)
          .push_back({offset_of(clang_.getDiagnosticLocation(found)),
                      clang_.text_of(clang_.getDiagnosticSpelling(found))});
    }
  }

  node root() {
    node all{.end = text_.size(), .type = &no_type_};
    add_children(clang_.getTranslationUnitCursor(unit_.get()), all, 0);
    return all;
  }

 private:
  /// Zero for a place outside the source, which itself starts with an empty line.
  std::size_t offset_of(CXSourceLocation location) const {
    CXFile file = nullptr;
    unsigned offset = 0;
    clang_.getFileLocation(location, &file, nullptr, nullptr, &offset);
    return file == file_ ? offset : 0;
  }

  std::size_t name_offset(CXCursor cursor) const {
    return offset_of(clang_.getCursorLocation(cursor));
  }

  /// libclang gives a parameter `int a[]`, and any value made from it, the type as it was written.
  /// Such an array `decays` to a pointer here.
  const type* type_of(CXType written, bool decays = false) {
    if (written.kind == CXType_Invalid) return &no_type_;
    const CXType real = clang_.getCanonicalType(written);
    const auto [entry, is_new] = tree_.types_.try_emplace({written.data[0], decays});
    type& made = entry->second;
    if (!is_new) return &made;
    made.space = static_cast<address_space>(std::min(clang_.getAddressSpace(real), 5U));
    made.is_volatile = clang_.isVolatileQualifiedType(real) != 0;
    made.is_const = clang_.isConstQualifiedType(real) != 0;
    describe(real, decays, made);
    if (made.what >= type::kind::scalar && made.what <= type::kind::record) {
      made.size = static_cast<std::uint64_t>(std::max(clang_.Type_getSizeOf(written), 0LL));
      made.alignment = static_cast<std::uint64_t>(std::max(clang_.Type_getAlignOf(written), 1LL));
    }
    if (made.what == type::kind::pointer) made.size = made.alignment = sizeof(void*);
    if (made.what == type::kind::record && made.size > 0) made.fields = fields_of(real);
    return &made;
  }

  void describe(CXType real, bool decays, type& made) {
    const bool is_array = real.kind == CXType_ConstantArray || real.kind == CXType_IncompleteArray;
    if (scalar_names.contains(real.kind)) {
      made.what = type::kind::scalar;
      made.name = scalar_names.at(real.kind);
    } else if (real.kind == CXType_Pointer) {
      made.what = type::kind::pointer;
      made.element = type_of(clang_.getPointeeType(real));
    } else if (is_array || real.kind == CXType_ExtVector) {
      made.what = !is_array ? type::kind::vector : decays ? type::kind::pointer : type::kind::array;
      made.element = type_of(clang_.getElementType(real));
      made.count = static_cast<std::uint64_t>(std::max(clang_.getNumElements(real), 0LL));
      if (!is_array) made.name = made.element->name + std::to_string(made.count);
      if (made.what != type::kind::pointer) return;
      // The qualifiers of an array stand on the array, and those of a pointer on its element.
      type& element = tree_.types_.try_emplace({&made, true}, *made.element).first->second;
      element.space = std::exchange(made.space, address_space::none);
      element.is_const = made.is_const;
      made.element = &element;
    } else if (real.kind >= CXType_OCLImage1dRO && real.kind <= CXType_OCLImage3dRW) {
      made.what = type::kind::image;
      made.name = clang_.text_of(clang_.getTypeSpelling(real));
    } else {
      made.what = real.kind == CXType_Void         ? type::kind::nothing
                  : real.kind == CXType_Record     ? type::kind::record
                  : real.kind == CXType_OCLSampler ? type::kind::sampler
                                                   : type::kind::other;
    }
  }

  std::vector<field> fields_of(CXType record) {
    std::vector<CXCursor> cursors;
    const auto collect = [](CXCursor each, CXClientData all) {
      static_cast<std::vector<CXCursor>*>(all)->push_back(each);
      return CXVisit_Continue;
    };
    clang_.Type_visitFields(record, collect, &cursors);
    std::vector<field> fields;
    for (const CXCursor& each : cursors) {
      field& added = fields.emplace_back(clang_.text_of(clang_.getCursorSpelling(each)));
      added.offset = static_cast<std::uint64_t>(clang_.Cursor_getOffsetOfField(each) / 8);
      const type* inner = type_of(clang_.getCursorType(each));
      for (; inner->what == type::kind::array; inner = inner->element) added.count *= inner->count;
      added.type = inner->name;
    }
    return fields;
  }

  std::optional<std::int64_t> value_of(CXCursor expression) const {
    CXEvalResult result = clang_.Cursor_Evaluate(expression);
    if (result == nullptr) return std::nullopt;
    std::optional<std::int64_t> value;
    if (clang_.EvalResult_getKind(result) == CXEval_Int) {
      value = clang_.EvalResult_getAsLongLong(result);
    }
    clang_.EvalResult_dispose(result);
    return value;
  }

  /// Clang ends `(float4)(0)` before its last parenthesis, and with it all that ends in one.
  std::size_t closed_end(std::size_t begin, std::size_t end) const {
    int open = 0;
    char quote = 0;
    std::size_t at = begin;
    for (; begin != 0 && at < text_.size() && (at < end || open > 0); ++at) {
      const char letter = text_[at];
      if (quote != 0) {
        if (letter == '\\') ++at;
        if (letter == quote) quote = 0;
      } else if (letter == '"' || letter == '\'') {
        quote = letter;
      } else {
        open += letter == '(' ? 1 : letter == ')' ? -1 : 0;
      }
    }
    return std::max(at, end);
  }

  void add_children(CXCursor cursor, node& parent, int depth) {
    constexpr int max_depth = 2000;
    if (depth > max_depth) throw unreadable("an expression in it is nested too deeply");
    std::vector<CXCursor> cursors;
    const auto collect = [](CXCursor each, CXCursor /*parent*/, CXClientData all) {
      static_cast<std::vector<CXCursor>*>(all)->push_back(each);
      return CXChildVisit_Continue;
    };
    clang_.visitChildren(cursor, collect, &cursors);
    for (const CXCursor& each : cursors) {
      const CXSourceRange range = clang_.getCursorExtent(each);
      node child{.begin = offset_of(clang_.getRangeStart(range)),
                 .end = offset_of(clang_.getRangeEnd(range))};
      if (clang_.isAttribute(each.kind) != 0 && parent.what == node::kind::function) {
        parent.is_kernel |= text_between(child.begin, child.end).ends_with("kernel");
      }
      if (clang_.isAttribute(each.kind) != 0 || clang_.isReference(each.kind) != 0) continue;
      child.end = closed_end(child.begin, child.end);
      // Each variable of `int a, b` starts at `int`.
      if (each.kind == CXCursor_VarDecl) child.begin = name_offset(each);
      if (parent.what == node::kind::call && child.end < parent.begin && !parent.children.empty()) {
        parent.children.push_back(constant_sampler(each, child, parent.children.back().end, depth));
        continue;
      }
      // A struct that is defined in a declaration comes again inside that, and starts earlier.
      if (!parent.children.empty() && child.begin < parent.children.back().end) {
        if (parent.children.back().what != node::kind::unevaluated) continue;
        parent.children.pop_back();
      }
      if (child.begin == 0 || child.begin < parent.begin || child.end > parent.end) continue;
      complete(each, child, depth + 1);
      if (cursor.kind == CXCursor_VarDecl) {
        child.is_initializer =
            clang_.equalCursors(each, clang_.Cursor_getVarDeclInitializer(cursor)) != 0;
      }
      const bool may_matter = parent.what == node::kind::subscript ||
                              parent.what == node::kind::call || parent.has(type::kind::sampler);
      if (may_matter && child.has(type::kind::scalar)) child.constant = value_of(each);
      const bool may_be_condition =
          parent.what == node::kind::branch ||
          (parent.what == node::kind::conditional && parent.children.empty());
      child.is_decided = may_be_condition && child.has(type::kind::scalar) && value_of(each);
      parent.children.push_back(std::move(child));
    }
  }

  /// As an argument, Clang replaces a program's constant sampler by its initializer, with that
  /// one's place. The name really stands after the next comma or parenthesis from `previous_end`.
  node constant_sampler(CXCursor cursor, node initializer, std::size_t previous_end, int depth) {
    complete(cursor, initializer, depth + 1);
    const std::size_t begin = text_.find_first_of(",(", previous_end) + 1;
    std::size_t end = begin;
    for (int open = 0; open > 0 || (text_.at(end) != ',' && text_[end] != ')'); ++end) {
      open += text_.at(end) == '(' ? 1 : text_[end] == ')' ? -1 : 0;
    }
    return {
        .begin = begin,
        .end = end,
        .type = initializer.type,
        .constant = initializer.children.empty() ? std::nullopt : initializer.children[0].constant};
  }

  void complete(CXCursor cursor, node& made, int depth) {
    using enum node::kind;
    if (node_kinds.contains(cursor.kind)) made.what = node_kinds.at(cursor.kind);
    if (statements_by_keyword.contains(cursor.kind)) {
      std::tie(made.what, made.name) = statements_by_keyword.at(cursor.kind);
    }
    const bool is_declaration = made.what >= function && made.what <= variable;
    CXCursor target = cursor;
    if (is_declaration || made.what == reference || made.what == call) {
      made.name = clang_.text_of(clang_.getCursorSpelling(cursor));
      made.name_at = name_offset(cursor);
      target = clang_.getCursorReferenced(cursor);
      const CXCursor definition = clang_.getCursorDefinition(target);
      const bool is_function = target.kind == CXCursor_FunctionDecl;
      made.id =
          name_offset(is_function || definition.kind == CXCursor_VarDecl ? definition : target);
    }
    made.is_inline = made.what == function && clang_.Cursor_isFunctionInlined(cursor) != 0;
    made.is_static = made.what == variable && clang_.Cursor_hasVarDeclGlobalStorage(cursor) == 1;
    made.type = type_of(clang_.getCursorType(cursor));
    if (made.what != unevaluated) add_children(cursor, made, depth);
    if (made.what == call && !made.children.empty()) made.children.erase(made.children.begin());
    if (made.what == call && std::ssize(made.children) != clang_.Cursor_getNumArguments(cursor)) {
      tree_.errors_.push_back({made.begin, "libclang misplaces the arguments of " + made.name});
    }
    if (made.what == function) made.is_kernel &= made.id == made.name_at;
    if (made.what == branch) mark_condition(cursor.kind, made);
    classify_by_text(cursor.kind, made);
    const bool can_be_array = made.what == variable || made.what == subscript ||
                              made.what == dereference || made.what == member ||
                              (made.what == reference && target.kind == CXCursor_VarDecl) ||
                              (made.what == parentheses && made.children.size() == 1 &&
                               made.children[0].has(type::kind::array));
    made.type = type_of(clang_.getCursorType(cursor), !can_be_array);
  }

  std::string_view text_between(std::size_t begin, std::size_t end) const {
    return begin < end ? trim(std::string_view(text_).substr(begin, end - begin)) : "";
  }

  void mark_condition(CXCursorKind kind, node& statement) const {
    if (statement.children.size() < 2) return;
    if (kind != CXCursor_ForStmt) {
      statement.children[kind == CXCursor_DoStmt ? 1 : 0].is_condition = true;
      return;
    }
    for (node& part : std::span(statement.children).first(statement.children.size() - 1)) {
      part.is_condition = text_between(statement.begin, part.begin).ends_with(';') &&
                          text_between(part.end, statement.end).starts_with(';');
    }
  }

  /// Older releases of libclang do not tell operators, and none tells implied casts from lanes.
  void classify_by_text(CXCursorKind kind, node& made) const {
    using enum node::kind;
    if (made.children.empty()) return;
    const std::string_view before = text_between(made.begin, made.children[0].begin);
    const std::string_view after = text_between(
        made.children[0].end, made.children.size() > 1 ? made.children[1].begin : made.end);
    if (kind == CXCursor_UnaryOperator) {
      made.name = before.empty() ? after : before;
      made.what = made.name == "*"                         ? dereference
                  : made.name == "&"                       ? address
                  : made.name == "++" || made.name == "--" ? increment
                                                           : other;
    } else if (kind == CXCursor_BinaryOperator || made.what == assignment) {
      made.name = after;
      if (after == "=") made.what = assignment;
      if (after == "+" || after == "-") made.what = sum;
    } else if (kind == CXCursor_UnexposedExpr && before.starts_with("__") &&
               before.contains("atomic")) {
      made.what = unnamed_built_in;
      made.name = before.substr(0, before.find('('));
    } else if (kind == CXCursor_UnexposedExpr && made.children.size() == 1 && before.empty()) {
      const bool selects = after.starts_with('.') || after.starts_with("->");
      made.what = after.empty() ? conversion : selects ? lanes : other;
    }
    if (made.what == lanes || (made.what == member && !after.empty())) {
      made.name = trim(after.substr(after.starts_with('.') ? 1 : 2));
    }
  }

  static inline const type no_type_{};
  syntax_tree& tree_;
  const std::string& text_;
  libclang clang_;
  std::unique_ptr<void, void (*)(CXIndex)> index_{clang_.createIndex(0, 0), clang_.disposeIndex};
  std::unique_ptr<CXTranslationUnitImpl, void (*)(CXTranslationUnit)> unit_{
      nullptr, clang_.disposeTranslationUnit};
  CXFile file_ = nullptr;
};

syntax_tree::syntax_tree(const clang_installation& clang, const preprocessed_source& source,
                         const std::vector<std::string>& language)
    : source_(source) {
  std::vector<std::string> options = language;
  // libclang looks for its headers beside its own file, which a distribution may have moved.
  options.insert(options.end(), {"-isystem", clang.resource_folder / "include"});
  parser reader(*this, clang);
  reader.parse(options);
  const auto is_about_assembly = [](const diagnostic& error) {
    return error.text.ends_with(" in asm");
  };
  if (std::ranges::any_of(errors_, is_about_assembly)) {
    // Only a target with registers takes their names, and nearly all inline assembly is PTX.
    options.insert(
        options.end(),
        {"--target=nvptx64-nvidia-nvcl", "-Xclang",
         "-cl-ext=+cl_khr_fp16,+cl_khr_int64_base_atomics,+cl_khr_int64_extended_atomics"});
    reader.parse(options);
  }
  if (!errors_.empty()) {
    // The full header takes ten times as long, but also has the functions of Intel and AMD.
    options.insert(options.end(),
                   {"-cl-no-stdinc", "-include", clang.resource_folder / "include" / "opencl-c.h"});
    reader.parse(options);
  }
  root_ = reader.root();
}

#else

syntax_tree::syntax_tree(const clang_installation& /*clang*/, const preprocessed_source& source,
                         const std::vector<std::string>& /*language*/)
    : source_(source) {
  throw unreadable("clgauge was built without libclang's headers (Debian's libclang-dev)");
}

#endif

}  // namespace clgauge::source

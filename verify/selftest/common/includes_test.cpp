#include "support/includes.hpp"

#include <gtest/gtest.h>

#include <ranges>

#include "engine/kernels/source_units.hpp"

namespace clgauge {
namespace {

using files_by_path = std::map<std::string, std::string>;

/// A search from /case, whose only source is k.cl there.
include_search search_in(const files_by_path& disk, const std::string& options = "") {
  const auto read = [disk](const std::filesystem::path& path) -> std::optional<source_file> {
    const auto file = disk.find(path.lexically_normal());
    if (file == disk.end()) return std::nullopt;
    return source_file{file->first, file->second};
  };
  return {"/case", {{"k.cl", disk.at("/case/k.cl")}}, split_include_options(options), read};
}

std::vector<std::string> paths_in(const include_tree& tree) {
  return tree.files | std::views::keys | std::ranges::to<std::vector>();
}

using paths = std::vector<std::string>;

TEST(includes, are_found_however_the_directive_is_spelt) {
  const std::string source =
      "/* c */ # /* d\n */ include \"a.h\"\r%:include<b.h>\n#inc\\\r\nlude \"c.h\"\n"
      "#if __has_include ( <d.h> )\n#endif\n// #include \"e.h\" \\\n#include \"e.h\"\n"
      "char* s = \"/*\";\n#include_next \"f.h\"\n/*\n#include \"e.h\"\n*/";
  files_by_path disk{{"/case/k.cl", source}};
  for (const char* name : {"a", "b", "c", "d", "e", "f"}) disk["/case/" + std::string(name) + ".h"];
  const include_tree tree = collect_includes(search_in(disk));
  EXPECT_EQ(paths_in(tree), (paths{"a.h", "b.h", "c.h", "d.h", "f.h", "k.cl"}));
  EXPECT_EQ(tree.files.at("k.cl"), source);
  EXPECT_FALSE(tree.is_open);
}

TEST(includes, outside_the_base_keep_their_places_but_not_their_names) {
  const include_tree tree =
      collect_includes(search_in({{"/case/k.cl", "#include \"../up.h\"\n#include <a.h>\n"},
                                  {"/up.h", ""},
                                  {"/home/my lib/a.h", "#include \"/opt/b.h\" /*\n*/\nint x;"},
                                  {"/opt/b.h", ""}},
                                 "-DX -I \"/home/my lib\""));
  EXPECT_EQ(tree.sources, paths{"_/k.cl"});
  EXPECT_EQ(tree.folders, paths{"_include-1"});
  EXPECT_EQ(tree.files.at("_include-1/a.h"), "#include \"../_include-2/b.h\"\n\nint x;");
  EXPECT_TRUE(tree.files.contains("up.h"));
}

TEST(includes, that_a_macro_names_are_guessed_and_leave_the_tree_open) {
  const include_tree tree = collect_includes(search_in(
      {{"/case/k.cl", "#if A\n#define N one\n#else\n#define N two\n#endif\n#include Q(DIR/N.h)"},
       {"/case/lib/one.h", ""},
       {"/case/lib/two.h", ""}},
      "-D DIR=lib"));
  EXPECT_EQ(paths_in(tree), (paths{"k.cl", "lib/one.h", "lib/two.h"}));
  EXPECT_TRUE(tree.is_open);
}

TEST(includes, without_end_are_refused) {
  include_search search = search_in({{"/case/k.cl", "#include \"a/h.h\""}});
  search.read = [](const std::filesystem::path& path) {
    return source_file{path, "#include \"a/h.h\"\n#include \"b/h.h\""};
  };
  EXPECT_THROW(collect_includes(search), std::length_error);
}

TEST(includes, give_nvidias_log_the_lines_of_the_users_files) {
  include_search search = search_in({{"/case/k.cl", "\n\noops;\n"}});
  search.sources.insert(search.sources.begin(), {"a.h", "\nint other = typo;"});
  program_source program;
  add_unit(search, program);
  program_source::unit& unit = program.units[0];
  unit.text.insert(0, "#define T int\n");
  EXPECT_EQ(
      with_source_lines("<kernel>:4:13: error\n<kernel>:8:1: error\n<kernel>:1:9: note", unit),
      "a.h:2:13: error\nk.cl:3:1: error\n<kernel>:1:9: note");
  EXPECT_EQ(with_source_lines("k.cl:3:1: error at <kernel>:", unit),
            "k.cl:3:1: error at <kernel>:");
}

}  // namespace
}  // namespace clgauge

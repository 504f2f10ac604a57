#include "engine/includes.hpp"

#include <gtest/gtest.h>

namespace clgauge {
namespace {

TEST(includes, give_nvidias_log_the_lines_of_the_users_files) {
  const auto find = [](const std::filesystem::path&, const std::string& name) {
    return std::optional(source_file{name, "\nint other = typo;\n"});
  };
  const std::string text =
      "#define T int\n" + inline_includes({"k.cl", "\n#include \"a.h\"\noops;\n"}, find, "").text;
  EXPECT_EQ(
      with_source_lines("<kernel>:6:13: error\n<kernel>:9:1: error\n<kernel>:1:9: note", text),
      "a.h:2:13: error\nk.cl:3:1: error\n<kernel>:1:9: note");
  EXPECT_EQ(with_source_lines("k.cl:3:1: error at <kernel>:", text),
            "k.cl:3:1: error at <kernel>:");
}

}  // namespace
}  // namespace clgauge

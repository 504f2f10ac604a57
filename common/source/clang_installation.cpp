#include "source/clang_installation.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <optional>

#include "source/reader.hpp"
#include "support/text.hpp"

namespace clgauge::source {
namespace {

namespace fs = std::filesystem;

constexpr int oldest_clang = 14;
constexpr int newest_clang = 40;

/// The first entry of `folder` whose name starts with one of `starts`; or "".
fs::path entry_starting_with(const fs::path& folder, const std::vector<std::string>& starts) {
  std::error_code ignored;
  for (const fs::path& each : fs::directory_iterator(folder, ignored)) {
    for (const std::string& start : starts) {
      if (each.filename().string().starts_with(start) && fs::exists(each, ignored)) return each;
    }
  }
  return {};
}

/// Every distribution keeps PREFIX/lib/clang/VERSION beside the real PREFIX/bin/clang.
std::optional<clang_installation> installation_of(const fs::path& program) {
  std::error_code is_missing;
  const fs::path real = fs::canonical(program, is_missing);
  if (is_missing) return std::nullopt;
  const fs::path prefix = real.parent_path().parent_path();
  for (int release = newest_clang; release >= oldest_clang; --release) {
    const std::string number = std::to_string(release);
    if (real.filename().string().starts_with("clang-") && real.filename() != "clang-" + number) {
      continue;
    }
    for (const char* folder : {"lib", "lib64"}) {
      const fs::path resources = entry_starting_with(prefix / folder / "clang", {number});
      if (resources.empty()) continue;
      const std::string debians = fmt::format("libclang-{}.so.1", number);
      fs::path library = entry_starting_with(prefix / "lib64", {"libclang.so"});
      if (library.empty()) library = entry_starting_with(prefix / "lib", {debians, "libclang.so"});
      return clang_installation{real, library.empty() ? fs::path(debians) : library, resources};
    }
  }
  return std::nullopt;
}

}  // namespace

clang_installation find_clang() {
  const char* given = std::getenv("CLGAUGE_CLANG");
  const bool is_given = given != nullptr && *given != '\0';
  std::vector<std::string> names{is_given ? given : "clang"};
  for (int release = oldest_clang; release <= newest_clang && !is_given; ++release) {
    names.insert(names.begin(), fmt::format("clang-{}", release));
  }
  const char* search_path = std::getenv("PATH");
  for (const std::string& name : names) {
    for (const std::string& folder : split(search_path == nullptr ? "" : search_path, ':')) {
      const auto found =
          installation_of(name.contains('/') ? fs::path(name) : fs::path(folder) / name);
      if (found) return *found;
    }
  }
  throw unreadable(
      is_given
          ? fmt::format("CLGAUGE_CLANG is {}, which is no clang program of release {} or later",
                        shell_quote(given), oldest_clang)
          : fmt::format("Clang {} or later is not installed (Debian's package is clang)",
                        oldest_clang));
}

}  // namespace clgauge::source

#include "source/reader.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <fstream>

#include "source/instrument.hpp"
#include "source/preprocess.hpp"
#include "source/reached_source.hpp"
#include "source/syntax_tree.hpp"
#include "support/cache.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/shell.hpp"
#include "support/text.hpp"

namespace clgauge::source {

CLGAUGE_DEFINE_JSON(request, text, options, kernel, macros, undefined)
CLGAUGE_DEFINE_JSON(site, file, line, verb)
CLGAUGE_DEFINE_JSON(stretch, file, first_line, last_line)
CLGAUGE_DEFINE_JSON(field, name, type, offset, count)
CLGAUGE_DEFINE_JSON(array, name, space, bytes, element_bytes, extents, is_read, is_written, granule,
                    fields)
CLGAUGE_DEFINE_JSON(kernel_reading, name, dimensions, built_ins, arrays, parameters, launch_arrays,
                    reached_source, instrumented, sites, stretches, has_untraced_pointers,
                    has_global_variables, opaque_uses, may_write_local_unseen)

namespace {

// The two processes exchange CBOR, since neither sources nor paths need be valid UTF-8.

void write_message(const std::filesystem::path& path, const json& message) {
  std::ofstream file(path, std::ios::binary);
  json::to_cbor(message, file);
  if (!file.flush()) throw unreadable("cannot write " + shell_quote(path.string()));
}

/// No object if the file is missing or damaged.
json read_message(const std::filesystem::path& path) {
  return json::from_cbor(std::ifstream(path, std::ios::binary), /*strict=*/true,
                         /*allow_exceptions=*/false);
}

json answer_to(const request& wanted, const std::filesystem::path& folder) try {
  const clang_installation clang = find_clang();
  const preprocessed_source source = preprocess(clang, wanted, folder);
  const syntax_tree tree(clang, source, language_options(wanted));
  std::vector<kernel_reading> kernels;
  for (const node& function : tree.root().children) {
    if (function.is_kernel && (wanted.kernel.empty() || function.name == wanted.kernel)) {
      kernels.push_back(instrument(source, tree, function));
      kernels.back().reached_source = reached_source(source, tree, function);
    }
  }
  if (!kernels.empty() || wanted.kernel.empty()) return {{"kernels", kernels}};
  tree.expect_no_error_in(0, source.text.size());
  throw unreadable("Clang finds no kernel named " + wanted.kernel);
} catch (const std::exception& error) {
  return {{"error", error.what()}};
}

/// Empty if the user has no cache folder. Another build of this program may instrument differently.
std::filesystem::path place_in_cache(const request& wanted) {
  namespace fs = std::filesystem;
  if (cache_folder().empty()) return {};
  const char* clang = std::getenv("CLGAUGE_CLANG");
  const auto built = fs::last_write_time("/proc/self/exe").time_since_epoch().count();
  std::string message;
  json::to_cbor(json{wanted, built, clang == nullptr ? "" : clang}, message);
  return cache_folder() / "readings" / stable_hash({message});
}

void keep_in_cache(const json& answer, const std::filesystem::path& place) try {
  std::filesystem::create_directories(place.parent_path());
  // A recording's sources are private.
  std::filesystem::permissions(place.parent_path(), std::filesystem::perms::owner_all);
  std::string message;
  json::to_cbor(answer, message);
  output_file(place).write(message);
} catch (const std::runtime_error&) {  // NOLINT(bugprone-empty-catch)
  // The next run is only slower without it.
}

json ask_reader(const request& wanted) {
  const temporary_folder folder("clgauge-reader");
  write_message(folder.path() / "request", wanted);
  // This link still leads to the running program after a build has replaced its file.
  const shell_result run =
      run_shell(".", fmt::format("/proc/{}/exe {} {} 2>&1", getpid(), reader_flag,
                                 shell_quote(folder.path().string())));
  if (!run.has_succeeded) {
    throw unreadable("the process that reads the source failed: " + first_error(trim(run.output)));
  }
  json answer = read_message(folder.path() / "answer");
  if (answer.contains("error")) throw unreadable(answer["error"].get<std::string>());
  return answer;
}

}  // namespace

std::vector<kernel_reading> read_kernels(const request& wanted, bool stands_for_all_files) {
  const std::filesystem::path cached = stands_for_all_files ? place_in_cache(wanted) : "";
  json answer = read_message(cached);
  if (!answer.contains("kernels")) {
    answer = ask_reader(wanted);
    if (!cached.empty()) keep_in_cache(answer, cached);
  }
  return answer.at("kernels");
}

int serve_reading(const std::string& folder) {
  write_message(folder + "/answer", answer_to(read_message(folder + "/request"), folder));
  return exit_passed;
}

}  // namespace clgauge::source

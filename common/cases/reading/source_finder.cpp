#include "cases/reading/source_finder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <map>
#include <set>

#include "engine/kernels/source_units.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace clgauge::cases {
namespace {

namespace fs = std::filesystem;

/// Two files that share this part of their lines are taken for versions of one.
constexpr double related_share = 0.5;

struct checkout_listing {
  std::map<fs::path, std::vector<fs::path>> by_name;
  std::vector<fs::path> kernel_files;
};

/// Without hidden folders, and without recordings, whose copies would pass for the user's files.
checkout_listing list_files(const fs::path& checkout) {
  constexpr std::size_t most_entries = 1'000'000;
  checkout_listing listing;
  std::size_t entries = 0;
  for (fs::recursive_directory_iterator each(fs::canonical(checkout),
                                             fs::directory_options::skip_permission_denied);
       each != end(each); ++each) {
    if (++entries > most_entries) {
      throw usage_error(fmt::format(
          "--kernel_dir has over {} files; name the folder of the kernels", most_entries));
    }
    const fs::path& path = each->path();
    std::error_code ignored;
    const bool is_of_recording = path.filename().string().starts_with("sources") &&
                                 fs::exists(path.parent_path() / "profile.json", ignored);
    if (path.filename().string().starts_with('.') || is_of_recording) {
      each.disable_recursion_pending();
    } else if (each->is_regular_file(ignored)) {
      listing.by_name[path.filename()].push_back(path);
      if (path.extension() == ".cl") listing.kernel_files.push_back(path);
    }
  }
  return listing;
}

/// All cases of a recording ask for the same one.
checkout_listing& listing_of(const fs::path& checkout) {
  static std::map<fs::path, checkout_listing> known;
  if (!known.contains(checkout)) known[checkout] = list_files(checkout);
  return known[checkout];
}

/// Without comments and spaces, which a program's build may strip as it embeds a kernel.
std::set<std::string> distinct_lines(const std::string& text) {
  std::set<std::string> lines;
  for (std::string& line : logical_lines(text)) {
    std::erase_if(line, [](unsigned char each) { return std::isspace(each) != 0; });
    lines.insert(std::move(line));
  }
  return lines;
}

const std::set<std::string>& distinct_lines_in(const fs::path& file) {
  static std::map<fs::path, std::set<std::string>> known;
  if (!known.contains(file)) known[file] = distinct_lines(read_source(file));
  return known[file];
}

double shared_part(const std::set<std::string>& one, const std::set<std::string>& other) {
  const auto shared = std::ranges::count_if(one, [&](auto& line) { return other.contains(line); });
  return static_cast<double>(shared) /
         static_cast<double>(std::max({one.size(), other.size(), 1UZ}));
}

}  // namespace

std::optional<source_file> source_finder::counterpart(const source_file& copy,
                                                      const std::vector<fs::path>& candidates,
                                                      double least_share) {
  const std::set<std::string> own = distinct_lines(copy.text);
  std::vector<fs::path> close;
  for (const fs::path& each : candidates) {
    if (shared_part(own, distinct_lines_in(each)) >= least_share) close.push_back(each);
  }
  const auto is_related = [&](const fs::path& each) {
    return shared_part(own, distinct_lines_in(each)) >= related_share;
  };
  if (close.size() > 1 && std::ranges::any_of(close, is_related))
    std::erase_if(close, std::not_fn(is_related));
  if (close.empty()) return std::nullopt;
  // No guess is made, since the closest could be a stale copy beside the file that was edited.
  std::ranges::sort(close);
  for (const fs::path& other : close) {
    if (distinct_lines_in(other) == distinct_lines_in(close[0])) continue;
    throw usage_error(fmt::format(
        "both {} and {} could stand for {}; give --kernel_dir a folder that holds only one of them",
        shell_quote(close[0].string()), shell_quote(other.string()),
        shell_quote(copy.path.string())));
  }
  has_used_checkout_ = true;
  return read_if_present(close[0]);
}

source_file source_finder::source(const std::string& written) {
  const source_file copy{written, read_source(folder_ / written)};
  if (checkout_.empty()) return copy;
  checkout_listing& listing = listing_of(checkout_);
  const bool has_name = !copy.path.filename().string().ends_with(unnamed_source);
  const std::vector<fs::path>& namesakes = listing.by_name[copy.path.filename()];
  if (has_name && !namesakes.empty()) return counterpart(copy, namesakes, 0).value_or(copy);
  return counterpart(copy, listing.kernel_files, related_share).value_or(copy);
}

std::optional<source_file> source_finder::header(const fs::path& path) {
  std::optional<source_file> found = read_if_present(path);
  if (!found || checkout_.empty()) return found;
  const bool is_copy =
      found->path.string().starts_with((fs::canonical(folder_ / ".") / "").string());
  if (!is_copy || found->path.string().ends_with(unnamed_source)) return found;
  return counterpart(*found, listing_of(checkout_).by_name[path.filename()], 0).value_or(*found);
}

std::vector<fs::path> source_finder::further_folders() const {
  if (checkout_.empty()) return {"."};
  return {".", fs::canonical(checkout_)};
}

}  // namespace clgauge::cases

#include "cases/reading/source_finder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include "engine/kernels/source_units.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace clgauge::cases {
namespace {

namespace fs = std::filesystem;

struct checkout_listing {
  std::map<fs::path, std::vector<fs::path>> by_name;
  std::vector<fs::path> kernel_files;
};

/// Without hidden folders, and without recordings, whose copies would pass for the user's files.
checkout_listing list_files(const fs::path& checkout) {
  constexpr std::size_t most_entries = 1'000'000;
  checkout_listing listing;
  std::size_t entries = 0;
  std::set<fs::path> folders{fs::canonical(checkout)};  // Links may lead in a circle.
  for (fs::recursive_directory_iterator each(fs::canonical(checkout),
                                             fs::directory_options::skip_permission_denied |
                                                 fs::directory_options::follow_directory_symlink);
       each != end(each); ++each) {
    if (++entries > most_entries) {
      throw usage_error(fmt::format(
          "--kernel_dir has over {} files; name the folder of the kernels", most_entries));
    }
    const fs::path& path = each->path();
    std::error_code ignored;
    const bool is_of_recording =
        path.filename().string().starts_with("sources") && is_recording(path.parent_path());
    if (path.filename().string().starts_with('.') || is_of_recording ||
        (each->is_directory(ignored) && !folders.insert(fs::canonical(path, ignored)).second)) {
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
std::vector<std::string> bare_lines(const std::string& text) {
  std::vector<std::string> lines = logical_lines(text);
  for (std::string& line : lines) {
    std::erase_if(line, [](unsigned char each) { return std::isspace(each) != 0; });
  }
  std::erase(lines, "");
  return lines;
}

const std::set<std::string>& distinct_lines_in(const fs::path& file) {
  static std::map<fs::path, std::set<std::string>> known;
  if (!known.contains(file)) known[file].insert_range(bare_lines(read_source(file)));
  return known[file];
}

/// Those of `files` that share at least half of their lines with `text`.
std::vector<fs::path> related_files(std::vector<fs::path> files, const std::string& text) {
  const std::set<std::string> own(std::from_range, bare_lines(text));
  std::erase_if(files, [&](const fs::path& file) {
    const std::set<std::string>& other = distinct_lines_in(file);
    const auto shared =
        std::ranges::count_if(own, [&](auto& line) { return other.contains(line); });
    return 2 * shared < std::max(std::ssize(own), std::ssize(other));
  });
  return files;
}

std::set<std::string> names_in(const std::string& text) {
  std::set<std::string> names;
  for (const std::string& line : logical_lines(text)) names.insert_range(identifiers_in(line));
  return names;
}

/// However a file is rewritten, it has to keep the names that others use.
bool keeps_most_names(const fs::path& file, const std::string& text) {
  const std::set<std::string> own = names_in(text);
  const std::set<std::string> other = names_in(read_source(file));
  return 2 * std::ranges::count_if(own, [&](auto& name) { return other.contains(name); }) >=
         std::ssize(own);
}

bool declares_function(const fs::path& file, const std::string& name) {
  const std::string text = read_source(file);
  if (!text.contains(name)) return false;
  std::vector<std::string> words;
  for (const std::string& line : logical_lines(text)) words.append_range(identifiers_in(line));
  return std::ranges::contains_subrange(words, std::array<std::string, 2>{"void", name});
}

}  // namespace

bool is_recording(const fs::path& folder) {
  std::error_code ignored;
  return fs::exists(folder / "profile.json", ignored) && fs::exists(folder / "trace.json", ignored);
}

source_file source_finder::replace(const source_file& copy, std::vector<fs::path> candidates) {
  (candidates.empty() ? kept_ : replaced_) += copy.text;
  if (candidates.empty()) return copy;
  std::ranges::sort(candidates);
  source_file first{candidates[0], read_source(candidates[0])};
  // No guess is made, since the closest could be a stale copy beside the file that was edited.
  for (const fs::path& other : candidates | std::views::drop(1)) {
    if (bare_lines(read_source(other)) == bare_lines(first.text)) continue;
    throw usage_error(fmt::format(
        "both {} and {} could stand for {}; give --kernel_dir a folder that holds only one of them",
        shell_quote(first.path.string()), shell_quote(other.string()),
        shell_quote(copy.path.string())));
  }
  // Under its old path, an unedited file gives the same program, and so the same source hash.
  return first.text == copy.text ? copy : first;
}

std::vector<fs::path> source_finder::candidates_for(const source_file& copy) const {
  checkout_listing& listing = listing_of(checkout_);
  const std::vector<fs::path>& namesakes = listing.by_name[copy.path.filename()];
  if (!is_unnamed_source(copy.path) && !namesakes.empty()) return namesakes;
  const std::vector<fs::path> related = related_files(listing.kernel_files, copy.text);
  std::vector<fs::path> with_kernel = listing.kernel_files;
  std::erase_if(with_kernel,
                [&](const fs::path& file) { return !declares_function(file, kernel_); });
  // An edit may leave few of a short file's lines, but it does leave the names.
  std::vector<fs::path> alike = with_kernel;
  std::erase_if(alike, [&](const fs::path& file) {
    return !std::ranges::contains(related, file) && !keeps_most_names(file, copy.text);
  });
  if (!alike.empty()) return alike;
  return related.empty() && sources_.size() == 1 ? with_kernel : related;
}

source_file source_finder::source(const std::string& written) {
  source_file copy{written, read_source(folder_ / written)};
  if (checkout_.empty()) return copy;
  sources_.push_back(fs::canonical(folder_ / written));
  const std::vector<fs::path> candidates = candidates_for(copy);
  for (const fs::path& each : candidates) folders_of_sources_.push_back(each.parent_path());
  return replace(copy, candidates);
}

/// The case's folder is searched last. A header that is not there either may have been added to
/// any folder that the program names with -I.
std::optional<source_file> source_finder::new_header(const fs::path& path) const {
  const fs::path name =
      path.lexically_normal().lexically_relative(fs::absolute(folder_ / ".").lexically_normal());
  if (name.empty() || *name.begin() == "..") return std::nullopt;
  if (std::optional<source_file> at_top = read_if_present(checkout_ / name)) return at_top;
  const std::string ending = "/" + name.string();
  std::vector<fs::path> files = listing_of(checkout_).by_name[path.filename()];
  std::erase_if(files, [&](const fs::path& file) { return !file.string().ends_with(ending); });
  return files.size() == 1 ? read_if_present(files[0]) : std::nullopt;
}

std::optional<source_file> source_finder::header(const fs::path& path) {
  std::optional<source_file> found = read_if_present(path);
  if (checkout_.empty()) return found;
  if (!found) return found_headers_.contains(path.filename()) ? found : new_header(path);
  found_headers_.insert(path.filename());
  const bool is_copy =
      found->path.string().starts_with((fs::canonical(folder_ / ".") / "").string());
  if (!is_copy || std::ranges::contains(sources_, found->path)) return found;
  // A large checkout has many a header of the same name, such as common.h.
  const std::vector<fs::path>& namesakes = listing_of(checkout_).by_name[path.filename()];
  std::vector<fs::path> related = namesakes;
  std::erase_if(related, [&](const fs::path& file) {
    return !std::ranges::contains(folders_of_sources_, file.parent_path()) &&
           !keeps_most_names(file, found->text);
  });
  return replace(*found, related.empty() ? namesakes : related);
}

bool source_finder::has_missed_checkout() const {
  // A macro may make the kernel's name, which then stands in no file.
  return !checkout_.empty() && !replaced_.contains(kernel_) &&
         (replaced_.empty() || kept_.contains(kernel_));
}

}  // namespace clgauge::cases

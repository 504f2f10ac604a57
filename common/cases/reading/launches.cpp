#include <fmt/format.h>

#include <ranges>
#include <set>

#include "cases/reading/parts.hpp"
#include "engine/kernels/source_units.hpp"
#include "support/text.hpp"

namespace clgauge::cases {
namespace {

namespace fs = std::filesystem;

/// Appends the unit that joins `sources`, without their own definitions of the `tuned` names, which
/// would win against the -D options.
void read_unit(const entry& sources, const std::string& options,
               const std::vector<std::string>& tuned, source_finder& finder,
               program_source& program, description& read) {
  const auto read_header = [&](const fs::path& path) {
    std::optional<source_file> found = finder.header(path);
    if (!found) return found;
    read.files.push_back(found->path);
    erase_definitions(found->text, tuned);
    return found;
  };
  include_search search{finder.folder(), {}, split_include_options(options), read_header};
  search.options.folders.emplace_back(".");
  if (sources.as_list().empty()) sources.refuse("`source` names no file");
  std::vector<std::string> names;
  for (const entry& source : sources.as_list()) names.push_back(source.as_text());
  try {
    for (const std::string& name : names) {
      erase_definitions(search.sources.emplace_back(finder.source(name)).text, tuned);
      read.files.push_back(finder.folder() / search.sources.back().path);
    }
    add_unit(std::move(search), program);
  } catch (const usage_error& error) {
    sources.refuse(error.what());
  }
}

program_source program_from(const entry& launch, const entry& root,
                            const std::vector<std::string>& tuned, source_finder& finder,
                            description& read) {
  const auto holder_of = [&](const char* key) {
    return launch.find(key) != nullptr ? &launch : &root;
  };
  const entry& sources = holder_of("source")->at("source");
  program_source program{{}, holder_of("link_options")->text_or("link_options", "")};
  read_unit(sources, holder_of("options")->text_or("options", ""), tuned, finder, program, read);
  program.file_name = sources.as_list().back().text;
  for (const entry& unit : holder_of("link")->list_at("link")) {
    unit.expect_keys({"source", "options"});
    read_unit(unit.at("source"), unit.text_or("options", ""), tuned, finder, program, read);
  }
  return program;
}

define define_from(const entry& definition, const scope& names) {
  expect_identifier(definition);
  if (definition.what == entry::kind::table) {
    definition.expect_keys({"text"});
    return {definition.key, definition.at("text").as_text()};
  }
  const bool is_word =
      definition.what == entry::kind::text &&
      (definition.text.empty() || (is_identifier(definition.text) && !names.has(definition.text)));
  if (is_word) return {definition.key, definition.text};
  return {definition.key, names.formula_of(definition)};
}

/// The identifiers of the program and of its macros, with a space before and after each.
std::string words_of(const launch_description& launch) {
  std::string text = " ";
  for (const program_source::unit& unit : launch.program.units)
    text += all_text_of(unit) + unit.options + " ";
  for (const define& each : launch.defines) {
    if (const auto* value = std::get_if<std::string>(&each.value)) text += *value + " ";
  }
  const auto separates_words = [](unsigned char each) {
    return each < 128 && std::isalnum(each) == 0 && each != '_';
  };
  std::ranges::replace_if(text, separates_words, ' ');
  return text;
}

/// Finds a misspelt name without a compiler.
void expect_kernel_in_source(const entry& name, const launch_description& launch) {
  if (may_mention(launch, name.text)) return;
  std::vector<std::string> words = split(words_of(launch), ' ');
  std::erase(words, "");
  std::set<std::string> functions;
  for (std::size_t at = 1; at < words.size(); ++at) {
    if (words[at - 1] == "void") functions.insert(words[at]);
  }
  name.refuse(fmt::format("{} has no kernel named {}{}", launch.program.file_name, name.text,
                          suggestion(name.text, {functions.begin(), functions.end()})));
}

std::vector<formula> per_dimension(const entry& launch, const char* key, const scope& names,
                                   std::size_t dimensions) {
  const std::span<const entry> sizes = launch.list_at(key);
  if (!sizes.empty() && sizes.size() != dimensions) {
    launch.at(key).refuse(
        fmt::format("`{}` has {} dimensions, and `global` has {}", key, sizes.size(), dimensions));
  }
  return names.formulas_of(sizes);
}

}  // namespace

bool may_mention(const launch_description& launch, const std::string& word) {
  const auto pastes_words = [](const program_source::unit& unit) {
    return all_text_of(unit).find("##") != std::string::npos;
  };
  return launch.program.has_open_includes ||
         std::ranges::any_of(launch.program.units, pastes_words) ||
         words_of(launch).find(" " + word + " ") != std::string::npos;
}

std::vector<launch_description> read_launches(const entry& launches, const entry& root,
                                              const scope& names, source_finder& sources,
                                              bool is_tuned, description& read) {
  std::vector<launch_description> all;
  std::vector<std::string> tuned;
  if (is_tuned) tuned.assign_range(read.tune | std::views::transform(&axis_definition::name));
  if (launches.as_list().empty()) launches.refuse(launches.key + " has no launch");
  for (const entry& written : launches.as_list()) {
    written.expect_keys({"kernel", "args", "global", "local", "offset", "source", "options",
                         "defines", "link", "link_options", "tune", "where", "round_up"});
    sources.look_for_kernel(written.at("kernel").as_text());
    launch_description& launch = all.emplace_back(
        launch_description{written.origin, program_from(written, root, tuned, sources, read)});
    for (const entry* holder : {&root, &written}) {
      for (const entry& definition : holder->table_at("defines")) {
        std::erase_if(launch.defines,
                      [&](const define& each) { return each.name == definition.key; });
        launch.defines.push_back(define_from(definition, names));
      }
    }
    launch.kernel = written.at("kernel").as_text();
    expect_kernel_in_source(written.at("kernel"), launch);
    for (const entry& argument : written.at("args").as_list()) {
      launch.arguments.push_back(read_argument(argument, names, read));
    }
    launch.global = names.formulas_of(written.at("global").as_list());
    if (launch.global.empty() || launch.global.size() > 3)
      written.at("global").refuse("`global` takes 1 to 3 sizes");
    launch.local = per_dimension(written, "local", names, launch.global.size());
    launch.rounds_up = written.truth_or("round_up", true);
    const bool has_new_standard = std::ranges::any_of(
        std::array{"-cl-std=CL2", "-cl-std=CL3", "-cl-std=CLC++"},
        [&](const char* option) { return launch.program.units[0].options.contains(option); });
    if (!launch.rounds_up && !has_new_standard)
      written.at("round_up").refuse("round_up = false needs -cl-std=CL2.0 or later in `options`");
    launch.offset = per_dimension(written, "offset", names, launch.global.size());
  }
  return all;
}

}  // namespace clgauge::cases

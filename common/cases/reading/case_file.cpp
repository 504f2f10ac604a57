#include <fmt/format.h>

#include <algorithm>

#include "cases/reading/parts.hpp"
#include "engine/kernels/source_units.hpp"
#include "engine/rows/suite_options.hpp"
#include "model/json.hpp"
#include "support/quantities.hpp"
#include "support/text.hpp"

namespace clgauge::cases {
namespace {

constexpr std::int64_t case_format = 1;

bool is_utf8(const std::string& text) { return json::parse(json_text(text)) == text; }

/// Digits, `_.-` and the letters of any script stay. The rest has a meaning in a row's name or in a
/// pattern for it.
std::string as_row_name(std::string text) {
  const auto is_unfit = [keeps_other_scripts = is_utf8(text)](unsigned char each) {
    return each > 127 ? !keeps_other_scripts
                      : std::isalnum(each) == 0 && each != '.' && each != '-';
  };
  std::ranges::replace_if(text, is_unfit, '_');
  return text;
}

std::string checked_name(const entry& place, const std::string& name) {
  if (!name.empty() && as_row_name(name) == name) return name;
  place.refuse(
      fmt::format("'{}' cannot be part of a row's name; use letters, digits and _.-", name));
}

const std::vector<std::string> top_level_keys{
    "format",       "name",          "description", "source",    "options",     "defines", "link",
    "link_options", "where",         "flops",       "bytes",     "local_bytes", "shape",   "tune",
    "struct",       "packed_struct", "data",        "reference", "run",         "allow"};

/// The numbers of text as a flag takes it, such as "64K" or "2^10..2^20"; none for any other value.
std::vector<std::int64_t> numbers_as_in_a_flag(const entry& value) try {
  return parse_integers("", value.text);
} catch (const usage_error&) {
  return {};
}

bool is_constant(const entry& value) try {
  return value.what != entry::kind::text || !numbers_as_in_a_flag(value).empty() ||
         expression(value.text).names().empty();
} catch (const expression_error&) {
  return false;
}

/// TOML gives every key to the table above it, where a setting of the case would pass for a name.
void expect_no_misplaced_key(const entry& declaration) {
  const bool may_be_a_number = (declaration.key.ends_with("bytes") || declaration.key == "allow") &&
                               is_constant(declaration);
  if (may_be_a_number || std::ranges::count(top_level_keys, declaration.key) == 0) return;
  declaration.refuse(fmt::format(
      "`{}` is a key of the case itself, and belongs above the first [table]", declaration.key));
}

axis_definition axis_from(const entry& declaration, bool may_be_text) {
  expect_identifier(declaration);
  if (is_suite_flag(declaration.key)) {
    declaration.refuse(fmt::format(
        "--{0} is one of the suites' own flags, so {0} needs another name", declaration.key));
  }
  const std::span<const entry> written = declaration.as_list();
  if (written.empty()) declaration.refuse(declaration.key + " has no values");
  if (written.size() > max_list_length)
    declaration.refuse(fmt::format("a list may have {} values", max_list_length));
  const bool is_text = may_be_text && !std::ranges::all_of(written, is_constant);
  const std::string help = fmt::format("Of [{}]", may_be_text ? "tune" : "shape");
  axis_definition axis = is_text
                             ? text_axis(declaration.key, {}, help)
                             : integer_axis(declaration.key, {}, help, INT64_MIN + 1, INT64_MAX);
  if (is_text) {
    // It becomes a word of the build options.
    axis.refusal = [](const std::string& text) {
      return as_row_name(text) == text ? "" : "expected letters, digits and _.-";
    };
  }
  const auto add = [&](const std::string& text) {
    if (std::ranges::count(axis.values, text) == 0) axis.values.push_back(text);
  };
  for (const entry& value : written) {
    const std::vector<std::int64_t> numbers = numbers_as_in_a_flag(value);
    for (const std::int64_t each : numbers) add(std::to_string(each));
    if (!numbers.empty()) continue;
    add(is_text && value.what == entry::kind::text
            ? checked_name(value, value.text)
            : std::to_string(scope().formula_of(value).whole({})));
  }
  return axis;
}

/// A real number, or an expression over other names, is a name for that and no axis.
bool is_derived(const entry& declaration) {
  const double real = as_real(declaration.value);
  return !is_constant(declaration) || real != std::trunc(real);
}

void read_parameters(const entry& root, scope& names, description& read) {
  for (const entry& declaration : root.table_at("shape")) {
    if (is_derived(declaration)) {
      expect_identifier(declaration);
      names.add_definition(declaration.key, {declaration});
    } else {
      read.shape.push_back(axis_from(declaration, false));
      names.add_axis(declaration, true);
    }
  }
  for (const entry& declaration : root.table_at("tune")) {
    axis_definition& axis = read.tune.emplace_back(axis_from(declaration, true));
    axis.runs_first_allowed = true;
    names.add_axis(declaration, axis.is_integer);
  }
}

void read_structs(const entry& root, scope& names) {
  // In the order of the file, since one may have another as a field.
  std::vector<std::pair<const entry*, bool>> structs;
  for (const entry& fields : root.table_at("struct")) structs.emplace_back(&fields, false);
  for (const entry& fields : root.table_at("packed_struct")) structs.emplace_back(&fields, true);
  std::ranges::stable_sort(structs, {}, [](const auto& each) { return each.first->line; });
  for (const auto& [fields, is_packed] : structs) names.add_struct(*fields, is_packed);
}

/// A reference that is no kernel. Returns false for any other.
bool read_command_or_recording(const entry& reference, description& read) {
  if (reference.what != entry::kind::table) return false;
  if (const entry* command = reference.find("command")) {
    reference.expect_keys({"command"});
    if (command->what != entry::kind::list || command->items.empty()) {
      command->refuse(R"(`command` is a list of words, such as ["python3", "reference.py"])");
    }
    for (const entry& word : command->items) {
      read.reference_command.push_back(word.as_text());
      read.files.push_back(read.path.parent_path() / word.text);
    }
  } else if (const entry* recording = reference.find("recording")) {
    reference.expect_keys({"recording", "fault", "share"});
    if (const entry* fault = reference.find("fault")) {
      read.fault = fmt::format("{}: {}", fault->origin, fault->as_text());
    }
    recording->expect_keys({"device", "driver", "source_hash"});
    read.recording = {recording->at("device").as_text(), recording->at("driver").as_text(),
                      recording->text_or("source_hash", "")};
    if (const entry* share = reference.find("share")) {
      read.recording->share = as_real(share->value);
      if (share->what != entry::kind::number ||
          !(read.recording->share >= 0 && read.recording->share <= 1)) {
        share->refuse("`share` is a number from 0 to 1");
      }
    }
  } else if (reference.find("kernel") == nullptr) {
    reference.expect_keys(
        {"kernel", "command", "recording", "args", "global", "local", "source", "options"});
  }
  return !read.reference_command.empty() || read.recording;
}

void expect_one_reference(const description& read) {
  const bool is_computed = read.computes_reference();
  for (const data_description& data : read.data) {
    if (!data.is_checked() || data.expected.has_value() != is_computed) continue;
    throw usage_error(fmt::format(
        "{}: {} {}", data.origin, data.name,
        is_computed ? "has an `expected` file, and [reference] computes it too; keep one of them"
                    : "has nothing to be checked against; give it an `expected` file, or add a "
                      "[reference] with a `kernel` or a `command`"));
  }
}

allowance allowance_from(const entry& written) {
  written.expect_keys({"finding", "array", "reason"});
  const std::vector<std::string> kinds(std::from_range, model::finding_kinds);
  const entry& reason = written.at("reason");
  if (trim(reason.as_text()).empty()) reason.refuse("say why the finding is no fault");
  return {kinds[written.at("finding").as_choice(kinds)], written.text_or("array", ""), reason.text};
}

/// A misspelt macro would be swept, and each row would time the same kernel.
void expect_use_of(const entry& tuned, const scope& names, const description& read) {
  if (names.is_used(tuned.key)) return;
  for (const run_description& run : read.runs) {
    for (const launch_description& launch : run.launches) {
      if (may_mention(launch, tuned.key)) return;
    }
  }
  tuned.refuse(
      fmt::format("no source and no expression uses {}, so tuning it changes nothing", tuned.key));
}

/// Points `sources` at what `kernel_dir` has for a recorded case, and returns a newer
/// recording's case, if it is that which names the program.
std::optional<entry> find_recorded_program(const entry& root,
                                           const std::filesystem::path& kernel_dir,
                                           source_finder& sources, description& read) {
  const std::filesystem::path& path = read.path;
  std::error_code ignored;
  if (!std::filesystem::is_directory(kernel_dir, ignored))
    throw bad_value("--kernel_dir", kernel_dir, "there is no such folder");
  // Another recording need not have kept the same further launches of a kernel.
  std::filesystem::path name = path.stem();
  if (name.extension().string().starts_with(further_launch_infix)) name = name.stem();
  name += path.extension();
  if (std::filesystem::is_regular_file(kernel_dir / name, ignored)) {
    entry newer = read_toml(kernel_dir / name);
    const entry* reference = newer.find("reference");
    if (reference != nullptr && reference->find("recording") != nullptr) return newer;
  }
  if (is_recording(kernel_dir)) {
    read.why_left_out =
        fmt::format("the recording {} has no such case", shell_quote(kernel_dir.string()));
    sources = source_finder(path.parent_path());
    return std::nullopt;
  }
  const auto is_there = [&](const entry& source) {
    return std::filesystem::exists(kernel_dir / source.as_text(), ignored);
  };
  if (std::ranges::none_of(root.list_at("source"), is_there)) {
    sources = source_finder(path.parent_path(), kernel_dir);
  }
  return std::nullopt;
}

bool is_edited(const description& recorded) {
  const std::string& hash = recorded.recording->source_hash;
  const auto differs = [&](const launch_description& launch) {
    return !launch.defines.empty() || hash_of_contents(launch.program) != hash;
  };
  return !hash.empty() && (!recorded.tune.empty() ||
                           std::ranges::any_of(recorded.runs, [&](const run_description& run) {
                             return std::ranges::any_of(run.launches, differs);
                           }));
}

}  // namespace

bool description::depends_on_tuning(const formula& value) const {
  return std::ranges::any_of(value.names(), [&](const std::string& used) {
    return std::ranges::count(tune, used, &axis_definition::name) > 0;
  });
}

description read_case(const std::filesystem::path& path, const std::filesystem::path& kernel_dir) {
  const entry root = read_toml(path);
  if (const entry* format = root.find("format");
      format != nullptr && format->value != number(case_format)) {
    format->refuse(fmt::format("this release reads only cases with format = {}", case_format));
  }
  root.expect_keys(top_level_keys);
  for (const char* table : {"shape", "tune"})
    std::ranges::for_each(root.table_at(table), expect_no_misplaced_key);
  if (root.find("format") == nullptr)
    root.refuse(fmt::format("a case starts with format = {}", case_format));
  description read;
  read.path = read.files.emplace_back(path);
  const entry* name = root.find("name");
  read.name = name != nullptr ? checked_name(*name, name->as_text()) : as_row_name(path.stem());
  read.summary = root.text_or("description", "");

  scope names;
  read_structs(root, names);
  read_parameters(root, names, read);
  read_data(root.at("data"), names, read);
  for (const entry& declaration : root.table_at("shape")) {
    if (is_derived(declaration))
      read.derived.emplace(declaration.key, names.formula_of(declaration));
  }
  read.where = names.formulas_of(root.list_at("where"));
  if (const entry* flops = root.find("flops")) read.flops = names.formula_of(*flops);
  if (const entry* bytes = root.find("bytes")) read.bytes = names.formula_of(*bytes);
  if (const entry* bytes = root.find("local_bytes")) {
    if (read.bytes) bytes->refuse("a case has `bytes` or `local_bytes`, not both");
    read.bytes = names.formula_of(*bytes);
    read.counts_local_bytes = true;
  }

  source_finder sources(kernel_dir.empty() ? path.parent_path() : kernel_dir);
  if (const entry* reference = root.find("reference")) {
    read.reference_origin = reference->origin;
    if (!read_command_or_recording(*reference, read)) {
      read.reference_launches =
          read_launches(*reference, root, names, sources, /*is_tuned=*/false, read);
    }
  }
  expect_one_reference(read);
  const bool has_other_sources = read.recording && !kernel_dir.empty();
  const std::optional<entry> newer =
      has_other_sources ? find_recorded_program(root, kernel_dir, sources, read) : std::nullopt;
  const entry& program = newer ? *newer : root;
  const entry& runs = root.at("run");
  if (runs.what != entry::kind::table || runs.items.empty() ||
      runs.items[0].what == entry::kind::text) {
    runs.refuse("a run needs a name, as in [run.tiled]");
  }
  for (const entry& run : runs.items) {
    const bool is_tuned = std::ranges::all_of(
        run.as_list(), [](const entry& launch) { return launch.truth_or("tune", true); });
    run_description& added = read.runs.emplace_back(run_description{
        checked_name(run, run.key), read_launches(run, program, names, sources, is_tuned, read),
        is_tuned, read.where});
    for (const entry& launch : run.as_list()) {
      std::ranges::copy(names.formulas_of(launch.list_at("where")),
                        std::back_inserter(added.where));
    }
  }
  for (const entry& each : root.list_at("allow")) read.allowances.push_back(allowance_from(each));
  for (const entry& declaration : root.table_at("tune")) expect_use_of(declaration, names, read);
  if (sources.has_missed_checkout()) {
    read.why_left_out =
        fmt::format("no file in {} is like its source", shell_quote(kernel_dir.string()));
  }
  if (has_other_sources && read.recording->source_hash.empty()) {
    read.recording->source_hash = hash_of_contents(read_case(path, {}).runs[0].launches[0].program);
  }
  if (read.recording) read.recording->is_edited = is_edited(read);
  return read;
}

}  // namespace clgauge::cases

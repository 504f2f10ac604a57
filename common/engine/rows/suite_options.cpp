#include "engine/rows/suite_options.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <set>

#include "clgauge/detail/registry.hpp"
#include "engine/kernels/embedded_kernels.hpp"
#include "engine/rows/tuning_file.hpp"
#include "engine/timing/stopwatch.hpp"
#include "support/files.hpp"
#include "support/quantities.hpp"
#include "support/text.hpp"

namespace clgauge {
namespace {

using text = const std::string&;

template <class Range, class Name>
std::string list_of(const Range& things, Name name_of) {
  std::vector<std::string> names(std::size(things));
  std::ranges::transform(things, names.begin(), name_of);
  return fmt::format("{}", fmt::join(names, ", "));
}

std::vector<std::size_t> parse_sizes(text list) {
  std::vector<std::size_t> sizes;
  for (const std::int64_t size : parse_integers("--sizes", list)) {
    if (size < 0) throw bad_value("--sizes", list, "a size cannot be negative");
    sizes.push_back(static_cast<std::size_t>(size));
  }
  return sizes;
}

std::vector<const element_type*> parse_types(text list) {
  const std::vector<std::string> names = parse_list("--types", lower_case(list));
  std::vector<const element_type*> known;
  for (const element_type& type : element_types()) known.push_back(&type);
  for (const operation_entry* operation : operations()) {
    std::ranges::copy_if(
        operation->types, std::back_inserter(known),
        [&](const element_type* type) { return std::ranges::count(known, type) == 0; });
  }
  const auto name_of = [](const element_type* type) { return lower_case(type->name); };
  for (text name : names) {
    if (name != "all" && std::ranges::count(known, name, name_of) == 0) {
      throw bad_value("--types", name,
                      "expected all, or some of " + list_of(known, &element_type::name));
    }
  }
  std::erase_if(known, [&](const element_type* type) {
    return std::ranges::count(names, name_of(type)) + std::ranges::count(names, "all") == 0;
  });
  return known;
}

/// `flag` gives an n or a type, which cases lack.
void refuse_for_cases(const char* flag, text value) {
  if (!operations().front()->is_case()) return;
  throw bad_value(flag, value,
                  "a case has the types of its [data], and a flag for each name in its [shape]");
}

std::vector<std::string> parse_patterns(text list) {
  std::set<std::string> known;
  for (const operation_entry* operation : operations()) {
    known.insert(operation->patterns.begin(), operation->patterns.end());
  }
  std::vector<std::string> patterns;
  for (text typed : parse_list("--input", list)) {
    auto found = known.find(typed);
    if (found == known.end()) found = std::ranges::find(known, lower_case(typed), lower_case);
    if (found == known.end()) {
      throw bad_value("--input", typed, "expected one of " + list_of(known, std::identity()));
    }
    if (std::ranges::count(patterns, *found) == 0) patterns.push_back(*found);
  }
  return patterns;
}

std::uint64_t parse_seed(text value) {
  const std::string_view digits = trim(value);
  std::uint64_t seed = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), seed);
  if (error != std::errc() || end != digits.end()) {
    throw bad_value("--seed", value, "expected a whole number from 0 to 2^64-1");
  }
  return seed;
}

std::filesystem::path existing_folder(text path) {
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored)) return path;
  throw bad_value("--kernel_dir", path, "there is no such folder");
}

/// The folder itself is made only when a row fails.
std::filesystem::path writable_folder(text path) {
  std::filesystem::path existing = std::filesystem::absolute(path);
  std::error_code ignored;
  while (!std::filesystem::exists(existing, ignored)) existing = existing.parent_path();
  if (std::filesystem::is_directory(existing, ignored) && access(existing.c_str(), W_OK) == 0) {
    return path;
  }
  throw bad_value("--dump", path, shell_quote(existing.string()) + " is not a writable folder");
}

/// For --help. A tuning axis may have thousands.
std::string some_of(const std::vector<std::string>& values) {
  const std::size_t shown = std::min<std::size_t>(values.size(), 16);
  return fmt::format("{}{}", fmt::join(std::span(values).first(shown), ","),
                     shown < values.size() ? ",..." : "");
}

/// The declarations of one axis name, and what has them.
struct shared_axis {
  std::vector<const axis_definition*> definitions;
  std::set<std::string> owners;
};

std::map<std::string, shared_axis> axes_by_name() {
  std::map<std::string, shared_axis> all;
  const auto add = [&](const std::vector<axis_definition>& axes, text owner) {
    for (const axis_definition& axis : axes) {
      all[axis.name].definitions.push_back(&axis);
      all[axis.name].owners.insert(owner);
    }
  };
  for (const operation_entry* operation : operations()) {
    add(operation->axes, operation->name);
    for (const implementation_entry* implementation : operation->implementations) {
      // These are too many to list by operation.
      const bool is_featured = implementation->options.role == role::featured;
      add(implementation->options.axes,
          (is_featured ? "*" : operation->name) + "/" + implementation->name);
    }
  }
  return all;
}

flag choice_flag(const std::string& name, const std::vector<std::string>& choices, std::string help,
                 const std::function<void(const std::string&)>& apply) {
  return {name, fmt::format("{}", fmt::join(choices, "|")), std::move(help),
          [=](const std::string& text) { apply(parse_choice("--" + name, text, choices)); }};
}

std::vector<flag> common_flags(suite_options& chosen) {
  return {
      switch_flag("list_devices", "List the OpenCL devices", chosen.lists_devices),
      switch_flag("list_operations", "List the operations, with implementations and types",
                  chosen.lists_operations),
      text_flag("device", "CHOICE", "An index, cpu, gpu or part of a name; also CLGAUGE_DEVICE",
                chosen.device_choice),
      {"sizes", "LIST", "Element counts: 4096,1000003  64K,16M  1e6  2^24+1  2^10..2^28",
       [&](text value) {
         refuse_for_cases("--sizes", value);
         chosen.sizes = parse_sizes(value);
       }},
      {"types", "LIST", "Element types, such as int32,float64, or all",
       [&](text value) {
         refuse_for_cases("--types", value);
         chosen.types = parse_types(value);
       }},
      {"input", "LIST", "random, equal, ascending, descending, negative, or an operation's own",
       [&](text value) { chosen.patterns = parse_patterns(value); }},
      {"seed", "NUMBER", "The seed of all data (1)",
       [&](text value) { chosen.seed = parse_seed(value); }},
      text_flag("known_failures", "FILE", "Row patterns, with reasons, whose failure is excused",
                chosen.known_failures_file),
      {"dump", "FOLDER", "Save a failing row's input, output and expected data there",
       [&](text value) { chosen.dump_folder = writable_folder(value); }},
      {"kernel_dir", "FOLDER",
       "Read .cl files from there, instead of the embedded or recorded copies",
       [&](text value) { chosen.kernel_dir = existing_folder(value); }},
      {"tuning_file", "FILE", "Defaults for tuned rows, which perf_tune --fit has saved",
       [](text value) { tuning_file::current() = tuning_file::read(value); }},
      {"sanitize", "", "Look for stray accesses and races in every kernel, built-in ones too",
       [&](text) { chosen.sanitized = sanitizer::scope::all_kernels; }},
      {"no_sanitize", "", "Look for them in none, not even in cases",
       [&](text) { chosen.sanitized = sanitizer::scope::none; }},
      timeout_flag("Fail a row that makes no progress for this long", chosen.timeout_seconds),
      // cases::load has acted on this one already, since cases add flags of their own.
      {"case", "PATH",
       "Run this case file, or all in this folder, and no other operation; may repeat",
       [](text) {}},
      {"reference_device", "CHOICE", "Where the cases' reference kernels run, if not on --device",
       [&](text value) {
         if (chosen.case_files.empty()) throw usage_error("--reference_device needs --case");
         chosen.reference_device = value;
         chosen.case_flags += " --reference_device=" + shell_quote(value);
       }}};
}

std::vector<flag> perf_flags(suite_options& chosen) {
  return {
      text_flag("export_case", "FOLDER",
                "Save one row of a case there as a C program, for a bug report",
                chosen.export_folder),
      text_flag("new_case", "FILE.cl",
                "Print a case file to start from, for the kernels in that file",
                chosen.new_case_source),
      text_flag("new_case_options", "OPTIONS",
                "The compiler's options for --new_case, such as -DKERNEL=3",
                chosen.new_case_options),
      choice_flag("timer", timer_names,
                  "What a caller waits (default), the device's timestamps, or queued calls",
                  [&](text value) { chosen.timer = value; }),
      choice_flag("cache", {"warm", "cold"}, "cold evicts the caches before each call",
                  [&](text value) { chosen.cache = value; }),
      choice_flag("summary", {"largest", "all"}, "The sizes that the closing summary covers",
                  [&](text value) { chosen.summarizes_all_sizes = value == "all"; }),
      switch_flag("once", "One checked call a row, in this process: for debuggers and profilers",
                  chosen.runs_once)};
}

std::vector<flag> verify_flags(suite_options& chosen) {
  return {switch_flag("strict",
                      "Fail on known defects, cases that lack memory, and kernels not sanitized",
                      chosen.is_strict),
          {"calls", "COUNT", "Checked calls in each case (3)",
           [&](text value) {
             chosen.calls = static_cast<int>(parse_positive("--calls", value, 1 << 30));
           }},
          {"max_size", "COUNT", "Leave out the built-in sizes above this, for slow devices",
           [&](text value) {
             chosen.max_size =
                 static_cast<std::size_t>(parse_positive("--max_size", value, max_count));
           }}};
}

}  // namespace

std::string list_operations() {
  std::string table;
  for (const operation_entry* operation : operations()) {
    table += fmt::format(
        "{:<26}{}\n{:<26}{}{}\n", operation->name, operation->description, "",
        list_of(operation->implementations, &implementation_entry::name),
        operation->is_case() ? "" : "; " + list_of(operation->types, &element_type::name));
  }
  return table;
}

row example_row() {
  const auto rivals = [](const operation_entry* each) { return each->implementations.size(); };
  const operation_entry* operation = std::ranges::max(operations(), {}, rivals);
  return {operation, operation->implementations.front(), operation->types.front()};
}

bool is_suite_flag(const std::string& name) {
  static const std::set<std::string> names = [] {
    // The parser, Google Benchmark and the supervisor have these.
    std::set<std::string> all{"help", "version", "v", "worker", "tuning_worker", "source_reader"};
    suite_options unused;
    for (const auto list : {common_flags, perf_flags, verify_flags}) {
      for (const flag& each : list(unused)) all.insert(each.name);
    }
    return all;
  }();
  return names.contains(name);
}

std::vector<flag> suite_options::flags(suite_kind kind) {
  if (const char* choice = std::getenv("CLGAUGE_DEVICE")) device_choice = choice;
  std::vector<flag> all = common_flags(*this);
  all.append_range(kind == suite_kind::perf ? perf_flags(*this) : verify_flags(*this));
  for (const auto& [name, shared] : axes_by_name()) {
    const axis_definition& first = *shared.definitions.front();
    all.push_back({first.flag_name(), "LIST",
                   fmt::format("{} ({})", first.help, some_of(first.values)),
                   // Operations may each declare the axis, with limits of their own.
                   [this, definitions = shared.definitions](text value) {
                     for (const auto* axis : definitions) axes[axis->name] = axis->parse(value);
                   },
                   flag::takes::last, "Axes of " + list_of(shared.owners, std::identity())});
  }
  return all;
}

void suite_options::expect_not_an_input(const std::filesystem::path& output) const {
  const bool is_kernel = !kernel_dir.empty() && output.extension() == ".cl" &&
                         is_same_file(output, kernel_dir / output.filename());
  const bool is_of_a_case =
      std::ranges::any_of(case_files, [&](const auto& file) { return is_same_file(output, file); });
  const std::filesystem::path& fitted = tuning_file::current().path;
  if (is_kernel || is_of_a_case || (!fitted.empty() && is_same_file(output, fitted)) ||
      (!known_failures_file.empty() && is_same_file(output, known_failures_file))) {
    throw usage_error(
        fmt::format("cannot write {}: this command reads it", shell_quote(output.string())));
  }
}

bool suite_options::may_sanitize() const {
  return sanitized == sanitizer::scope::all_kernels ||
         (sanitized == sanitizer::scope::users_kernels &&
          (!case_files.empty() || has_own_kernels()));
}

known_failures suite_options::read_known_failures() const {
  return known_failures_file.empty() ? known_failures() : known_failures(known_failures_file);
}

std::string suite_options::flags_to_reproduce() const {
  const std::string fitted = tuning_file::current().path;
  const char* checks = sanitized == sanitizer::scope::all_kernels ? " --sanitize"
                       : sanitized == sanitizer::scope::none      ? " --no_sanitize"
                                                                  : "";
  return case_flags + checks + (fitted.empty() ? "" : " --tuning_file=" + shell_quote(fitted)) +
         (device_choice.empty() ? "" : " --device=" + shell_quote(device_choice)) +
         (kernel_dir.empty() ? "" : " --kernel_dir=" + shell_quote(kernel_dir.string()));
}

}  // namespace clgauge

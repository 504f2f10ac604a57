#include "record/options.hpp"

#include <algorithm>

#include "record/recording_folder.hpp"
#include "support/flags.hpp"
#include "support/quantities.hpp"

namespace clgauge::record {
namespace {

constexpr const char* usage_examples = R"(Usage: perf_record [OPTIONS] -- PROGRAM [ARGUMENT...]
       perf_record [OPTIONS]

Examples:
  perf_record -o cases -- python3 filter.py photo.png    # then: perf_suite --case=cases
  perf_record --sanitize -- ./simulation --steps=10
  perf_record --reference_device=cpu -- ./simulation     # which kernel is wrong on the GPU?
  perf_record --profile_only -- ./simulation --steps=1000
  perf_record -o cases                                   # finishes it, after Ctrl-C or kill -9

Exit status: the program's. If that is 0: 1 if --sanitize finds a fault, or a kernel differs on
--reference_device; 2 if nothing could be recorded, sanitized or compared, or after an error.)";

}  // namespace

std::optional<options> parse_options(std::vector<std::string> words) {
  using text = const std::string&;
  options chosen;
  const auto separator = std::ranges::find(words, "--");
  const bool has_separator = separator != words.end();
  if (has_separator) chosen.command.assign(separator + 1, words.end());
  words.erase(separator, words.end());
  chosen.flags = words;
  std::ranges::replace(words, std::string("-o"), "--output");

  const command_line line{
      "perf_record",
      "Runs an OpenCL program, ranks its kernels, and saves them as cases for perf_suite.",
      usage_examples,
      /*passed_prefix=*/"--benchmark_",
      {text_flag("output", "FOLDER", "Also -o. A new or empty folder for the results (recording)",
                 chosen.folder),
       switch_flag("profile_only", "Write the profile and the trace, and capture no data",
                   chosen.is_profile_only),
       switch_flag("sanitize", "Look for stray accesses and races in a launch of each kernel",
                   chosen.sanitizes),
       text_flag("reference_device", "CHOICE",
                 "List the kernels whose results differ on this device, which you trust",
                 chosen.reference_device),
       {"max_bytes", "SIZE", "The most data and sources to save, such as 200M (1G)",
        [&](text value) { chosen.max_bytes = parse_bytes("--max_bytes", value); }},
       {"coverage", "PERCENT", "Keep cases only until they cover this share of the kernel time",
        [&](text value) { chosen.coverage = parse_percent("--coverage", value); }},
       {"kernels", "LIST", "Capture only the functions of these names",
        [&](text value) { chosen.kernels = parse_list("--kernels", value); }},
       timeout_flag("Give up a replay that makes no progress for this long",
                    chosen.timeout_seconds)}};
  const usage_error no_program("name the program after --, as in: perf_record -o cases -- ./app");
  std::optional<std::vector<std::string>> others;
  try {
    others = line.parse(words);
  } catch (const usage_error&) {
    if (has_separator || recording_folder::is_unfinished(chosen.folder)) throw;
    throw usage_error(no_program);
  }
  if (!others) return std::nullopt;
  if (!others->empty()) throw usage_error(others->front() + " is a flag of perf_suite");
  if (chosen.command.empty() && !recording_folder::is_unfinished(chosen.folder)) {
    throw usage_error(no_program);
  }
  // The table calls the same function of a second program "name.2".
  for (std::string& name : chosen.kernels) name = name.substr(0, name.find('.'));
  if (chosen.is_profile_only && (chosen.sanitizes || !chosen.reference_device.empty())) {
    throw usage_error(std::string(chosen.sanitizes ? "--sanitize" : "--reference_device") +
                      " replays the cases, which --profile_only leaves out");
  }
  if (chosen.folder.empty()) throw usage_error("-o needs the name of a folder");
  if (chosen.coverage <= 0 || chosen.coverage > 1) {
    throw usage_error("--coverage must be above 0% and at most 100%");
  }
  return chosen;
}

}  // namespace clgauge::record

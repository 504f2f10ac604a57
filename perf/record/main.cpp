#include <fmt/format.h>
#include <fmt/ranges.h>

#include "record/capture/capture.hpp"
#include "record/capture/replay.hpp"
#include "record/options.hpp"
#include "record/profile/journal_reader.hpp"
#include "record/profile/reports.hpp"
#include "record/program/environment.hpp"
#include "record/program/recorded_program.hpp"
#include "record/recording_folder.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "worker/interrupt.hpp"

namespace clgauge::record {
namespace {

constexpr const char* program_name = "perf_record";

void say(const std::string& text) { std::fputs(text.c_str(), stderr); }

/// Runs the program, and leaves its trace among the unfinished work.
profile run_program(const options& chosen, const recording_folder& folder) {
  profile result{.command = chosen.command, .has_cases = !chosen.is_profile_only};
  const recording_environment environment(
      {folder.journals(), folder.store(), result.has_cases, chosen.max_bytes, chosen.kernels});
  const std::int64_t start = host_nanoseconds();
  recorded_program program(chosen.command, environment.variables());
  worker::catch_interrupts();  // Only now, or the program would inherit what this changes.
  trace timeline(folder.unfinished() / "trace.json", start);
  journal_reader reader(folder.journals(), result, timeline);
  result.exit_status = program.wait([&] { reader.read_backlog(); });
  result.wall_seconds = static_cast<double>(host_nanoseconds() - start) * 1e-9;
  reader.read_all();
  if (timeline.is_full()) {
    result.add_note(
        fmt::format("trace.json holds only the first {} commands.", trace::most_slices));
  }
  if (!timeline.finish()) result.add_note("trace.json could not be written in full.");
  result.rank_kernels();
  if (!result.kernels.empty() &&
      result.kernels.front().launches.median_seconds() <= longest_placeholder_seconds) {
    result.add_note("This driver's timestamps are placeholders, so the device times mean nothing.");
  }
  return result;
}

std::string why_empty(const profile& result) {
  if (!result.notes.empty()) return fmt::format("{}", fmt::join(result.notes, " "));
  if (result.processes > 0) return "the program loaded OpenCL, but completed no command";
  return fmt::format(
      "the program did not use OpenCL, cleared its environment, or brought a loader that ignores "
      "layers. For the last, try: perf_record -- env LD_PRELOAD={} PROGRAM",
      shell_quote(loader_with_layers().string()));
}

/// Throws if it has nothing to show.
void report(profile& result, const options& chosen, const recording_folder& folder) {
  if (result.kernels.empty() && result.transfers.empty()) {
    throw usage_error("nothing was recorded: " + why_empty(result));
  }
  say("\n" + profile_table(result) + "\n");
  std::filesystem::rename(folder.unfinished() / "trace.json", folder.path() / "trace.json");
  const output_file document(folder.path() / "profile.json");
  document.write(profile_document(result));
  const std::string name = shell_quote(chosen.folder);
  if (!result.has_cases) return say(fmt::format("profile.json and trace.json are in {}.\n", name));

  make_cases(result, chosen, folder);
  document.write(profile_document(result));
  say(cases_table(result));
  if (worker::interrupt_signal() != 0) throw worker::interrupted();
  if (std::ranges::none_of(result.kernels, [](auto& kernel) { return kernel.saved.has_value(); })) {
    throw usage_error(
        fmt::format("no case was saved; profile.json and trace.json are in {}", name));
  }
  say(fmt::format(
      "They are in {0}, with profile.json and trace.json. To time them:\n  perf_suite {1}\n", name,
      shell_quote("--case=" + chosen.folder)));
}

int record(const options& chosen) {
  if (!chosen.is_profile_only) replaying_suite();  // So that no run is wasted.
  const recording_folder folder(chosen.folder);
  profile result = run_program(chosen, folder);
  try {
    report(result, chosen, folder);
  } catch (const std::exception& error) {
    print_error(program_name, error.what());
    if (worker::interrupt_signal() != 0) return 128 + worker::interrupt_signal();
    if (result.exit_status == exit_passed) return exit_could_not_run;
  }
  return result.exit_status;
}

}  // namespace
}  // namespace clgauge::record

int main(int argc, char** argv) {
  using namespace clgauge;
  try {
    if (argc == 3 && argv[2] == std::string(worker::worker_flag)) {
      return record::serve_signatures(argv[1]);
    }
    const auto chosen = record::parse_options({argv + 1, argv + argc});
    return chosen ? record::record(*chosen) : exit_passed;
  } catch (const record::start_error& error) {
    print_error(record::program_name, error.what());
    return error.exit_status;
  } catch (const std::exception& error) {
    print_error(record::program_name, error.what());
    return exit_could_not_run;
  }
}

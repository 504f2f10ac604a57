#include <fmt/format.h>
#include <fmt/ranges.h>

#include "record/capture/capture.hpp"
#include "record/capture/replay_service.hpp"
#include "record/capture/second_opinion.hpp"
#include "record/capture/suite.hpp"
#include "record/options.hpp"
#include "record/profile/journal_reader.hpp"
#include "record/profile/reports.hpp"
#include "record/program/environment.hpp"
#include "record/program/recorded_program.hpp"
#include "record/progress.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "worker/interrupt.hpp"

namespace clgauge::record {
namespace {

constexpr const char* program_name = "perf_record";

void say(const std::string& text) { std::fputs(text.c_str(), stderr); }

std::string why_empty(const profile& result) {
  if (!result.notes.empty()) return fmt::format("{}", fmt::join(result.notes, " "));
  if (result.processes > 0) return "the program loaded OpenCL, but completed no command";
  return fmt::format(
      "the program did not use OpenCL, cleared its environment, or brought a loader that ignores "
      "layers. For the last, try: perf_record -- env LD_PRELOAD={} PROGRAM",
      shell_quote(loader_with_layers().string()));
}

/// Takes a folder from the start of the program, or from wherever an earlier perf_record has left
/// it, to its results.
class recording {
 public:
  recording(const options& chosen, recording_folder& folder, progress so_far)
      : chosen_(chosen), folder_(folder), progress_(std::move(so_far)) {
    // Both now, so that no run is wasted.
    if (chosen.sanitizes) suite_program();
    if (chosen.reference_device.empty()) return;
    profile_.reference_device = describe_device(chosen.reference_device, chosen.timeout_seconds);
  }

  /// Returns the program's exit status.
  int run_program() {
    const recording_environment environment({folder_.journals(), folder_.store(),
                                             profile_.has_cases, chosen_.max_bytes,
                                             chosen_.kernels});
    progress_.save(folder_);
    recorded_program program(chosen_.command, environment.variables());
    folder_.keep_unfinished_work(true);
    worker::catch_interrupts();  // Only now, or the program would inherit what this changes.
    progress_.exit_status = program.wait([&] { reader_.read_backlog(); });
    progress_.wall_seconds = seconds_between(progress_.start, host_nanoseconds());
    progress_.has_program_ended = true;
    return progress_.exit_status;
  }

  /// Writes the results, and returns `status` unless that would hide a failure.
  int finish(int status) try {
    read_journals();
    write_results();
    if (status == exit_passed && !chosen_.reference_device.empty()) status = comparisons_status();
    return status == exit_passed && chosen_.sanitizes ? sanitizers_status() : status;
  } catch (const std::exception& error) {
    print_error(program_name, error.what());
    if (folder_.keeps_unfinished_work()) {
      say(fmt::format("What was saved is kept. To finish the folder:\n  {}\n",
                      folder_.finishing_command()));
    }
    if (worker::interrupt_signal() != 0) return 128 + worker::interrupt_signal();
    return status == exit_passed ? exit_could_not_run : status;
  }

 private:
  std::filesystem::path trace_draft() const { return folder_.unfinished() / "trace.json"; }

  int comparisons_status() const {
    const auto has_verdict = [&](second_opinion::verdict wanted) {
      return std::ranges::any_of(profile_.kernels, [&](const kernel_profile& kernel) {
        return kernel.on_reference_device && kernel.on_reference_device->is == wanted;
      });
    };
    if (has_verdict(second_opinion::verdict::differs)) return exit_failed;
    if (has_verdict(second_opinion::verdict::agrees)) return exit_passed;
    throw usage_error("no kernel could be compared on --reference_device");
  }

  int sanitizers_status() const {
    model::sanitizer_report all;
    for (const kernel_profile& kernel : profile_.kernels) all.add(kernel.sanitizer);
    if (all.launches == 0) throw usage_error("no kernel could be sanitized");
    return all.has_fault() ? exit_failed : exit_passed;
  }

  /// Throws if they hold nothing to show.
  void read_journals() {
    reader_.read_all();
    profile_.rank_kernels();
    if (profile_.kernels.empty() && profile_.transfers.empty()) {
      folder_.keep_unfinished_work(false);
      throw usage_error("nothing was recorded: " + why_empty(profile_));
    }
    if (progress_.has_program_ended) {
      profile_.exit_status = progress_.exit_status;
      profile_.wall_seconds = progress_.wall_seconds;
    } else {
      profile_.wall_seconds = std::max(0.0, seconds_between(progress_.start, reader_.last_time()));
      profile_.add_note("perf_record was killed while the program ran, so its end is unknown.");
    }
    if (trace_.is_full()) {
      profile_.add_note(
          fmt::format("trace.json holds only the first {} commands.", trace::most_slices));
    }
    if (!trace_.finish()) profile_.add_note("trace.json could not be written in full.");
    if (!profile_.kernels.empty() &&
        profile_.kernels.front().launches.median_seconds() <= longest_placeholder_seconds) {
      profile_.add_note(
          "This driver's timestamps are placeholders, so the device times mean nothing.");
    }
  }

  void write_results() {
    say("\n" + profile_table(profile_) + "\n");
    result_names& names = progress_.names;
    if (names.profile.empty()) {
      names = {folder_.free_name("profile", ".json"), folder_.free_name("trace", ".json"),
               folder_.free_name("data"), folder_.free_name("sources")};
    }
    progress_.save(folder_);
    if (!std::filesystem::exists(folder_.path() / names.trace)) {
      std::filesystem::rename(trace_draft(), folder_.path() / names.trace);
    }
    const output_file document(folder_.path() / names.profile);
    document.write(profile_document(profile_));
    if (profile_.has_cases) {
      const bool are_all_written = make_cases(profile_, chosen_, folder_, progress_);
      document.write(profile_document(profile_));
      say(cases_table(profile_));
      if (chosen_.sanitizes) say(sanitizer_findings(profile_));
      if (!chosen_.reference_device.empty()) say(differing_kernels(profile_));
      if (worker::interrupt_signal() != 0) throw worker::interrupted();
      if (!are_all_written) throw usage_error("not every case could be written");
    }
    folder_.keep_unfinished_work(false);
    say_where_results_are();
  }

  /// Throws if cases were asked for, and there is none.
  void say_where_results_are() const {
    const std::string files = progress_.names.profile + " and " + progress_.names.trace;
    const std::string place = shell_quote(chosen_.folder);
    if (!profile_.has_cases) return say(fmt::format("{} are in {}.\n", files, place));
    if (std::ranges::none_of(profile_.kernels, [](auto& each) { return each.saved.has_value(); })) {
      throw usage_error(fmt::format("no case was saved; {} are in {}", files, place));
    }
    say(fmt::format("They are in {}, with {}. To time them:\n  perf_suite {}\n", place, files,
                    shell_quote("--case=" + chosen_.folder)));
  }

  const options& chosen_;
  recording_folder& folder_;
  progress progress_;
  profile profile_{.command = chosen_.command, .has_cases = !chosen_.is_profile_only};
  trace trace_{trace_draft(), progress_.start};
  journal_reader reader_{folder_.journals(), profile_, trace_};
};

int record(const options& chosen) {
  recording_folder folder(chosen.folder, recording_folder::purpose::record);
  recording run(chosen, folder, {chosen.flags, chosen.command, host_nanoseconds()});
  return run.finish(run.run_program());
}

/// The recording's own flags still hold, unless `given` has others.
int finish_folder(const options& given) {
  recording_folder folder(given.folder, recording_folder::purpose::finish);
  progress so_far = progress::saved_in(folder);
  so_far.flags.append_range(given.flags);
  std::vector<std::string> words = so_far.flags;
  words.insert(words.end(), {"--output=" + given.folder, "--"});
  words.append_range(so_far.command);
  const options chosen = parse_options(words).value_or(given);
  worker::catch_interrupts();
  return recording(chosen, folder, std::move(so_far)).finish(exit_passed);
}

}  // namespace
}  // namespace clgauge::record

int main(int argc, char** argv) {
  using namespace clgauge;
  try {
    if (argc == 3 && argv[2] == std::string(worker::worker_flag)) {
      return record::serve_replays(json::parse(argv[1]));
    }
    if (argc == 3 && argv[1] == std::string(source::reader_flag))
      return source::serve_reading(argv[2]);
    const auto chosen = record::parse_options({argv + 1, argv + argc});
    if (!chosen) return exit_passed;
    return chosen->command.empty() ? record::finish_folder(*chosen) : record::record(*chosen);
  } catch (const record::start_error& error) {
    print_error(record::program_name, error.what());
    return error.exit_status;
  } catch (const std::exception& error) {
    print_error(record::program_name, error.what());
    return exit_could_not_run;
  }
}

#include "record/capture/capture.hpp"

#include <fmt/format.h>

#include "cases/description.hpp"
#include "comparison/blame.hpp"
#include "engine/kernels/source_units.hpp"
#include "record/capture/checks.hpp"
#include "record/capture/launch_choice.hpp"
#include "record/capture/no_case.hpp"
#include "record/capture/poison.hpp"
#include "record/capture/second_opinion.hpp"
#include "record/capture/undefined_use.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"
#include "worker/interrupt.hpp"
#include "worker/progress_line.hpp"

namespace clgauge::record {
namespace {

/// After a failure that may be chance, the case may still pass elsewhere, or with more time.
void mark_after(const model::row_error& error, case_draft& draft) {
  const std::string message = one_line(error.what());
  if (error.status != model::status::left_out && !comparison::may_be_chance(error)) {
    draft.fault = (is_mismatch(error) ? "not reproducible: " : "its replay failed: ") + message;
  } else {
    draft.unconfirmed = "its replay failed: " + message;
  }
}

class case_maker {
 public:
  case_maker(const recording_folder& folder, progress& so_far, double timeout_seconds)
      : folder_(folder), progress_(so_far), timeout_seconds_(timeout_seconds) {}

  /// Whether an earlier perf_record has made the kernel's case, which the kernel then gets.
  bool adopt_earlier_case(kernel_profile& kernel) const {
    const auto made = progress_.cases.find(kernel.identity);
    if (made == progress_.cases.end()) return false;
    if (std::filesystem::exists(folder_.path() / made->second.file)) kernel.saved = made->second;
    return kernel.saved.has_value();
  }

  void make(kernel_profile& kernel) try {
    const snapshot_entry& snapshot = launch_for_case(kernel);
    case_draft draft(folder_, progress_.names, kernel, snapshot);
    for (const std::size_t index : idle_outputs(kernel, snapshot)) {
      draft.arrays.at(snapshot.arguments[index].memory).is_idle_output = true;
    }
    const std::optional<std::string> device_choice = declare(draft);
    const double seconds = device_choice ? replay(draft, *device_choice) : 0;
    if (const std::string use = undefined_use_in(draft); !use.empty()) draft.fault = use;
    const kept_case made{draft.file_name(),
                         describe_checks(draft),
                         launches_like(kernel, snapshot).median_seconds(),
                         seconds,
                         draft.fault,
                         draft.unconfirmed,
                         draft.loose_math()};
    if (!draft.has_output()) throw no_case(nothing_changed);
    const std::string sources = draft.choose_source_folder(progress_.source_folders);
    // In this order, a process that is killed in between leaves no case that nothing knows of.
    progress_.cases[kernel.identity] = made;
    progress_.save(folder_);
    draft.keep(sources);
    kernel.saved = made;
  } catch (const worker::interrupted&) {
    kernel.why_no_case = "its replay was interrupted";
  } catch (const no_case& reason) {
    kernel.why_no_case = reason.what();
  } catch (const std::exception& error) {
    kernel.why_no_case = one_line(error.what());
    has_failed = true;
  }

  /// Replays the kernel's case once more, instrumented.
  model::sanitizer_report sanitize(const kernel_profile& kernel) try {
    if (!kernel.saved) return {.not_sanitized = {"it has no case: " + kernel.why_no_case}};
    const std::string device = device_choice_of(signature_worker(launch_for_case(kernel).target));
    worker::supervisor suite =
        suite_for(folder_.path() / kernel.saved->file, device, timeout_seconds_);
    return suite.sanitize({{"description", suite.hello().rows.front()}});
  } catch (const std::runtime_error& error) {
    return {.not_sanitized = {one_line(error.what())}};
  }

  /// Whether an error, such as a full disk, has kept some case from being written.
  bool has_failed = false;

 private:
  /// Returns the value of --device for its replays, or nothing if the draft had to be marked.
  std::optional<std::string> declare(case_draft& draft) {
    kernel_signature signature{std::vector<declared_parameter>(draft.snapshot().arguments.size())};
    std::optional<std::string> device_choice;
    const std::filesystem::path file = draft.write();
    try {
      draft.source_hash =
          hash_of_contents(cases::read_case(file, {}).runs.at(0).launches.at(0).program);
      worker::supervisor& worker = signature_worker(draft.snapshot().target);
      signature = signature_of(worker, file);
      device_choice = device_choice_of(worker);
    } catch (const std::runtime_error& error) {
      draft.unconfirmed = "it was not replayed: " + one_line(error.what());
    }
    draft.declare(std::move(signature));
    return device_choice;
  }

  /// Returns the time of a call, or 0 if the draft had to be marked.
  double replay(case_draft& draft, const std::string& device_choice) const {
    replayer suite(draft.snapshot(), device_choice, timeout_seconds_);
    // Only poison shows what such a launch writes.
    const bool is_idle = !draft.has_output();
    if (is_idle) poison_what_is_only_written(draft, suite);
    if (!draft.has_output()) return 0;
    try {
      settle_checks(draft, suite);
    } catch (const model::row_error& error) {
      mark_after(error, draft);
      return 0;
    }
    if (!is_idle) poison_what_is_only_written(draft, suite);
    pair_outputs(draft, suite);
    return suite.seconds_per_call();
  }

  worker::supervisor& signature_worker(const device_identity& device) {
    const auto command = silenced(worker::this_program_with({json_text(device)}));
    return signature_workers_.try_emplace(device, command, timeout_seconds_).first->second;
  }

  const recording_folder& folder_;
  progress& progress_;
  double timeout_seconds_;
  std::map<device_identity, worker::supervisor> signature_workers_;
};

}  // namespace

bool make_cases(profile& profile, const options& chosen, const recording_folder& folder,
                progress& so_far) {
  for (const std::string& name : chosen.kernels) {
    if (std::ranges::contains(profile.kernels, name, &kernel_profile::function)) continue;
    print_error("perf_record", fmt::format("--kernels names {}, which the program did not launch",
                                           shell_quote(name)));
  }
  case_maker maker(folder, so_far, chosen.timeout_seconds);
  double coverage = 0;
  for (kernel_profile& kernel : profile.kernels) {
    const bool is_needed = chosen.sanitizes || !chosen.reference_device.empty() ||
                           chosen.coverage >= 1 || coverage < chosen.coverage ||
                           std::ranges::any_of(kernel.snapshots, may_make_undefined_use);
    if (maker.adopt_earlier_case(kernel)) {
      kernel.why_no_case.clear();
    } else if (!chosen.kernels.empty() && !std::ranges::contains(chosen.kernels, kernel.function)) {
      kernel.why_no_case = "not among --kernels";
      kernel.is_wanted = false;
    } else if (!is_needed) {
      kernel.why_no_case = fmt::format("not needed for --coverage={:g}%", 100 * chosen.coverage);
      kernel.is_wanted = false;
    } else if (worker::interrupt_signal() != 0) {
      kernel.why_no_case = "interrupted before its replay";
    } else if (!kernel.snapshots.empty()) {
      worker::show_progress("Replaying " + kernel.name);
      maker.make(kernel);
    } else if (kernel.why_no_case.empty()) {
      kernel.why_no_case = "the program ended while a launch was being saved";
    }
    if (chosen.sanitizes && kernel.is_wanted && worker::interrupt_signal() == 0) {
      worker::show_progress("Sanitizing " + kernel.name);
      kernel.sanitizer = maker.sanitize(kernel);
    }
    if (!chosen.reference_device.empty() && kernel.is_wanted && worker::interrupt_signal() == 0) {
      worker::show_progress("Comparing " + kernel.name);
      kernel.on_reference_device =
          ask_other_device(kernel, folder.path(), chosen.reference_device, chosen.timeout_seconds);
    }
    if (kernel.is_covered()) coverage += profile.share_of(kernel);
  }
  worker::show_progress("");
  return !maker.has_failed;
}

}  // namespace clgauge::record

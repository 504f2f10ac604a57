#include "record/capture/case_maker.hpp"

#include <fmt/format.h>

#include <ranges>

#include "comparison/blame.hpp"
#include "engine/kernels/source_units.hpp"
#include "record/capture/checks.hpp"
#include "record/capture/launch_choice.hpp"
#include "record/capture/no_case.hpp"
#include "record/capture/paths_taken.hpp"
#include "record/capture/poison.hpp"
#include "record/capture/suite.hpp"
#include "record/capture/undefined_use.hpp"
#include "worker/interrupt.hpp"

namespace clgauge::record {
namespace {

constexpr std::size_t most_further_cases = 4;
constexpr const char* results_vary = "not reproducible: ";

/// After a failure that may be chance, the case may still pass elsewhere, or with more time.
void mark_after(const model::row_error& error, case_draft& draft) {
  const std::string message = one_line(error.what());
  if (error.status != model::status::left_out && !comparison::may_be_chance(error)) {
    draft.fault = (is_mismatch(error) ? results_vary : "its replay failed: ") + message;
  } else {
    draft.unconfirmed = "its replay failed: " + message;
  }
}

/// Settles the draft's checks and its poison. Returns the time of a call, or 0 if it had to be
/// marked.
double replay_until_settled(case_draft& draft, replayer& replays) {
  // Only poison shows what such a launch writes.
  const bool is_idle = !draft.has_output();
  if (is_idle) poison_what_is_only_written(draft, replays);
  if (!draft.has_output()) return 0;
  try {
    settle_checks(draft, replays);
  } catch (const model::row_error& error) {
    mark_after(error, draft);
    return 0;
  }
  if (!is_idle) poison_what_is_only_written(draft, replays);
  return replays.seconds_per_call();
}

/// Of a further launch. With atomics, a result may rightly depend on the order of the work-items in
/// ways that no check allows for, as when a list overflows.
bool is_worth_keeping(const case_draft& draft) {
  return draft.unconfirmed.empty() &&
         !(draft.fault.starts_with(results_vary) && draft.uses_atomics());
}

std::string source_hash_of(const std::filesystem::path& case_file) {
  static std::mutex mutex;  // Reading a case adds its structs to the process's one list of types.
  const std::scoped_lock lock(mutex);
  return hash_of_contents(cases::read_case(case_file, {}).runs.at(0).launches.at(0).program);
}

void note_idle_outputs(case_draft& draft, const kernel_profile& kernel) {
  for (const std::size_t index : idle_outputs(kernel, draft.snapshot())) {
    draft.arrays.at(draft.snapshot().arguments[index].memory).is_idle_output = true;
  }
}

}  // namespace

replayer& case_maker::replayer_on(const device_identity& device) {
  return replayers_.try_emplace(device, device, timeout_seconds_).first->second;
}

void case_maker::make(kernel_job& job) try {
  kernel_profile& kernel = job.kernel;
  case_draft& draft = job.drafts.emplace_back(shelf_, job.name, kernel, launch_for_case(kernel));
  draft.share = job.share;
  note_idle_outputs(draft, kernel);
  const kernel_signature signature = signature_of(draft);
  draft.declare(signature);
  kept_case made = confirm(draft, kernel);
  if (!draft.has_output()) throw no_case(nothing_changed);
  made.why_lines_are_unknown =
      made.is_marked() ? "its case is marked" : one_line(signature.why_unread);
  if (!made.is_marked() && signature.has_branches) add_further_cases(job, signature, made);
  keep(job, made);
} catch (const worker::interrupted&) {
  job.kernel.why_no_case = "its replay was interrupted";
} catch (const no_case& reason) {
  job.kernel.why_no_case = reason.what();
} catch (const std::exception& error) {
  job.kernel.why_no_case = one_line(error.what());
  job.has_failed = true;
}

void case_maker::keep(kernel_job& job, const kept_case& made) {
  shelf_.note(job.kernel, made);
  for (const case_draft& draft : job.drafts) draft.keep();
  job.kernel.saved = made;
}

/// If that fails, the draft is marked, and the parameters are of an unknown kind.
kernel_signature case_maker::signature_of(case_draft& draft) {
  const std::filesystem::path file = draft.write();
  try {
    draft.source_hash = source_hash_of(file);
    replayer& replays = replayer_on(draft.snapshot().target);
    replays.turn_to_next_launch();
    return replays.signature_of(draft);
  } catch (const std::runtime_error& error) {
    draft.unconfirmed = "it was not replayed: " + one_line(error.what());
    return {std::vector<declared_parameter>(draft.snapshot().arguments.size())};
  }
}

kept_case case_maker::confirm(case_draft& draft, const kernel_profile& kernel) {
  const snapshot_entry& snapshot = draft.snapshot();
  const double seconds =
      draft.unconfirmed.empty() ? replay_until_settled(draft, replayer_on(snapshot.target)) : 0;
  if (const std::string use = undefined_use_in(draft); !use.empty()) draft.fault = use;
  return {draft.file_name(),
          describe_checks(draft),
          launches_like(kernel, snapshot).median_seconds(),
          seconds,
          draft.fault,
          draft.unconfirmed,
          draft.loose_math(),
          draft.depends_on_drivers_work_groups()};
}

/// Keeps each other saved launch that takes a way which those before it do not. The kernel's share
/// is split among its cases by the time of the saved launches that are most like each.
void case_maker::add_further_cases(kernel_job& job, const kernel_signature& signature,
                                   kept_case& main) {
  const case_draft& first = job.drafts.front();
  replayer& replays = replayer_on(first.snapshot().target);
  std::optional<paths_taken> taken;
  try {
    taken.emplace(replays.path_of(first));
  } catch (const model::row_error& error) {
    main.why_lines_are_unknown = one_line(error.what());
    return;
  }
  std::array<double, most_further_cases + 1> seconds{first.snapshot().seconds};
  for (const snapshot_entry& other : job.kernel.snapshots) {
    if (&other == &first.snapshot() || other.target != first.snapshot().target ||
        !other.changes_data())
      continue;
    try {
      case_draft draft(shelf_,
                       shelf_.reserve_name(fmt::format("{}{}{}", job.name,
                                                       cases::further_launch_infix, other.launch)),
                       job.kernel, other);
      draft.source_hash = first.source_hash;
      note_idle_outputs(draft, job.kernel);
      draft.declare(signature);
      const launch_path path = replays.path_of(draft);
      if (taken->would_gain_from(path) && main.further.size() < most_further_cases) {
        kept_case made = confirm(draft, job.kernel);
        if (!is_worth_keeping(draft)) continue;
        taken->add_case(path);
        main.further.push_back(std::move(made));
        job.drafts.push_back(std::move(draft));
      }
      seconds.at(taken->closest_case(path)) += other.seconds;
    } catch (const std::runtime_error&) {  // NOLINT(bugprone-empty-catch)
      // The lines that only this launch reaches then count as unreached.
    }
  }
  main.unreached_lines = taken->unreached_lines();
  const double all_seconds = std::ranges::fold_left(seconds, 0.0, std::plus());
  for (const auto& [draft, own] : std::views::zip(job.drafts, seconds)) {
    if (all_seconds > 0) draft.share = job.share * own / all_seconds;
  }
}

void case_maker::time_alone(kernel_job& job) try {
  if (!job.kernel.saved || job.drafts.empty()) return;
  kept_case made = *job.kernel.saved;
  for (const auto& [index, draft] : std::views::enumerate(job.drafts)) {
    kept_case& own = index == 0 ? made : made.further.at(index - 1);
    if (own.is_marked()) continue;
    replayer& replays = replayer_on(draft.snapshot().target);
    replays.turn_to_next_launch();
    try {
      replays.replay(draft, replayer::only_timing);
      own.replayed_seconds = replays.seconds_per_call();
    } catch (const model::row_error& error) {
      mark_after(error, draft);
      own.fault = draft.fault;
      own.unconfirmed = draft.unconfirmed;
      own.replayed_seconds = 0;
    }
  }
  job.kernel.saved = made;
  if (std::ranges::any_of(made.all(), &kept_case::is_marked)) keep(job, made);
} catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
  // After an interrupt or a full disk, the cases stay as they are, with rougher times.
}

model::sanitizer_report case_maker::sanitize(const kernel_profile& kernel) {
  if (!kernel.saved) return {.not_sanitized = {"it has no case: " + kernel.why_no_case}};
  model::sanitizer_report report;
  for (const kept_case* saved : kernel.saved->all()) {
    try {
      worker::supervisor suite =
          suite_for(shelf_.folder().path() / saved->file,
                    replayer_on(launch_for_case(kernel).target).device_choice(), timeout_seconds_);
      report.add(suite.sanitize({{"description", suite.hello().rows.front()}}));
    } catch (const std::runtime_error& error) {
      report.add({.not_sanitized = {one_line(error.what())}});
    }
  }
  return report;
}

}  // namespace clgauge::record

#include "record/capture/capture.hpp"

#include <fmt/format.h>

#include <atomic>
#include <future>
#include <ranges>

#include "clgauge/parallel.hpp"
#include "record/capture/case_maker.hpp"
#include "record/capture/second_opinion.hpp"
#include "record/capture/undefined_use.hpp"
#include "support/errors.hpp"
#include "support/host_memory.hpp"
#include "support/text.hpp"
#include "worker/interrupt.hpp"
#include "worker/progress_line.hpp"

namespace clgauge::record {
namespace {

bool needs_cases(const kernel_job& job) {
  return !job.kernel.saved && !job.kernel.snapshots.empty();
}

/// What a worker may need at most, on the host and on the device.
double bytes_for_worker(const kernel_job& job) {
  constexpr double for_context_and_compiler = 600e6;
  constexpr double copies_of_data = 8;
  double largest = 0;
  for (const snapshot_entry& snapshot : job.kernel.snapshots) {
    double bytes = 0;
    for (const saved_memory& memory : snapshot.memories) bytes += static_cast<double>(memory.bytes);
    largest = std::max(largest, bytes);
  }
  return for_context_and_compiler + copies_of_data * largest;
}

double longest_launch_seconds(const kernel_job& job) {
  double longest = 1e-3;
  for (const snapshot_entry& snapshot : job.kernel.snapshots)
    longest = std::max(longest, snapshot.seconds);
  return longest;
}

/// Most of the work is compiling, so several threads each take one kernel after another.
class capture {
 public:
  capture(profile& profile, const options& chosen, const recording_folder& folder, progress& so_far)
      : profile_(profile), chosen_(chosen), shelf_(folder, so_far) {}

  bool run() {
    // A kernel that gets no case leaves a gap in --coverage, which the next round fills.
    while (add_jobs()) do_open_jobs();
    for (kernel_job& job : jobs_) {
      if (!has_shared_device_ || worker::interrupt_signal() != 0) break;
      worker::show_progress("Timing " + job.kernel.name);
      own_maker_.time_alone(job);
    }
    worker::show_progress("");
    return std::ranges::none_of(jobs_, &kernel_job::has_failed);
  }

 private:
  /// For the kernels that the flags want, supposing that all these get their cases. Returns whether
  /// there are any. Once there are none, each other kernel gets its reason.
  bool add_jobs() {
    next_job_ = jobs_.size();
    std::vector<std::pair<kernel_profile*, std::string>> unwanted;
    double coverage = 0;
    for (kernel_profile& kernel : profile_.kernels) {
      const double share = profile_.share_of(kernel);
      if (!kernels_with_jobs_.contains(&kernel)) {
        kernel.saved = shelf_.earlier_case(kernel);
        if (std::string why = why_unwanted(kernel, coverage); !why.empty()) {
          unwanted.emplace_back(&kernel, std::move(why));
          continue;
        }
        kernels_with_jobs_.insert(&kernel);
        kernel_job& job = jobs_.emplace_back(kernel, share);
        // Here, so that no name depends on which thread comes first.
        if (needs_cases(job)) {
          job.name = shelf_.reserve_name(kernel.name);
          shelf_.name_sources(kernel.snapshots.front(), job.name);
          coverage += share;
        }
      }
      if (kernel.is_covered()) coverage += share;
    }
    if (next_job_ < jobs_.size()) return true;
    for (const auto& [kernel, why] : unwanted) {
      kernel->why_no_case = why;
      kernel->is_wanted = false;
    }
    return false;
  }

  std::string why_unwanted(const kernel_profile& kernel, double coverage) const {
    if (kernel.saved) return "";
    if (!chosen_.kernels.empty() && !std::ranges::contains(chosen_.kernels, kernel.function)) {
      return "not among --kernels";
    }
    const bool is_needed = chosen_.sanitizes || !chosen_.reference_device.empty() ||
                           chosen_.coverage >= 1 || coverage < chosen_.coverage ||
                           std::ranges::any_of(kernel.snapshots, may_make_undefined_use);
    return is_needed ? "" : fmt::format("not needed for --coverage={:g}%", 100 * chosen_.coverage);
  }

  void do_open_jobs() {
    std::vector<std::future<void>> helpers;
    const auto open = std::views::drop(jobs_, static_cast<std::ptrdiff_t>(next_job_.load()));
    if (const auto first = std::ranges::find_if(open, needs_cases); first != open.end()) {
      const device_identity& device = first->kernel.snapshots.front().target;
      for (std::size_t count = threads_for(open, device); count > 1; --count) {
        helpers.push_back(std::async(std::launch::async, [this, &device] { help(device); }));
      }
    }
    take_jobs(own_maker_);
    for (std::future<void>& helper : helpers) helper.get();
  }

  std::size_t threads_for(const auto& open, const device_identity& device) try {
    const double memory =
        std::min(available_host_bytes(), own_maker_.replayer_on(device).device_memory_bytes());
    const double each = std::ranges::max(open | std::views::transform(bytes_for_worker));
    // A call takes up to so many times as long as there are threads, and must not pass for a hang.
    constexpr double most_seconds_for_call = 2;
    const double longest = std::ranges::max(open | std::views::transform(longest_launch_seconds));
    return std::min({host_threads(), static_cast<std::size_t>(most_seconds_for_call / longest),
                     static_cast<std::size_t>(memory / 2 / each),
                     static_cast<std::size_t>(std::ranges::count_if(open, needs_cases))});
  } catch (const std::exception&) {
    return 1;  // Each case will say why it has no worker.
  }

  void help(const device_identity& device) {
    case_maker maker(shelf_, chosen_.timeout_seconds);
    try {
      maker.replayer_on(device);
    } catch (const std::exception&) {
      return;  // The device may take no further process.
    }
    has_shared_device_ = true;
    take_jobs(maker);
  }

  void take_jobs(case_maker& maker) {
    for (std::size_t index = 0; (index = next_job_++) < jobs_.size();) do_job(jobs_[index], maker);
  }

  void do_job(kernel_job& job, case_maker& maker) {
    kernel_profile& kernel = job.kernel;
    if (kernel.saved) {
      kernel.why_no_case.clear();
    } else if (worker::interrupt_signal() != 0) {
      kernel.why_no_case = "interrupted before its replay";
    } else if (!kernel.snapshots.empty()) {
      worker::show_progress("Replaying " + kernel.name);
      maker.make(job);
    } else if (kernel.why_no_case.empty()) {
      kernel.why_no_case = "the program ended while a launch was being saved";
    }
    if (chosen_.sanitizes && worker::interrupt_signal() == 0) {
      worker::show_progress("Sanitizing " + kernel.name);
      kernel.sanitizer = maker.sanitize(kernel);
    }
    if (!chosen_.reference_device.empty() && worker::interrupt_signal() == 0) {
      worker::show_progress("Comparing " + kernel.name);
      kernel.on_reference_device = ask_other_device(
          kernel, shelf_.folder().path(), chosen_.reference_device, chosen_.timeout_seconds);
    }
  }

  profile& profile_;
  const options& chosen_;
  case_shelf shelf_;
  case_maker own_maker_{shelf_, chosen_.timeout_seconds};
  std::deque<kernel_job> jobs_;
  std::set<const kernel_profile*> kernels_with_jobs_;
  std::atomic<std::size_t> next_job_ = 0;
  std::atomic<bool> has_shared_device_ = false;  ///< The replays' times then mean little.
};

}  // namespace

bool make_cases(profile& profile, const options& chosen, const recording_folder& folder,
                progress& so_far) {
  for (const std::string& name : chosen.kernels) {
    if (std::ranges::contains(profile.kernels, name, &kernel_profile::function)) continue;
    print_error("perf_record", fmt::format("--kernels names {}, which the program did not launch",
                                           shell_quote(name)));
  }
  return capture(profile, chosen, folder, so_far).run();
}

}  // namespace clgauge::record

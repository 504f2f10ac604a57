#include "record/capture/capture.hpp"

#include <fmt/format.h>

#include <cmath>
#include <set>

#include "record/capture/replay.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"
#include "worker/interrupt.hpp"
#include "worker/progress_line.hpp"

namespace clgauge::record {
namespace {

namespace fs = std::filesystem;

const durations& launches_like(const kernel_profile& kernel, const snapshot_entry& snapshot) {
  const auto same_size = kernel.by_size.find(snapshot.size);
  return same_size == kernel.by_size.end() ? kernel.launches : same_size->second;
}

bool changes_argument(const snapshot_entry& snapshot, std::size_t index) {
  if (index >= snapshot.arguments.size() || snapshot.arguments[index].memory < 0) return false;
  const saved_memory& memory = snapshot.memories.at(snapshot.arguments[index].memory);
  return memory.before != memory.after;
}

/// The arguments that another launch has changed and this one has not. In a loop over the same
/// inputs, an output is right already, and a kernel that lost its store would pass.
std::vector<std::size_t> idle_outputs(const kernel_profile& kernel,
                                      const snapshot_entry& snapshot) {
  std::vector<std::size_t> idle;
  for (std::size_t index = 0; index < snapshot.arguments.size(); ++index) {
    const auto changes = [&](const snapshot_entry& launch) {
      return changes_argument(launch, index);
    };
    if (snapshot.arguments[index].memory >= 0 && !changes(snapshot) &&
        std::ranges::any_of(kernel.snapshots, changes))
      idle.push_back(index);
  }
  return idle;
}

/// Of the work size that took the most time, a launch that changes the most outputs, and of those
/// the one whose time is nearest to the median.
const snapshot_entry& most_typical(const kernel_profile& kernel) {
  return *std::ranges::min_element(kernel.snapshots, {}, [&](const snapshot_entry& snapshot) {
    const durations& times = launches_like(kernel, snapshot);
    const bool is_listed = &times != &kernel.launches;
    return std::tuple(
        is_listed ? -times.total_seconds() : 0, -static_cast<double>(snapshot.size.items()),
        idle_outputs(kernel, snapshot).size(), std::abs(snapshot.seconds - times.median_seconds()));
  });
}

/// A far smaller launch says nothing of the time that the kernel has taken.
void expect_representative(const kernel_profile& kernel, const snapshot_entry& snapshot) {
  constexpr std::uint64_t far = 16;
  const work_size usual = kernel.sizes_by_time().front();
  if (snapshot.size.items() >= usual.items() / far ||
      snapshot.seconds >= kernel.by_size.at(usual).median_seconds() / far) {
    return;
  }
  throw std::runtime_error(fmt::format("no launch near its usual size, {}, was saved: {}",
                                       describe(usual), kernel.why_no_case));
}

/// A compiler's log has many lines, of which the first error says most.
std::string one_line(const std::string& message) {
  const std::vector<std::string> lines = split(message, '\n');
  const auto error = std::ranges::find_if(lines.begin() + 1, lines.end(), [](const auto& line) {
    return line.find("error") != std::string::npos;
  });
  return error == lines.end() ? lines.front() : lines.front() + " " + *error;
}

class case_maker {
 public:
  case_maker(fs::path folder, double timeout_seconds)
      : folder_(std::move(folder)), timeout_seconds_(timeout_seconds) {}

  void make(kernel_profile& kernel) try {
    const snapshot_entry& snapshot = most_typical(kernel);
    expect_representative(kernel, snapshot);
    case_draft draft(folder_, kernel, snapshot);
    draft.declare(signature_of(signature_worker(snapshot.target.device), draft.write()));
    for (const std::size_t index : idle_outputs(kernel, snapshot)) {
      draft.arrays.at(snapshot.arguments[index].memory).is_idle_output = true;
    }
    const double seconds = replayer(snapshot, timeout_seconds_).settle_checks(draft);
    kernel.saved = {draft.keep(), describe_checks(draft),
                    launches_like(kernel, snapshot).median_seconds(), seconds};
    for (const saved_memory& memory : snapshot.memories)
      used_.insert({memory.before, memory.after});
  } catch (const worker::interrupted&) {
    kernel.why_no_case = "its replay was interrupted";
  } catch (const model::row_error& error) {
    const bool differs = error.status == model::status::wrong;
    kernel.why_no_case =
        (differs ? "not reproducible: " : "its replay failed: ") + one_line(error.what());
  } catch (const std::exception& error) {
    kernel.why_no_case = one_line(error.what());
  }

  void remove_unused_files() const {
    const fs::path data = folder_ / case_draft::data_folder;
    for (const fs::path& file : std::vector<fs::path>(fs::directory_iterator(data), {})) {
      if (!used_.contains(file.filename())) fs::remove(file);
    }
    std::error_code is_not_empty;
    fs::remove(data, is_not_empty);
    fs::remove(folder_ / case_draft::sources_folder, is_not_empty);
  }

 private:
  worker::supervisor& signature_worker(const std::string& device) {
    const std::vector<std::string> command = silenced(worker::this_program_with({device}));
    return signature_workers_.try_emplace(device, command, timeout_seconds_).first->second;
  }

  fs::path folder_;
  double timeout_seconds_;
  std::map<std::string, worker::supervisor> signature_workers_;  ///< By device.
  std::set<std::string> used_;
};

}  // namespace

void make_cases(profile& profile, const options& chosen, const recording_folder& folder) {
  fs::rename(folder.store(), folder.path() / case_draft::data_folder);
  for (const std::string& name : chosen.kernels) {
    if (std::ranges::count(profile.kernels, name, &kernel_profile::function) > 0) continue;
    print_error("perf_record", fmt::format("--kernels names {}, which the program did not launch",
                                           shell_quote(name)));
  }
  case_maker maker(folder.path(), chosen.timeout_seconds);
  for (kernel_profile& kernel : profile.kernels) {
    if (!chosen.kernels.empty() && std::ranges::count(chosen.kernels, kernel.function) == 0) {
      kernel.why_no_case = "not among --kernels";
    } else if (chosen.coverage < 1 && profile.coverage() >= chosen.coverage) {
      kernel.why_no_case = fmt::format("not needed for --coverage={:g}%", 100 * chosen.coverage);
    } else if (worker::interrupt_signal() != 0) {
      kernel.why_no_case = "interrupted before its replay";
    } else if (!kernel.snapshots.empty()) {
      worker::show_progress("Replaying " + kernel.name);
      maker.make(kernel);
    } else if (kernel.why_no_case.empty()) {
      kernel.why_no_case = "the program ended while a launch was being saved";
    }
  }
  worker::show_progress("");
  maker.remove_unused_files();
}

}  // namespace clgauge::record

#pragma once

#include <filesystem>
#include <map>
#include <set>

#include "record/profile/profile.hpp"
#include "record/profile/trace.hpp"

namespace clgauge::record {

/// Reads the journals of all processes into a profile and a trace. The journals stay, so that
/// another perf_record can read them if this one is killed.
class journal_reader {
 public:
  journal_reader(std::filesystem::path journals, profile& profile, trace& trace)
      : folder_(std::move(journals)), profile_(profile), trace_(trace) {}

  /// For use while the program runs. Reading takes a core from the program, so it is done only to
  /// keep a long journal from filling the disk: what has been read is replaced with its sums.
  void read_backlog() { read(/*spared_segments=*/64); }

  void read_all();

  /// The end of the last command or build that has been read.
  std::int64_t last_time() const { return last_time_; }

 private:
  struct queue {
    covered_time* busy;
    trace::track track;
  };
  struct kernel {
    kernel_entry entry;
    kernel_profile* profile = nullptr;  ///< Set at its first use, so that unused ones take no name.
    std::optional<work_size> last_size{};
    std::string last_label{};
  };
  struct process {
    unsigned next_segment = 0;
    trace::track host{0, "host"};
    std::set<covered_time*> devices{};
    std::vector<queue> queues{};
    std::vector<kernel> kernels{};
  };

  void read(unsigned spared_segments);
  void read_segment(process& from, std::string_view segment);
  void add_entry(process& from, entry_kind kind, const json& entry);
  void add_command(process& from, const command_entry& command, std::uint64_t count);
  void add_host_step(process& from, const host_step_entry& step);
  void add_failed_build(const std::string& failure);
  kernel_profile& profile_of(kernel& used);

  std::filesystem::path folder_;
  profile& profile_;
  trace& trace_;
  std::int64_t last_time_ = 0;
  std::map<std::filesystem::path, process> processes_;
  std::map<std::string, std::map<std::string, kernel_profile*>> by_function_and_program_;
};

}  // namespace clgauge::record

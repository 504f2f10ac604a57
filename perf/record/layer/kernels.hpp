#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <unordered_map>
#include <vector>

#include "record/layer/journal_writer.hpp"
#include "record/layer/programs.hpp"
#include "record/layer/snapshot_schedule.hpp"

namespace clgauge::record::layer {

/// What a cl_kernel holds.
struct kernel_state {
  std::uint64_t number = 0;  ///< In the journal. Equal for the same function of an equal program.
  std::string function{};
  std::shared_ptr<const program_recipe> recipe{};
  std::vector<saved_argument> arguments{};  ///< Only `bytes`, `value` and `is_svm` are set.

  /// Those settings of clSetKernelExecInfo that let it follow pointers in its data.
  std::set<cl_kernel_exec_info> svm_settings{};
};

/// The program's kernel objects. An entry stays until the driver uses the handle again.
class kernels {
 public:
  kernels(const layer_settings& settings, journal_writer& journal, programs& programs)
      : settings_(settings), journal_(journal), programs_(programs) {}

  void add(cl_kernel kernel);
  void add_clone(cl_kernel clone, cl_kernel original);
  void set_argument(cl_kernel kernel, cl_uint index, std::size_t bytes, const void* value);
  void set_svm_argument(cl_kernel kernel, cl_uint index, const void* pointer);
  void set_exec_info(cl_kernel kernel, cl_kernel_exec_info name, std::span<const std::byte> value);

  struct launch {
    std::uint64_t number;
    snapshot_need need;
  };
  launch on_launch(cl_kernel kernel, const work_size& size);

  /// Returns `use(schedule)`, under a lock. The kernel must be one that is captured.
  auto with_schedule(std::uint64_t number, auto use) {
    const std::scoped_lock lock(mutex_);
    // NOLINTNEXTLINE(bugprone-unchecked-optional-access): value() checks it.
    return use(schedules_[number].value());
  }

  kernel_state state_of(cl_kernel kernel);

 private:
  const layer_settings& settings_;
  journal_writer& journal_;
  programs& programs_;

  std::mutex mutex_;
  std::unordered_map<cl_kernel, kernel_state> states_;
  std::map<std::pair<std::string, std::string>, std::uint64_t> numbers_;
  std::vector<std::optional<snapshot_schedule>> schedules_;  ///< By number, for those to capture.
};

}  // namespace clgauge::record::layer

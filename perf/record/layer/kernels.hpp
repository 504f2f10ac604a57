#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <unordered_map>
#include <vector>

#include "record/layer/journal_writer.hpp"
#include "record/layer/programs.hpp"
#include "record/layer/snapshot_schedule.hpp"

namespace clgauge::record::layer {

/// What a cl_kernel holds.
struct kernel_state {
  std::uint64_t number = 0;  ///< In the journal. Equal for the same function of an equal program.
  std::shared_ptr<const program_recipe> recipe{};
  std::vector<saved_argument> arguments{};  ///< Only `bytes` and `value` are set.
  bool uses_svm = false;
};

/// The program's kernel objects. An entry stays until the driver uses the handle again.
class kernels {
 public:
  kernels(const layer_settings& settings, journal_writer& journal, programs& programs)
      : settings_(settings), journal_(journal), programs_(programs) {}

  void add(cl_kernel kernel);
  void add_clone(cl_kernel clone, cl_kernel original);
  void set_argument(cl_kernel kernel, cl_uint index, std::size_t bytes, const void* value);
  void note_svm(cl_kernel kernel);

  struct launch {
    std::uint64_t number;
    snapshot_need need;
  };
  launch on_launch(cl_kernel kernel, const work_size& size);
  void on_saved(std::uint64_t number);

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

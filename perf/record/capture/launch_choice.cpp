#include "record/capture/launch_choice.hpp"

#include <fmt/format.h>

#include <cmath>

#include "record/capture/no_case.hpp"
#include "record/capture/undefined_use.hpp"

namespace clgauge::record {
namespace {

bool changes_argument(const snapshot_entry& snapshot, std::size_t index) {
  if (index >= snapshot.arguments.size() || snapshot.arguments[index].memory < 0) return false;
  return snapshot.memories.at(snapshot.arguments[index].memory).is_changed();
}

const snapshot_entry& most_typical(const kernel_profile& kernel) {
  return *std::ranges::min_element(kernel.snapshots, {}, [&](const snapshot_entry& snapshot) {
    const work_sizes::scale* scale = kernel.sizes.scale_of(snapshot.size);
    const durations* same_size = kernel.sizes.times_of(snapshot.size);
    return std::tuple(
        !snapshot.changes_data(), scale == nullptr ? 0 : -scale->times.total_seconds(),
        same_size == nullptr ? 0 : -same_size->total_seconds(),
        -static_cast<double>(snapshot.size.items()), idle_outputs(kernel, snapshot).size(),
        snapshot.launch == 1,
        std::abs(snapshot.seconds - launches_like(kernel, snapshot).median_seconds()));
  });
}

/// A far smaller launch says nothing of the time that the kernel has taken.
void expect_representative(const kernel_profile& kernel, const snapshot_entry& snapshot) {
  constexpr std::uint64_t far = 16;
  const work_sizes::scale& usual = kernel.sizes.usual_scale();
  if (snapshot.size.items() >= usual.example.items() / far ||
      snapshot.seconds >= usual.times.median_seconds() / far) {
    return;
  }
  throw no_case(fmt::format("no launch near its usual size, {}, was saved: {}",
                            describe(usual.example), kernel.why_no_case));
}

}  // namespace

const snapshot_entry& launch_for_case(const kernel_profile& kernel) {
  const auto suspect = std::ranges::find_if(kernel.snapshots, may_make_undefined_use);
  if (suspect != kernel.snapshots.end()) return *suspect;
  const snapshot_entry& typical = most_typical(kernel);
  expect_representative(kernel, typical);
  return typical;
}

const durations& launches_like(const kernel_profile& kernel, const snapshot_entry& snapshot) {
  if (const durations* same_size = kernel.sizes.times_of(snapshot.size)) return *same_size;
  const work_sizes::scale* scale = kernel.sizes.scale_of(snapshot.size);
  return scale == nullptr ? kernel.launches : scale->times;
}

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

}  // namespace clgauge::record

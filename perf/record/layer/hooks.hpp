#pragma once

// Each of these puts some of the layer's functions into its table. Such a function returns what
// the driver has returned, and touches the program's arguments only as the driver would.

#include "record/layer/recorder.hpp"

namespace clgauge::record::layer {

/// Enqueues and waits.
void hook_commands(cl_icd_dispatch& table);

/// The making of queues, which all need timestamps, and the queries that would show that.
void hook_queues(cl_icd_dispatch& table);

/// The making of programs and kernels.
void hook_programs(cl_icd_dispatch& table);

/// Kernels' arguments, the objects that they name, and the events that make waiting unsafe.
void hook_for_snapshots(cl_icd_dispatch& table);

/// Gives `answer` as each of the clGet...Info functions does.
inline cl_int answer_query(std::span<const std::byte> answer, std::size_t room, void* value,
                           std::size_t* size) {
  if (value != nullptr && room < answer.size()) return CL_INVALID_VALUE;
  if (value != nullptr) std::ranges::copy(answer, static_cast<std::byte*>(value));
  if (size != nullptr) *size = answer.size();
  return CL_SUCCESS;
}

/// Makes the function `Entry` call the driver's, and then `Observer(recorder, result,
/// arguments...)` if that has succeeded.
template <auto Entry, class Observer>
void observe(cl_icd_dispatch& table, Observer /*observer*/) {
  table.*Entry = [](auto... arguments) {
    const auto result = (driver.*Entry)(arguments...);
    // A function returns either a status, which is zero on success, or the object that it has made.
    if (static_cast<bool>(result) == std::is_pointer_v<decltype(result)>) {
      guarded([&](recorder& process) { Observer()(process, result, arguments...); });
    }
    return result;
  };
}

}  // namespace clgauge::record::layer

#include "record/capture/undefined_use.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace clgauge::record {
namespace {

std::string undefined_use_of(const case_draft& draft, int memory) {
  const case_draft::array& data = draft.arrays.at(memory);
  if (!data.memory->is_changed()) return "";
  if (data.memory->is_read_only) {
    return fmt::format("changes {}, which was made with CL_MEM_READ_ONLY", data.name);
  }
  const declared_parameter* reader = nullptr;
  const declared_parameter* writer = nullptr;
  for (std::size_t index = 0; index < draft.parameters().size(); ++index) {
    const declared_parameter& declared = draft.parameters()[index];
    if (draft.snapshot().arguments[index].memory != memory) continue;
    (declared.is_read_only ? reader : writer) = &declared;
  }
  if (!data.memory->is_image() || reader == nullptr || writer == nullptr) return "";
  return fmt::format("reads one image as {} and writes it as {}", reader->name, writer->name);
}

}  // namespace

bool may_make_undefined_use(const snapshot_entry& snapshot) {
  return std::ranges::any_of(snapshot.arguments, [&](const saved_argument& argument) {
    if (argument.memory < 0) return false;
    const saved_memory& memory = snapshot.memories.at(argument.memory);
    const bool is_taken_twice =
        std::ranges::count(snapshot.arguments, argument.memory, &saved_argument::memory) > 1;
    return memory.is_changed() && (memory.is_read_only || (memory.is_image() && is_taken_twice));
  });
}

std::string undefined_use_in(const case_draft& draft) {
  for (int memory = 0; memory < std::ssize(draft.arrays); ++memory) {
    if (const std::string use = undefined_use_of(draft, memory); !use.empty()) {
      return fmt::format("launch {} of {} {}; OpenCL leaves the result undefined",
                         draft.snapshot().launch, draft.name(), use);
    }
  }
  return "";
}

}  // namespace clgauge::record

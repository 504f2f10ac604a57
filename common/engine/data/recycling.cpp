#include "engine/data/recycling.hpp"

#include <algorithm>
#include <deque>

#include "support/host_memory.hpp"

namespace clgauge {
namespace {

constexpr std::size_t least_recycled_bytes = 16 << 20;
constexpr double most_spare_bytes = 2UL << 30;

struct spare_memory {
  const void* kind;
  std::size_t bytes;
  std::shared_ptr<void> memory;
};

/// Oldest first. Never destroyed, since at exit the driver may be gone before its buffers.
std::deque<spare_memory>& spares() {
  static auto* const list = new std::deque<spare_memory>;
  return *list;
}

void free_spares_to_make_room(std::size_t bytes_wanted) {
  const double room = (available_host_bytes() - static_cast<double>(bytes_wanted)) / 8;
  double kept = 0;
  for (const spare_memory& each : spares()) kept += static_cast<double>(each.bytes);
  for (; !spares().empty() && kept > std::min(room, most_spare_bytes); spares().pop_front()) {
    kept -= static_cast<double>(spares().front().bytes);
  }
}

}  // namespace

std::shared_ptr<void> recycled(const void* kind, std::size_t bytes,
                               const std::function<std::shared_ptr<void>()>& allocate) {
  if (bytes < least_recycled_bytes) return allocate();
  const auto spare = std::ranges::find_if(
      spares(), [&](const spare_memory& each) { return each.kind == kind && each.bytes == bytes; });
  std::shared_ptr<void> memory;
  if (spare != spares().end()) {
    memory = spare->memory;
    spares().erase(spare);
  } else {
    free_spares_to_make_room(bytes);
    memory = allocate();
  }
  return {memory.get(), [=](void* /*address*/) {
            spares().push_back({kind, bytes, memory});
            free_spares_to_make_room(0);
          }};
}

}  // namespace clgauge

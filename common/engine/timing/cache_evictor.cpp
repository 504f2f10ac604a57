#include "engine/timing/cache_evictor.hpp"

#include <bit>
#include <numeric>

#include "clgauge/detail/registry.hpp"
#include "clgauge/kernel.hpp"
#include "evict.cl.hpp"

namespace clgauge {
namespace {

/// Random and odd, since zeros and untouched pages need not pass through a cache.
struct host_lines {
  explicit host_lines(const device& device)
      : memory(host_bytes::on_huge_pages(eviction_bytes(device))),
        words(reinterpret_cast<uint64_t*>(memory.data()),
              eviction_bytes(device) / sizeof(uint64_t)) {
    tabulate(words, [](uint64_t index) { return scramble(index) | 1; });
  }

  void read() const {
    for_each_piece(words.size(), [this](std::size_t first, std::size_t last) {
      [[maybe_unused]] const volatile uint64_t sum =
          std::accumulate(words.data() + first, words.data() + last, uint64_t{0});
    });
  }

  host_bytes memory;
  std::span<uint64_t> words;
};

struct device_lines {
  explicit device_lines(device& device) : buffer(device.context(), eviction_bytes(device)) {
    device.queue().enqueue_write_buffer(buffer, 0, buffer.size(),
                                        device.shared<host_lines>().memory.data());
  }
  compute::buffer buffer;
};

}  // namespace

// Drivers understate their caches: an H100 reports 4 MiB of its 50 MB. The largest cache of a GPU
// is the MI300's 256 MiB. The odd mebibyte is for the guard zones.
double largest_possible_cache(double reported_bytes, bool is_cpu) {
  return std::max<double>(reported_bytes, is_cpu ? 129 << 20 : 257 << 20);
}

std::size_t eviction_bytes(const device& device) {
  const auto reported = device.info().get_info<CL_DEVICE_GLOBAL_MEM_CACHE_SIZE>();
  const auto least = static_cast<cl_ulong>(2 * largest_possible_cache(0, device.is_cpu()));
  return std::bit_floor(
      std::min({std::clamp<cl_ulong>(4 * reported, least, 1 << 30),
                device.info().max_memory_alloc_size(), device.info().global_memory_size() / 4}));
}

std::function<void()> cache_evictor(const row& row) {
  device& device = *row.device;
  const placement where = *row.implementation->options.memory;
  const auto arguments = declare(row)->footprints(where);
  const host_lines& on_host = device.shared<host_lines>();
  if (device.is_cpu() || !where.device_side->is_on_device) return [&on_host] { on_host.read(); };

  const compute::buffer& lines = device.shared<device_lines>().buffer;
  kernel evict(row, evict_cl, "evict");
  evict.arguments(lines).over({lines.size() / sizeof(cl_uint4)});
  const bool uses_host = std::ranges::count(arguments, where.host_side, &footprint::space) > 0;
  return [evict, uses_host, &on_host, &device] {
    if (uses_host) on_host.read();
    evict();
    opencl_memory.wait(device.queue());
  };
}

}  // namespace clgauge

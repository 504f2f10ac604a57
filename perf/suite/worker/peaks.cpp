// The probe does not go through the runner, whose host copies of the data and references would
// take seconds at these sizes. Its kernels' results follow from formulas instead.

#include "suite/worker/peaks.hpp"

#include <fmt/format.h>
#include <sys/mman.h>

#include <algorithm>
#include <bit>
#include <boost/compute/kernel.hpp>
#include <cstring>
#include <numeric>

#include "clgauge/memory.hpp"
#include "clgauge/opencl_errors.hpp"
#include "engine/timing/cache_evictor.hpp"
#include "engine/timing/device_clock.hpp"
#include "peaks.cl.hpp"
#include "support/clock.hpp"
#include "support/host_memory.hpp"
#include "support/text.hpp"

namespace clgauge::perf {
namespace {
namespace probe {

// These reach peaks.cl as macros.
constexpr cl_uint spread = 2654435761;  // Odd, with mixed bits, so that no memory can compress it.
constexpr cl_uint chains = 12;
constexpr cl_uint steps_per_round = 16;

/// How the kernels' work is cut up.
struct layout {
  explicit layout(const device& device)
      : is_cpu(device.is_cpu()), words(is_cpu ? 16 : 4), steps(is_cpu ? 4096 : 32) {}

  bool is_cpu;
  cl_uint words;  ///< In a vector of the bandwidth kernels.
  cl_uint steps;  ///< The vectors that one of their work-items covers.
};

/// A work-group size that all of `kernels` can run with.
cl_uint group_size(const device& device, std::initializer_list<compute::kernel> kernels) {
  const compute::device& info = device.info();
  auto most = std::min<std::size_t>(device.is_cpu() ? 1 : 256,
                                    info.get_info<CL_DEVICE_MAX_WORK_ITEM_SIZES>()[0]);
  for (const compute::kernel& kernel : kernels) {
    most = std::min(most, kernel.get_work_group_info<std::size_t>(info, CL_KERNEL_WORK_GROUP_SIZE));
  }
  return static_cast<cl_uint>(std::bit_floor(most));
}

/// Both precisions fill the same registers, whatever a driver says of doubles.
template <class Real>
cl_uint lanes_of(const device& device) {
  const auto floats = device.info().get_info<cl_uint>(CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT);
  return std::bit_floor(
      std::clamp<cl_uint>(std::is_same_v<Real, float> ? floats : floats / 2, 1, 16));
}

template <class Real>
compute::program program_for(device& device) {
  const layout shape(device);
  return compute::program::build_with_source(
      std::string(peaks_cl.text), device.context(),
      fmt::format("-w -cl-std=CL1.2 -DIS_CPU={:d} -DWORDS={} -DSTEPS={} -DSPREAD={}u -DREAL={} "
                  "-DLANES={} -DCHAINS={} -DSTEPS_PER_ROUND={}",
                  shape.is_cpu, shape.words, shape.steps, spread,
                  std::is_same_v<Real, float> ? "float" : "double", lanes_of<Real>(device), chains,
                  steps_per_round));
}

/// Not through Boost.Compute, which asks for an event: that costs a GPU microseconds.
void launch(device& device, const compute::kernel& kernel, std::size_t items, std::size_t group) {
  check_opencl(clEnqueueNDRangeKernel(device.queue().get(), kernel.get(), 1, nullptr, &items,
                                      &group, 0, nullptr, nullptr));
}

double seconds_of(device& device, const std::function<void()>& enqueue) {
  const double start = wall_seconds();
  enqueue();
  opencl_memory.wait(device.queue());
  return wall_seconds() - start;
}

/// The results of `time_once`, which runs for about `seconds`. An untimed call comes first, since
/// drivers compile and allocate at a first launch.
std::vector<double> repeat_for(double seconds, const std::function<double()>& time_once) {
  constexpr std::size_t least_calls = 3;
  time_once();
  std::vector<double> times;
  const double end = wall_seconds() + seconds;
  while (times.size() < least_calls || wall_seconds() < end) times.push_back(time_once());
  return times;
}

/// A buffer to which each work-item of each launch adds its result.
class sums {
 public:
  sums(device& device, std::size_t items)
      : device_(device),
        values_(items),
        buffer_(device.context(), items * sizeof(cl_uint), CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR,
                values_.data()) {}

  const compute::buffer& buffer() const { return buffer_; }

  void expect(const char* part, const std::function<cl_uint(cl_uint item)>& right_sum) {
    device_.queue().enqueue_read_buffer(buffer_, 0, buffer_.size(), values_.data());
    for (cl_uint item = 0; item < values_.size(); ++item) {
      if (values_[item] == right_sum(item)) continue;
      throw std::runtime_error(
          fmt::format("the probe of {} has a wrong result at index {}: got {}, expected {}", part,
                      item, values_[item], right_sum(item)));
    }
  }

 private:
  device& device_;
  std::vector<cl_uint> values_;
  compute::buffer buffer_;
};

void expect_host_room(std::size_t bytes) {
  if (available_host_bytes() >= 2.0 * static_cast<double>(bytes)) return;
  throw std::runtime_error(fmt::format("the host has too little memory to spare {} for the probe",
                                       format_bytes(static_cast<double>(bytes))));
}

/// Far more than the caches hold. A GPU gets more still, so that the launch hardly counts.
std::size_t memory_bytes(const device& device) {
  if (device.shares_host_memory()) return eviction_bytes(device);
  return std::bit_floor(
      std::min<cl_ulong>({cl_ulong{2} << 30, device.info().max_memory_alloc_size(),
                          device.info().global_memory_size() / 4}));
}

/// The best of writing, updating and reading. A read follows each of the others, and checks it.
double memory_bandwidth(device& device, const compute::program& program) {
  const layout shape(device);
  const std::size_t bytes = memory_bytes(device);
  if (device.shares_host_memory()) expect_host_room(bytes);
  // Touching small pages for the first time would take a CPU longer than the whole probe does.
  const host_bytes pages(shape.is_cpu ? bytes : 0);
  if (shape.is_cpu) madvise(pages.data(), bytes, MADV_HUGEPAGE);
  const compute::buffer memory(device.context(), bytes,
                               CL_MEM_READ_WRITE | (shape.is_cpu ? CL_MEM_USE_HOST_PTR : 0),
                               shape.is_cpu ? pages.data() : nullptr);
  const std::size_t items = bytes / sizeof(cl_uint) / shape.words / shape.steps;
  sums results(device, items);
  compute::kernel write = program.create_kernel("write_memory");
  compute::kernel read = program.create_kernel("read_memory");
  compute::kernel update = program.create_kernel("update_memory");
  read.set_args(memory, results.buffer());
  update.set_args(memory);
  const cl_uint group = group_size(device, {write, read, update});

  cl_uint passes = 0;
  const auto time = [&](const compute::kernel& kernel) {
    return seconds_of(device, [&] { launch(device, kernel, items, group); });
  };
  const std::vector<double> times = repeat_for(0.1, [&] {
    // Each salt is two above the last, since the update has left the data one above it.
    write.set_args(memory, 2 * ++passes);
    // An update moves each byte twice.
    return std::min({time(write), time(read), time(update) / 2, time(read)});
  });
  results.expect("memory", [&](cl_uint item) {
    const cl_uint first_index = item / group * group * shape.steps + item % group;
    const cl_uint indices = shape.steps * first_index + shape.steps * (shape.steps - 1) / 2 * group;
    const cl_uint salts = passes * (passes + 1);
    const cl_uint as_written = passes * indices * spread + shape.steps * salts;
    const cl_uint as_updated = as_written + passes * shape.steps;
    return shape.words * (as_written + as_updated);
  });
  return static_cast<double>(bytes) / std::ranges::min(times);
}

/// The better of the two directions, with pinned memory. Each pass sends new data there and back.
double link_bandwidth(device& device) {
  const std::size_t bytes = std::min<std::size_t>(memory_bytes(device), 64 << 20);
  expect_host_room(2 * bytes);
  const pinned_bytes sent(device, bytes);
  const pinned_bytes received(device, bytes);
  const compute::buffer memory(device.context(), bytes);
  const std::span words(reinterpret_cast<cl_uint*>(sent.data()), bytes / sizeof(cl_uint));
  std::iota(words.begin(), words.end(), spread);
  compute::command_queue& queue = device.queue();
  const std::vector<double> times = repeat_for(0.03, [&] {
    // Only the ends change, since data in the host's caches cross the link at another rate.
    words.back() = ++words.front();
    const double there =
        seconds_of(device, [&] { queue.enqueue_write_buffer(memory, 0, bytes, sent.data()); });
    const double back =
        seconds_of(device, [&] { queue.enqueue_read_buffer(memory, 0, bytes, received.data()); });
    const auto* copy = reinterpret_cast<const cl_uint*>(received.data());
    if (copy[0] != words.front() || copy[words.size() - 1] != words.back()) {
      throw std::runtime_error("the probe of the link has a wrong result: a transfer fell short");
    }
    return std::min(there, back);
  });
  if (std::memcmp(sent.data(), received.data(), bytes) != 0) {
    throw std::runtime_error("the probe of the link has a wrong result: the data have changed");
  }
  return static_cast<double>(bytes) / std::ranges::min(times);
}

template <class Real>
double flops_per_second(device& device, const compute::program& program) {
  compute::kernel kernel = program.create_kernel("multiply_add");
  const cl_uint group = group_size(device, {kernel});
  const cl_uint lanes = lanes_of<Real>(device);
  const std::size_t items =
      std::size_t{group} * device.info().compute_units() * (device.is_cpu() ? 128 : 32);
  // Chains that started alike would be computed only once.
  std::vector<Real> starts(std::size_t{chains} * lanes);
  std::iota(starts.begin(), starts.end(), Real{0});
  const compute::buffer start_values(device.context(), starts.size() * sizeof(Real),
                                     CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, starts.data());
  sums results(device, items);

  cl_uint launches = 0;
  cl_uint all_rounds = 0;
  cl_uint rounds = 16;
  const std::vector<double> times_per_round = repeat_for(0.04, [&] {
    kernel.set_args(results.buffer(), start_values, 1.0F, 1.0F, rounds);
    const double seconds = seconds_of(device, [&] { launch(device, kernel, items, group); });
    const double per_round = seconds / rounds;
    ++launches;
    all_rounds += rounds;
    // Long enough to hide the launch, and short enough for float32 to count the steps exactly.
    constexpr double long_enough = 0.002;
    constexpr cl_uint most_rounds = 1 << 14;
    if (seconds < long_enough && rounds < most_rounds) rounds *= 2;
    return per_round;
  });
  const auto count = static_cast<cl_uint>(starts.size());
  results.expect("arithmetic", [&](cl_uint item) {
    const auto place = item % group;
    return launches * (count * (count - 1) / 2 + count * place) +
           count * steps_per_round * all_rounds;
  });
  return 2.0 * static_cast<double>(items) * count * steps_per_round /
         std::ranges::min(times_per_round);
}

double launch_seconds(device& device, const compute::program& program, const std::string& timer) {
  sums results(device, 1);
  compute::kernel kernel = program.create_kernel("count_launch");
  kernel.set_args(results.buffer());
  const cl_uint batch = timer == "batch" ? 256 : 1;
  cl_uint launches = 0;
  device_clock clock;
  const std::vector<double> times = repeat_for(0.01, [&] {
    if (timer == "device") clock.start();
    const double start = wall_seconds();
    const double seconds = seconds_of(device, [&] {
      for (cl_uint queued = 0; queued < batch; ++queued) launch(device, kernel, 1, 1);
    });
    launches += batch;
    return timer == "device" ? clock.stop(start, wall_seconds()) : seconds / batch;
  });
  results.expect("the launch", [&](cl_uint /*item*/) { return launches; });
  return std::ranges::min(times);
}

}  // namespace probe
}  // namespace

model::peaks measure_peaks(device& device, const model::needed_peaks& needed,
                           const std::string& timer) {
  if (device.checks_bounds()) throw std::runtime_error("a simulator has no peaks");
  model::peaks peaks;
  const compute::program program = probe::program_for<float>(device);
  peaks.device_bytes_per_second = probe::memory_bandwidth(device, program);
  peaks.float32_flops_per_second = probe::flops_per_second<float>(device, program);
  if (needed.float64) {
    peaks.float64_flops_per_second =
        probe::flops_per_second<double>(device, probe::program_for<double>(device));
  }
  peaks.launch_seconds = probe::launch_seconds(device, program, timer);
  if (needed.link) {
    // Within one memory, a transfer reads and writes each byte that its row counts once.
    peaks.link_bytes_per_second = device.shares_host_memory() ? peaks.device_bytes_per_second / 2
                                                              : probe::link_bandwidth(device);
  }
  return peaks;
}

}  // namespace clgauge::perf

// Measures what perf_suite's stopwatch adds to a timed call, against a bare loop around the same
// work. The two take turns, and each figure is the median over the rounds.

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>

#include "clgauge/clgauge.hpp"
#include "clgauge/opencl_errors.hpp"
#include "engine/device/device_choice.hpp"
#include "engine/timing/stopwatch.hpp"
#include "support/errors.hpp"
#include "support/statistics.hpp"

namespace clgauge {

template <class T>
struct nothing {
  void reference() {}
};
CLGAUGE_OPERATION(nothing, int32_t);

namespace {

using clock = std::chrono::steady_clock;

/// Both loops launch this one.
cl_kernel empty_kernel = nullptr;
constexpr std::size_t one = 1;

template <class Work>
void compare(const std::string& name, device& device, std::uint64_t calls, Work bare_call) {
  constexpr int rounds = 1001;
  const operation_entry* operation = operations().front();
  runner runner;
  runner.open({.operation = operation,
               .implementation = *std::ranges::find(operation->implementations, name,
                                                    &implementation_entry::name),
               .type = operation->types.front(),
               .device = &device});
  clgauge::stopwatch stopwatch(runner, "wall", "warm");
  const auto time_bare = [&] {
    bare_call();  // The stopwatch warms up too.
    const auto start = clock::now();
    for (std::uint64_t done = 0; done < calls; ++done) bare_call();
    return std::chrono::duration<double>(clock::now() - start).count();
  };
  std::vector<double> bare;
  std::vector<double> added;
  for (int round = 0; round < rounds; ++round) {
    const bool is_bare_first = round % 2 == 0;
    if (is_bare_first) bare.push_back(time_bare());
    stopwatch.wake_if_shorter_than(1);
    const double timed = stopwatch.time({.calls = calls}).seconds;
    if (!is_bare_first) bare.push_back(time_bare());
    added.push_back(timed - bare.back());
  }
  const double scale = 1e9 / static_cast<double>(calls);
  fmt::print("{:<16} bare {:>9.1f} ns   added {:>7.1f} ns\n", name, median(bare) * scale,
             median(added) * scale);
}

void measure() {
  const char* choice = std::getenv("CLGAUGE_DEVICE");
  device device(choose_device(choice != nullptr ? choice : ""));
  fmt::print("Device: {}\n", device.info().name());
  const compute::kernel kernel =
      device.program("kernel void empty() {}", "").create_kernel("empty");
  empty_kernel = kernel.get();
  const auto no_work = [] { asm volatile(""); };
  compare("empty", device, 1000, no_work);
  compare("empty_with_reset", device, 1000, no_work);
  compare("launch", device, 20, [queue = device.queue().get()] {
    clEnqueueNDRangeKernel(queue, empty_kernel, 1, nullptr, &one, &one, 0, nullptr, nullptr);
    clFinish(queue);
  });
}

}  // namespace

constexpr placement host{&pageable_memory, &pageable_memory};

CLGAUGE_IMPLEMENTATION(nothing, empty, .memory = host) {
  return [] {};
}
CLGAUGE_IMPLEMENTATION(nothing, empty_with_reset, .memory = host, .one_at_a_time = true) {
  call work([] {});
  work.before = [] {};
  return work;
}
CLGAUGE_IMPLEMENTATION(nothing, launch) {
  return [&] {
    check_opencl(clEnqueueNDRangeKernel(queue.get(), empty_kernel, 1, nullptr, &one, &one, 0,
                                        nullptr, nullptr));
  };
}

}  // namespace clgauge

int main(int /*argc*/, char** argv) {
  try {
    clgauge::measure();
  } catch (const std::exception& error) {
    clgauge::print_error(argv[0], clgauge::describe(error));
    return clgauge::exit_could_not_run;
  }
}

#include "suite/measure/command_log.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <boost/callable_traits/args.hpp>
#include <boost/compute/event.hpp>
#include <boost/preprocessor/repetition/enum.hpp>
#include <boost/preprocessor/repetition/enum_params.hpp>
#include <mutex>
#include <vector>

#include "clgauge/opencl_errors.hpp"

namespace clgauge::perf {
namespace {

std::atomic<bool> is_logging = false;
std::mutex events_mutex;
std::vector<boost::compute::event> events;

template <class Enqueue>
auto logged(cl_event* callers_event, Enqueue enqueue) {
  if (!is_logging.load(std::memory_order_relaxed)) return enqueue(callers_event);
  cl_event event = nullptr;
  const auto result = enqueue(&event);
  if (event == nullptr) return result;
  if (callers_event != nullptr) *callers_event = event;
  const std::scoped_lock lock(events_mutex);
  events.emplace_back(event, /*retain=*/callers_event != nullptr);
  return result;
}

template <class Function>
Function* in_driver(Function* /*ours*/, const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

template <class Function, std::size_t Index>
using parameter = std::tuple_element_t<Index, boost::callable_traits::args_t<Function>>;

}  // namespace

command_log::command_log() { is_logging = true; }

command_log::~command_log() {
  is_logging = false;
  events.clear();
}

double command_log::busy_seconds() const {
  if (events.empty()) throw std::runtime_error("the call enqueued no OpenCL command to time");
  std::vector<std::pair<cl_ulong, cl_ulong>> spans;
  for (const boost::compute::event& event : events) {
    check_opencl(clWaitForEvents(1, &event.get()));
    const auto start = event.get_profiling_info<cl_ulong>(CL_PROFILING_COMMAND_START);
    const auto end = event.get_profiling_info<cl_ulong>(CL_PROFILING_COMMAND_END);
    if (end < start) {
      throw std::runtime_error(
          fmt::format("the device's timestamps run backwards: CL_PROFILING_COMMAND_END is {} ns "
                      "before CL_PROFILING_COMMAND_START",
                      start - end));
    }
    spans.emplace_back(start, end);
  }
  // Commands of several queues overlap.
  std::ranges::sort(spans);
  cl_ulong busy = 0;
  cl_ulong covered = 0;
  for (const auto& [start, end] : spans) {
    busy += std::max(end, covered) - std::max(start, covered);
    covered = std::max(end, covered);
  }
  return static_cast<double>(busy) * 1e-9;
}

}  // namespace clgauge::perf

// The program's own definitions come before the OpenCL loader's, for its libraries as well.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name,bugprone-macro-parentheses)

#define CLGAUGE_PARAMETER(z, index, name) clgauge::perf::parameter<decltype(name), index> p##index

/// For a function that takes `count` arguments and then the event.
#define CLGAUGE_LOG(name, count)                                                               \
  cl_int name(BOOST_PP_ENUM(count, CLGAUGE_PARAMETER, name), cl_event* event) {                \
    static const auto enqueue = clgauge::perf::in_driver(name, #name);                         \
    return clgauge::perf::logged(                                                              \
        event, [&](cl_event* kept) { return enqueue(BOOST_PP_ENUM_PARAMS(count, p), kept); }); \
  }

CLGAUGE_LOG(clEnqueueNDRangeKernel, 8)
CLGAUGE_LOG(clEnqueueTask, 4)
CLGAUGE_LOG(clEnqueueReadBuffer, 8)
CLGAUGE_LOG(clEnqueueWriteBuffer, 8)
CLGAUGE_LOG(clEnqueueCopyBuffer, 8)
CLGAUGE_LOG(clEnqueueFillBuffer, 8)
CLGAUGE_LOG(clEnqueueReadBufferRect, 13)
CLGAUGE_LOG(clEnqueueWriteBufferRect, 13)
CLGAUGE_LOG(clEnqueueCopyBufferRect, 12)
CLGAUGE_LOG(clEnqueueReadImage, 10)
CLGAUGE_LOG(clEnqueueWriteImage, 10)
CLGAUGE_LOG(clEnqueueCopyImage, 8)
CLGAUGE_LOG(clEnqueueFillImage, 7)
CLGAUGE_LOG(clEnqueueCopyImageToBuffer, 8)
CLGAUGE_LOG(clEnqueueCopyBufferToImage, 8)
CLGAUGE_LOG(clEnqueueMigrateMemObjects, 6)
CLGAUGE_LOG(clEnqueueUnmapMemObject, 5)

void* clEnqueueMapBuffer(BOOST_PP_ENUM(8, CLGAUGE_PARAMETER, clEnqueueMapBuffer), cl_event* event,
                         cl_int* status) {
  static const auto enqueue = clgauge::perf::in_driver(clEnqueueMapBuffer, "clEnqueueMapBuffer");
  return clgauge::perf::logged(
      event, [&](cl_event* kept) { return enqueue(BOOST_PP_ENUM_PARAMS(8, p), kept, status); });
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name,bugprone-macro-parentheses)

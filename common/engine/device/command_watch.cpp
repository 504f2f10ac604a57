// An ICD loader reaches a driver through a table of functions, to which each OpenCL object starts
// with a pointer. This file puts its own functions into that table. Defining them in the program
// instead would miss the code that asks the loader for them with dlsym.

#include "engine/device/command_watch.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>
#include <utility>

#include "icd/enqueue_functions.hpp"

namespace clgauge::command_watch {
namespace {

std::atomic<std::uint64_t> commands = 0;
std::atomic<cl_command_queue> awaited_queue = nullptr;
std::atomic<bool> has_other_queues = false;
std::atomic<bool> keeps_events = false;
std::atomic<bool> keeps_kernels = false;

// Libraries may enqueue from threads of their own.
std::mutex mutex;

/// Each is retained once, since a call may release its queue without waiting for it. That is not
/// done for each use, because releasing a queue also flushes it, which would add to the time.
std::vector<cl_command_queue> all_queues;
std::map<cl_command_queue, cl_event> used_queues;  ///< With the marker that each ends in, if any.
bool is_finishing = false;
std::vector<cl_event> events;
std::vector<cl_kernel> kernels;
std::string unseen_name;

void note_use(cl_command_queue queue, cl_event marker = nullptr) {
  commands.fetch_add(1, std::memory_order_relaxed);
  if (queue == awaited_queue.load(std::memory_order_relaxed)) return;
  const std::scoped_lock lock(mutex);
  const auto [entry, is_new] = used_queues.try_emplace(queue, nullptr);
  if (is_new && std::ranges::count(all_queues, queue) == 0) {
    clRetainCommandQueue(all_queues.emplace_back(queue));
  }
  if (marker != nullptr) clRetainEvent(marker);
  if (cl_event earlier = std::exchange(entry->second, marker)) clReleaseEvent(earlier);
  has_other_queues = true;
}

cl_int status_of(cl_event event) {
  cl_int status = CL_QUEUED;
  clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr);
  return status;
}

bool is_complete(cl_event event) { return status_of(event) == CL_COMPLETE; }

bool release_if_abandoned(cl_command_queue queue) {
  if (is_finishing || used_queues.contains(queue)) return false;
  cl_uint owners = 0;
  clGetCommandQueueInfo(queue, CL_QUEUE_REFERENCE_COUNT, sizeof owners, &owners, nullptr);
  return owners == 1 && clReleaseCommandQueue(queue) == CL_SUCCESS;
}

// Each of these stands between the loader and one kind of the driver's functions.

/// A marker or a barrier, which takes no time of its own. Without a wait list, its event completes
/// once all earlier commands of the queue have.
struct synchronisation {
  static cl_int call(auto driver, cl_command_queue queue, cl_uint waits, const cl_event* wait_list,
                     cl_event* event) {
    const cl_int status = driver(queue, waits, wait_list, event);
    if (status == CL_SUCCESS) note_use(queue, waits == 0 && event != nullptr ? *event : nullptr);
    return status;
  }
};

struct work {
  static auto call(auto driver, cl_command_queue queue, auto... rest) {
    note_use(queue);
    if (!keeps_events.load(std::memory_order_relaxed)) return driver(queue, rest...);
    cl_event event = nullptr;
    const auto result =
        enqueue_functions::call_with_own_event(driver, clRetainEvent, event, queue, rest...);
    if (event == nullptr) return result;
    const std::scoped_lock lock(mutex);
    events.push_back(event);
    return result;
  }
};

struct kernel_launch {
  static cl_int call(auto driver, cl_command_queue queue, cl_kernel kernel, auto... rest) {
    const cl_int status = work::call(driver, queue, kernel, rest...);
    if (status != CL_SUCCESS || !keeps_kernels.load(std::memory_order_relaxed)) return status;
    const std::scoped_lock lock(mutex);
    if (std::ranges::count(kernels, kernel) == 0) clRetainKernel(kernels.emplace_back(kernel));
    return status;
  }
};

struct queue_creation {
  static cl_command_queue call(auto driver, auto... arguments) {
    cl_command_queue queue = driver(arguments...);
    if (queue == nullptr) return queue;
    const std::scoped_lock lock(mutex);
    std::erase_if(all_queues, release_if_abandoned);
    clRetainCommandQueue(all_queues.emplace_back(queue));
    return queue;
  }
};

struct extension_lookup {
  static void* call(auto driver, cl_platform_id platform, const char* name) {
    void* function = driver(platform, name);
    if (function == nullptr || !enqueue_functions::bypasses_table(name)) return function;
    const std::scoped_lock lock(mutex);
    unseen_name = name;
    has_other_queues = true;
    return function;
  }
};

template <class Kind, auto Entry, class Result, class... Parameters>
void replace(Result (*&function)(Parameters...)) {
  static const auto driver = function;
  if (function == nullptr || function != driver) return;
  function = [](Parameters... arguments) -> Result { return Kind::call(driver, arguments...); };
}

template <class Kind, auto... Entries>
void replace_all(cl_icd_dispatch& table, enqueue_functions::list<Entries...> /*entries*/ = {}) {
  (replace<Kind, Entries>(table.*Entries), ...);
}

cl_icd_dispatch& table_of(cl_device_id device) {
  auto* const* pointers = reinterpret_cast<cl_icd_dispatch* const*>(device);
  // With version 2 of cl_khr_icd, the driver's table holds only this tag, and a second pointer
  // leads to the table that the loader has made.
  constexpr std::uintptr_t version_2_tag = 0x4F50454E434C3331;
  const auto first_entry = reinterpret_cast<std::uintptr_t>(pointers[0]->clGetPlatformIDs);
  const bool is_version_2 = first_entry == version_2_tag && pointers[1] != nullptr;
  return *pointers[is_version_2 ? 1 : 0];
}

bool make_writable(cl_icd_dispatch& table) {
  const std::size_t offset = reinterpret_cast<std::uintptr_t>(&table) % getpagesize();
  return mprotect(reinterpret_cast<char*>(&table) - offset, offset + sizeof table,
                  PROT_READ | PROT_WRITE) == 0;
}

std::string platform_text(cl_device_id device, cl_platform_info what) {
  cl_platform_id platform = nullptr;
  clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, nullptr);
  std::size_t size = 0;
  clGetPlatformInfo(platform, what, 0, nullptr, &size);
  std::string text(size, '\0');
  clGetPlatformInfo(platform, what, size, text.data(), nullptr);
  return text;
}

/// The table of an older driver ends before the entries of later versions.
bool has_version(cl_device_id device, std::string_view least) {
  return platform_text(device, CL_PLATFORM_VERSION) >= least;
}

}  // namespace

void install(cl_device_id device) {
  using icd = cl_icd_dispatch;
  // The objects of a driver that is made to be linked directly need not start with a table.
  if (!platform_text(device, CL_PLATFORM_EXTENSIONS).contains("cl_khr_icd")) return;
  icd& table = table_of(device);
  if (!make_writable(table)) return;
  replace_all<kernel_launch>(table, enqueue_functions::launches());
  replace_all<work>(table, enqueue_functions::others_of_1_2());
  replace_all<synchronisation, &icd::clEnqueueMarkerWithWaitList,
              &icd::clEnqueueBarrierWithWaitList>(table);
  replace_all<queue_creation, &icd::clCreateCommandQueue>(table);
  replace_all<extension_lookup, &icd::clGetExtensionFunctionAddressForPlatform>(table);
  if (!has_version(device, "OpenCL 2.0")) return;
  replace_all<queue_creation, &icd::clCreateCommandQueueWithProperties>(table);
  replace_all<work>(table, enqueue_functions::others_of_2_0());
  if (has_version(device, "OpenCL 2.1"))
    replace_all<work>(table, enqueue_functions::others_of_2_1());
}

std::uint64_t command_count() { return commands; }

std::string unseen_function() {
  const std::scoped_lock lock(mutex);
  return unseen_name;
}

void set_awaited_queue(cl_command_queue queue) { awaited_queue = queue; }

cl_int finish_other_queues() {
  if (!has_other_queues) return CL_SUCCESS;
  std::unique_lock lock(mutex);
  const auto used = std::exchange(used_queues, {});
  // An unseen command may be on any queue, in this call and in all later ones.
  has_other_queues = !unseen_name.empty();
  std::vector<cl_command_queue> queues;
  if (has_other_queues) queues = all_queues;
  is_finishing = true;
  lock.unlock();
  for (const auto& [queue, marker] : used) {
    // A call that joins its queues with events is spared clFinish, which costs a GPU microseconds.
    if (marker == nullptr || !is_complete(marker)) queues.push_back(queue);
    if (marker != nullptr) clReleaseEvent(marker);
  }
  // All start before the first wait, since one may wait for an event of another.
  for (cl_command_queue queue : queues) clFlush(queue);
  cl_int status = CL_SUCCESS;
  for (cl_command_queue queue : queues) {
    if (const cl_int own = clFinish(queue); status == CL_SUCCESS) status = own;
  }
  lock.lock();
  is_finishing = false;
  return status;
}

void keep_events() { keeps_events = true; }

bool awaits_start() {
  const std::scoped_lock lock(mutex);
  const auto next = std::ranges::find_if_not(events, is_complete);
  return next != events.end() && status_of(*next) > CL_RUNNING;
}

std::vector<cl_event> take_events() {
  keeps_events = false;
  const std::scoped_lock lock(mutex);
  return std::exchange(events, {});
}

void keep_kernels() {
  // A call that ended in an exception has left its kernels here.
  for (cl_kernel kernel : take_kernels()) clReleaseKernel(kernel);
  keeps_kernels = true;
}

std::vector<cl_kernel> take_kernels() {
  keeps_kernels = false;
  const std::scoped_lock lock(mutex);
  return std::exchange(kernels, {});
}

}  // namespace clgauge::command_watch

#include "record/layer/snapshot.hpp"

#include <thread>

namespace clgauge::record::layer {
namespace {

using namespace std::chrono_literals;

constexpr std::chrono::milliseconds longest_device_wait = 60s;

/// While the program has a user event to set, a command that does not finish soon probably waits
/// for that.
constexpr std::chrono::milliseconds longest_wait_beside_user_events = 200ms;

std::runtime_error over_max_bytes(std::uint64_t bytes) {
  return std::runtime_error("too large: --max_bytes leaves no room for its " +
                            std::to_string((bytes >> 20) + 1) + " MiB");
}

bool wait_until(std::chrono::milliseconds limit, const std::function<bool()>& condition) {
  const auto start = std::chrono::steady_clock::now();
  while (!condition()) {
    const auto waited = std::chrono::steady_clock::now() - start;
    if (waited > limit) return false;
    // Frequent checks would take a core from a kernel that runs on the CPU.
    std::this_thread::sleep_for(std::clamp<std::chrono::nanoseconds>(waited / 4, 100us, 20ms));
  }
  return true;
}

bool is_complete(cl_event event) {
  const auto status = info<cl_int>(driver.clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
  check(std::min(status, CL_COMPLETE));
  return status == CL_COMPLETE;
}

double seconds_of(cl_event event) {
  const auto time = [&](cl_profiling_info which) {
    return info<std::int64_t>(driver.clGetEventProfilingInfo, event, which);
  };
  return static_cast<double>(time(CL_PROFILING_COMMAND_END) - time(CL_PROFILING_COMMAND_START)) *
         1e-9;
}

}  // namespace

snapshot::snapshot(recorder& process, const launch_request& request, kernels::launch launch)
    : process_(process),
      queue_(request.queue),
      need_(launch.need),
      others_paused_(process.enqueue_lock, std::defer_lock),
      entry_{.kernel = launch.number, .size = request.size, .offset = request.offset} {
  attempt([&] { read_before(request); });
}

void snapshot::finish(cl_event launched) {
  attempt([&] { save(launched); });
}

void snapshot::attempt(const std::function<void()>& step) {
  if (is_given_up_) return;
  const std::int64_t start = host_nanoseconds();
  try {
    step();
  } catch (const std::exception& error) {
    is_given_up_ = true;
    const bool lacks_memory = dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
    process_.journal.append(
        entry_kind::refusal,
        refusal_entry{entry_.kernel,
                      lacks_memory ? "too large for the host's memory" : error.what()});
  }
  process_.journal.append(entry_kind::host_step, host_step_entry{false, start, host_nanoseconds()});
}

/// The store fills in the order of the launches, so part of it is kept for the kernels that matter.
std::uint64_t snapshot::allowed_store_bytes() const {
  constexpr double share_that_matters = 0.05;
  const std::uint64_t all = process_.settings.max_bytes;
  if (need_ == snapshot_need::later) return all / 4;
  return process_.timeline.share_of(entry_.kernel) >= share_that_matters ? all : all / 2;
}

void snapshot::read_before(const launch_request& request) {
  kernel_state kernel = process_.kernels.state_of(request.kernel);
  recipe_ = kernel.recipe;
  if (recipe_->units.empty()) {
    throw std::runtime_error(
        "no source: the program loaded a binary; if that is from a cache, empty the cache");
  }
  if (is_in_event_callback) throw std::runtime_error("it is launched from an event's callback");
  if (kernel.uses_svm) throw std::runtime_error("it uses shared virtual memory");
  if (info<std::string>(driver.clGetDeviceInfo, device_of(queue_), CL_DEVICE_VERSION) <
      "OpenCL 1.2") {
    throw std::runtime_error("cases need a device of OpenCL 1.2 or later");
  }
  entry_.target = describe_queue(queue_);
  entry_.arguments = std::move(kernel.arguments);
  ranges_ = reachable_memory(process_, entry_.arguments);

  std::uint64_t bytes = 0;
  for (const memory_range& range : ranges_) bytes += range.description.bytes;
  const bool fits = need_ == snapshot_need::later
                        ? process_.store.used_bytes() + bytes <= allowed_store_bytes()
                        : bytes <= process_.settings.max_bytes;
  if (!fits) throw over_max_bytes(bytes);

  std::ignore = others_paused_.try_lock_for(recorder::longest_pause);
  wait_for_earlier_commands(request.wait_list);
  for (const memory_range& range : ranges_) before_.push_back(range.read(queue_));
}

void snapshot::wait_for_earlier_commands(std::span<const cl_event> wait_list) const {
  cl_event marker = nullptr;
  check(driver.clEnqueueMarkerWithWaitList(queue_, 0, nullptr, &marker));
  const std::unique_ptr<_cl_event, decltype(driver.clReleaseEvent)> owner(marker,
                                                                          driver.clReleaseEvent);
  driver.clFlush(queue_);
  for (cl_command_queue queue : process_.queues.retain_all(driver.clRetainCommandQueue)) {
    driver.clFlush(queue);
    driver.clReleaseCommandQueue(queue);
  }
  const bool may_be_blocked = process_.unset_user_events > 0;
  const auto limit = may_be_blocked ? longest_wait_beside_user_events : longest_device_wait;
  if (!wait_until(limit, [&] {
        return is_complete(marker) && std::ranges::all_of(wait_list, is_complete);
      })) {
    throw std::runtime_error(may_be_blocked ? "its launches wait for user events"
                                            : "earlier commands did not finish within a minute");
  }
  // Other queues may be writing to other parts of the same buffers.
  wait_until(std::min<std::chrono::milliseconds>(limit, recorder::longest_pause), [&] {
    process_.timeline.collect();
    return process_.timeline.pending_count() == 0;
  });
}

void snapshot::save(cl_event launched) {
  driver.clFlush(queue_);
  if (!wait_until(longest_device_wait, [&] { return is_complete(launched); })) {
    throw std::runtime_error("a launch took more than a minute");
  }
  entry_.seconds = seconds_of(launched);
  process_.timeline.collect(true);

  std::map<std::string, std::string_view> files;
  const auto keep = [&](std::string_view content) {
    return files.try_emplace(hash_of(content) + ".bin", content).first->first;
  };
  std::deque<std::string> changed;
  for (std::size_t index = 0; index < ranges_.size(); ++index) {
    saved_memory& saved = entry_.memories.emplace_back(ranges_[index].description);
    saved.before = saved.after = keep(before_[index]);
    std::string after = ranges_[index].read(queue_);
    if (after != before_[index]) saved.after = keep(changed.emplace_back(std::move(after)));
  }
  if (changed.empty()) throw std::runtime_error("none of the launches tried changed any data");
  for (const portable_source& source : recipe_->units) {
    compiled_unit unit{source.options, keep(source.text)};
    for (const auto& [name, text] : source.headers) unit.headers[name] = keep(text);
    entry_.units.push_back(std::move(unit));
  }
  entry_.link_options = recipe_->link_options;
  if (!process_.store.add(files, allowed_store_bytes())) {
    std::uint64_t bytes = 0;
    for (const auto& [name, content] : files) bytes += content.size();
    throw over_max_bytes(bytes);
  }
  process_.journal.append(entry_kind::snapshot, entry_);
  process_.kernels.on_saved(entry_.kernel);
}

}  // namespace clgauge::record::layer

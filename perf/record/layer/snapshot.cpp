#include "record/layer/snapshot.hpp"

#include <ranges>
#include <thread>

#include "record/shared/kernel_text.hpp"

namespace clgauge::record::layer {
namespace {

using namespace std::chrono_literals;

constexpr std::chrono::milliseconds longest_device_wait = 60s;

/// While the program has a user event to set, a command that does not finish soon probably waits
/// for that.
constexpr std::chrono::milliseconds longest_wait_beside_user_events = 200ms;

/// The same for a kernel that may be waiting for the program to write to memory that both share.
constexpr std::chrono::milliseconds longest_wait_beside_shared_memory = 2s;

constexpr const char* follows_pointers = "it may follow pointers in shared virtual memory";

/// A kernel can see a write that is made while it runs only through one of these.
bool can_poll_memory(const kernel_state& kernel) {
  std::vector<std::string> files;
  std::string options;
  for (const compiled_unit& unit : kernel.recipe->units) {
    files.append_range(std::views::values(unit.files));
    options += unit.options + " ";
  }
  return kernel_text(kernel.function, files, options).mentions({"volatile", "atomic_", "atom_"});
}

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

/// Throws if the command has failed.
cl_int status_of(cl_event event) {
  const auto status = info<cl_int>(driver.clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
  check(std::min(status, CL_COMPLETE));
  return status;
}

bool is_complete(cl_event event) { return status_of(event) == CL_COMPLETE; }

double seconds_of(cl_event event) {
  const auto time = [&](cl_profiling_info which) {
    return info<std::int64_t>(driver.clGetEventProfilingInfo, event, which);
  };
  return seconds_between(time(CL_PROFILING_COMMAND_START), time(CL_PROFILING_COMMAND_END));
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
    with_schedule(
        [&](auto& schedule) { schedule.on_wasted(seconds_between(start_, host_nanoseconds())); });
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
  // Whoever names a kernel with --kernels wants it saved, however long the wait.
  const bool may_be_cut_short = process_.settings.kernels.empty();
  const auto refuse_svm = [&](const char* reason) {
    if (may_be_cut_short && can_poll_memory(kernel))
      process_.has_kernel_that_may_wait_for_host = true;
    throw std::runtime_error(reason);
  };
  if (!kernel.svm_settings.empty()) refuse_svm(follows_pointers);
  if (!are_svm_pointers_known(process_, kernel.arguments)) {
    refuse_svm("it takes shared virtual memory that clSVMAlloc has not made");
  }
  if (info<std::string>(driver.clGetDeviceInfo, device_of(queue_), CL_DEVICE_VERSION) <
      "OpenCL 1.2") {
    throw std::runtime_error("cases need a device of OpenCL 1.2 or later");
  }
  entry_.launch = with_schedule([](auto& schedule) { return schedule.launches(); });
  entry_.target = identity_of(device_of(queue_), driver.clGetDeviceInfo);
  entry_.arguments = std::move(kernel.arguments);
  ranges_ = reachable_memory(process_, entry_.arguments);
  may_wait_for_host_ = may_be_cut_short &&
                       std::ranges::any_of(ranges_, &memory_range::is_shared_with_host) &&
                       can_poll_memory(kernel);
  if (may_wait_for_host_) process_.has_kernel_that_may_wait_for_host = true;

  const std::uint64_t allowed = allowed_store_bytes();
  demand_.free_bytes = allowed - std::min(allowed, process_.store.used_bytes());
  for (const memory_range& range : ranges_) demand_.memory_bytes += range.description.bytes;
  const std::uint64_t most_bytes =
      need_ == snapshot_need::later ? demand_.free_bytes : process_.settings.max_bytes;
  if (demand_.memory_bytes > most_bytes) throw over_max_bytes(demand_.memory_bytes);
  // The journal has the reason already, with the size that the earlier try has found.
  is_given_up_ = with_schedule([&](auto& schedule) { return schedule.is_too_large(demand_); });
  if (is_given_up_) return;

  std::ignore = others_paused_.try_lock_for(recorder::longest_pause);
  wait_for_earlier_commands(request.wait_list);
  for (const memory_range& range : ranges_) {
    before_.push_back(range.read(queue_));
    if (range.svm && holds_svm_pointer(process_, before_.back()))
      throw std::runtime_error(follows_pointers);
  }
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
  const auto have_finished = [&] {
    return is_complete(marker) && std::ranges::all_of(wait_list, is_complete);
  };
  const auto pending = [&] {
    process_.timeline.collect();
    return process_.timeline.pending_count();
  };
  const bool has_user_events = process_.unset_user_events > 0;
  if (has_user_events) {
    if (!wait_until(longest_wait_beside_user_events, have_finished)) {
      throw std::runtime_error("its launches wait for user events");
    }
  } else if (process_.has_kernel_that_may_wait_for_host) {
    // A long queue is no reason to give up, as long as its commands keep finishing.
    for (std::size_t before = pending();
         !wait_until(longest_wait_beside_shared_memory, have_finished); before = pending()) {
      if (pending() < before) continue;
      throw std::runtime_error(
          "it is launched behind a kernel that may be waiting for the program; if that one is only "
          "slow, name this one with --kernels");
    }
  } else if (!wait_until(longest_device_wait, have_finished)) {
    throw std::runtime_error("earlier commands did not finish within a minute");
  }
  // Other queues may be writing to other parts of the same buffers.
  wait_until(has_user_events ? longest_wait_beside_user_events : recorder::longest_pause,
             [&] { return pending() == 0; });
}

void snapshot::wait_for_launch(cl_event launched) const {
  driver.clFlush(queue_);
  const auto type = info<cl_device_type>(driver.clGetDeviceInfo, device_of(queue_), CL_DEVICE_TYPE);
  // PoCL compiles a kernel at its first launch, which must not count against the short limit. Not
  // every GPU's driver reports CL_RUNNING, so only a CPU's is asked.
  if (may_wait_for_host_ && (type & CL_DEVICE_TYPE_CPU) != 0) {
    wait_until(longest_device_wait, [&] { return status_of(launched) <= CL_RUNNING; });
  }
  const auto limit = may_wait_for_host_ ? longest_wait_beside_shared_memory : longest_device_wait;
  if (wait_until(limit, [&] { return is_complete(launched); })) return;
  with_schedule([](auto& schedule) { schedule.on_timeout(); });
  throw std::runtime_error(may_wait_for_host_
                               ? "it may be waiting for the program, with which it shares memory; "
                                 "if it is only slow, name it with --kernels"
                               : "a launch took more than a minute");
}

void snapshot::save(cl_event launched) {
  wait_for_launch(launched);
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
    if (after == before_[index]) continue;
    // A case gives an image memory of its own, so its replay would change only one of the two.
    if (saved.is_image() && shares_storage(ranges_[index], ranges_)) {
      throw std::runtime_error(
          "it changes an image over a buffer that another argument reaches too");
    }
    if (ranges_[index].svm && holds_svm_pointer(process_, after))
      throw std::runtime_error(follows_pointers);
    saved.after = keep(changed.emplace_back(std::move(after)));
  }
  if (changed.empty()) {
    if (!with_schedule([](auto& schedule) { return schedule.wants_idle_launch(); })) {
      throw std::runtime_error(nothing_changed);
    }
    need_ = snapshot_need::later;  // It must leave the store's room to better ones.
  }
  for (const compiled_unit& unit : recipe_->units) {
    compiled_unit& stored =
        entry_.units.emplace_back(compiled_unit{unit.options, unit.source, unit.include_folders});
    for (const auto& [path, text] : unit.files) stored.files[path] = keep(text);
  }
  entry_.link_options = recipe_->link_options;
  if (!process_.store.add(files, allowed_store_bytes())) {
    std::uint64_t bytes = 0;
    for (const auto& [name, content] : files) bytes += content.size();
    with_schedule([&](auto& schedule) { schedule.on_too_large(demand_); });
    throw over_max_bytes(bytes);
  }
  process_.journal.append(entry_kind::snapshot, entry_);
  if (changed.empty()) throw std::runtime_error(nothing_changed);  // So the tries go on.
  with_schedule([](auto& schedule) { schedule.on_saved(); });
}

}  // namespace clgauge::record::layer

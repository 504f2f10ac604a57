#include <tuple>

#include "icd/enqueue_functions.hpp"
#include "record/layer/hooks.hpp"
#include "record/layer/snapshot.hpp"

namespace clgauge::record::layer {
namespace {

using enqueue_functions::call_with_own_event;
using icd = cl_icd_dispatch;
using enqueue_permit = std::shared_lock<std::shared_timed_mutex>;

/// Waits while another thread takes a snapshot.
enqueue_permit permit_to_enqueue(recorder& process) {
  if (!process.settings.captures || is_in_event_callback) return {};
  enqueue_permit permit(process.enqueue_lock, std::try_to_lock);
  if (!permit) std::ignore = permit.try_lock_for(recorder::longest_pause);
  return permit;
}

/// `enqueue` calls the driver with the place for an event.
cl_int launch(const launch_request& request, cl_event* programs_event, auto enqueue) {
  std::optional<std::uint64_t> kernel;
  std::unique_ptr<snapshot> saved;
  enqueue_permit permit;
  std::int64_t enqueued_at = 0;
  guarded([&](recorder& process) {
    const kernels::launch planned = process.kernels.on_launch(request.kernel, request.size);
    kernel = planned.number;
    if (planned.need == snapshot_need::none) {
      permit = permit_to_enqueue(process);
    } else {
      saved = std::make_unique<snapshot>(process, request, planned);
    }
    enqueued_at = process.timeline.enqueue_time();
  });
  if (!kernel) return enqueue(programs_event);
  cl_event event = nullptr;
  const cl_int status = call_with_own_event(enqueue, driver.clRetainEvent, event, programs_event);
  if (status != CL_SUCCESS || event == nullptr) return status;
  guarded([&](recorder& process) {
    collect_at_exit();
    if (saved) driver.clRetainEvent(event);
    const std::unique_ptr<_cl_event, decltype(driver.clReleaseEvent)> for_snapshot(
        saved ? event : nullptr, driver.clReleaseEvent);
    process.timeline.add_command(
        request.queue, event,
        {.type = CL_COMMAND_NDRANGE_KERNEL, .kernel_or_bytes = *kernel, .size = request.size},
        enqueued_at);
    if (saved) saved->finish(event);
  });
  return status;
}

cl_int enqueue_range(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                     const std::size_t* offset, const std::size_t* global, const std::size_t* local,
                     cl_uint waits, const cl_event* wait_list, cl_event* event) {
  const auto enqueue = [&](cl_event* place) {
    return driver.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, waits,
                                         wait_list, place);
  };
  const bool is_malformed = queue == nullptr || kernel == nullptr || global == nullptr ||
                            dimensions < 1 || dimensions > 3 || (waits > 0 && wait_list == nullptr);
  if (is_malformed) return enqueue(event);
  launch_request request{queue, kernel, {.dimensions = dimensions}, {}, {wait_list, waits}};
  std::copy_n(global, dimensions, request.size.global.begin());
  if (local != nullptr) std::copy_n(local, dimensions, request.size.local.begin());
  if (offset != nullptr) std::copy_n(offset, dimensions, request.offset.begin());
  return launch(request, event, enqueue);
}

/// The specification defines a task as a range of one work-item.
cl_int enqueue_task(cl_command_queue queue, cl_kernel kernel, cl_uint waits,
                    const cl_event* wait_list, cl_event* event) {
  const std::size_t one = 1;
  return enqueue_range(queue, kernel, 1, nullptr, &one, &one, waits, wait_list, event);
}

template <auto Entry, auto... Candidates>
constexpr bool is_one_of =
    (std::is_same_v<enqueue_functions::list<Entry>, enqueue_functions::list<Candidates>> || ...);

/// The bytes that a successful call has moved or mapped. Zero if its arguments do not say.
template <auto Entry>
std::uint64_t bytes_moved(const auto& arguments) {
  const auto volume = [](const std::size_t* region) { return region[0] * region[1] * region[2]; };
  const auto pixel = [](cl_mem image) {
    return info<std::size_t>(driver.clGetImageInfo, image, CL_IMAGE_ELEMENT_SIZE);
  };
  using std::get;
  if constexpr (is_one_of<Entry, &icd::clEnqueueReadBuffer, &icd::clEnqueueWriteBuffer,
                          &icd::clEnqueueSVMMemcpy, &icd::clEnqueueSVMMemFill,
                          &icd::clEnqueueSVMMap>) {
    return get<4>(arguments);
  } else if constexpr (is_one_of<Entry, &icd::clEnqueueCopyBuffer, &icd::clEnqueueFillBuffer,
                                 &icd::clEnqueueMapBuffer>) {
    return get<5>(arguments);
  } else if constexpr (is_one_of<Entry, &icd::clEnqueueReadBufferRect,
                                 &icd::clEnqueueWriteBufferRect, &icd::clEnqueueCopyBufferRect>) {
    return volume(get<5>(arguments));
  } else if constexpr (is_one_of<Entry, &icd::clEnqueueReadImage, &icd::clEnqueueWriteImage,
                                 &icd::clEnqueueFillImage, &icd::clEnqueueCopyImageToBuffer>) {
    return volume(get<4>(arguments)) * pixel(get<1>(arguments));
  } else if constexpr (is_one_of<Entry, &icd::clEnqueueCopyImage, &icd::clEnqueueMapImage>) {
    return volume(get<5>(arguments)) * pixel(get<1>(arguments));
  } else if constexpr (is_one_of<Entry, &icd::clEnqueueCopyBufferToImage>) {
    return volume(get<5>(arguments)) * pixel(get<2>(arguments));
  } else {
    return 0;
  }
}

template <auto Entry>
constexpr auto enqueue_other = [](auto... given) {
  enqueue_permit permit;
  std::int64_t enqueued_at = 0;
  guarded([&](recorder& process) {
    permit = permit_to_enqueue(process);
    enqueued_at = process.timeline.enqueue_time();
  });
  const std::tuple arguments(given...);
  cl_event event = nullptr;
  const auto result = call_with_own_event(driver.*Entry, driver.clRetainEvent, event, given...);
  if (event == nullptr) return result;
  guarded([&](recorder& process) {
    collect_at_exit();
    process.timeline.add_command(std::get<0>(arguments), event,
                                 {.kernel_or_bytes = bytes_moved<Entry>(arguments)}, enqueued_at);
    process.timeline.collect();  // The call may have blocked.
  });
  return result;
};

template <auto... Entries>
void hook_others(icd& table, enqueue_functions::list<Entries...> /*entries*/) {
  ((table.*Entries = enqueue_other<Entries>), ...);
}

void note_extension(recorder& process, const char* name) {
  if (!enqueue_functions::bypasses_table(name)) return;
  process.journal.append(entry_kind::note, std::string("The program looked up ") + name +
                                               ". Commands enqueued through that are not seen.");
}

}  // namespace

void hook_commands(icd& table) {
  table.clEnqueueNDRangeKernel = enqueue_range;
  table.clEnqueueTask = enqueue_task;
  hook_others(table, enqueue_functions::others_of_1_2());
  hook_others(table, enqueue_functions::others_of_2_0());
  hook_others(table, enqueue_functions::others_of_2_1());

  // Whatever the program has seen completed is then in the journal, however the process ends.
  const auto collect = [](recorder& process, auto...) { process.timeline.collect(); };
  observe<&icd::clFinish>(table, collect);
  observe<&icd::clWaitForEvents>(table, collect);
  observe<&icd::clGetEventInfo>(table, collect);

  observe<&icd::clGetExtensionFunctionAddress>(
      table, [](recorder& process, void*, const char* name) { note_extension(process, name); });
  observe<&icd::clGetExtensionFunctionAddressForPlatform>(
      table, [](recorder& process, void*, cl_platform_id, const char* name) {
        note_extension(process, name);
      });
}

}  // namespace clgauge::record::layer

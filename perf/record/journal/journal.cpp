#include "record/journal/journal.hpp"

#include <chrono>

#include "icd/board_name.hpp"
#include "record/shared/opencl_info.hpp"

namespace clgauge::record {

CLGAUGE_DEFINE_JSON(layer_settings, journals, store, captures, max_bytes, kernels)
CLGAUGE_DEFINE_JSON(device_identity, name, board, compute_units, driver)
CLGAUGE_DEFINE_JSON(work_size, global, local, dimensions)
CLGAUGE_DEFINE_JSON(process_entry, id, program)
CLGAUGE_DEFINE_JSON(kernel_entry, function, program)
CLGAUGE_DEFINE_JSON(host_step_entry, is_build, start, end, failure)
CLGAUGE_DEFINE_JSON(compiled_unit, options, source, include_folders, files)
CLGAUGE_DEFINE_JSON(saved_memory, bytes, before, after, image_extents, image_type, channel_order,
                    channel_type, is_read_only, is_svm)
CLGAUGE_DEFINE_JSON(saved_argument, bytes, value, memory, memory_offset, memory_bytes, sampler,
                    is_svm)
CLGAUGE_DEFINE_JSON(snapshot_entry, kernel, launch, target, size, offset, seconds, units,
                    link_options, memories, arguments)
CLGAUGE_DEFINE_JSON(refusal_entry, kernel, reason)

device_identity identity_of(cl_device_id device, decltype(&clGetDeviceInfo) get_info) {
  const auto text = [&](cl_device_info name) { return info<std::string>(get_info, device, name); };
  return {text(CL_DEVICE_NAME), board_name(device, get_info),
          info<cl_uint>(get_info, device, CL_DEVICE_MAX_COMPUTE_UNITS), text(CL_DRIVER_VERSION)};
}

std::int64_t host_nanoseconds() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace clgauge::record

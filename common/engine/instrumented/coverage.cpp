#include "engine/instrumented/coverage.hpp"

#include <fmt/format.h>

#include "coverage.cl.hpp"
#include "engine/kernels/source_units.hpp"

namespace clgauge {
namespace {

std::string coverage_library(const source::kernel_reading& kernel) {
  return fmt::format("#define CLG_LAUNCH_ARRAYS {}\n{}", kernel.launch_arrays, coverage_cl.text);
}

}  // namespace

bool line_coverage::launch(const kernel_launch& launch) {
  const auto found = twin_for(device_, launch, coverage_library);
  if (!found) throw source::unreadable(found.error());
  stretches = (*found)->reading.stretches;
  for (source::stretch& each : stretches) {
    each.file = with_source_lines(each.file, launch.program.units[0]);
  }
  is_reached.assign(stretches.size() + 1, 0);  // OpenCL has no empty buffers.
  const compute::buffer state(device_.context(), is_reached.size() * sizeof(cl_uint),
                              CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, is_reached.data());
  if (const auto queued = (*found)->enqueue(launch, state); !queued) {
    throw source::unreadable(queued.error());
  }
  compute::command_queue(launch.queue)
      .enqueue_read_buffer(state, 0, state.size(), is_reached.data());
  is_reached.pop_back();
  return true;
}

}  // namespace clgauge

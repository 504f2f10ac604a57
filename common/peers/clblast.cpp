#include <clblast.h>

#include "clgauge/opencl_errors.hpp"
#include "ops/dot/dot.hpp"
#include "ops/dot/split.hpp"

namespace clgauge::ops {
namespace {

[[maybe_unused]] const bool has_clblast_version =
    peer_versions()
        .emplace("clblast", fmt::format("{}.{}.{}", CLBLAST_VERSION_MAJOR, CLBLAST_VERSION_MINOR,
                                        CLBLAST_VERSION_PATCH))
        .second;

std::string clblast_cannot_run(const row& row) {
  if (row.axis("incx") < 0 || row.axis("incy") < 0) return "CLBlast takes no negative increment";
  return row.n == 0 ? "CLBlast refuses an empty vector" : needs_32_bit_indices(row);
}

template <class T>
call clblast_dot(const row& /*row*/, const tuned::dot_operands& operands,
                 compute::command_queue& queue) {
  const auto routine = [&] {
    if constexpr (complex_element<T>) {
      return operands.conjugates_x ? &clblast::Dotc<T> : &clblast::Dotu<T>;
    } else {
      return &clblast::Dot<T>;
    }
  }();
  return [=, handle = queue.get()]() mutable {
    const auto size = [](int64_t value) { return static_cast<std::size_t>(value); };
    const auto status = static_cast<int>(
        routine(operands.n, operands.result.get(), operands.result_index, operands.x.buffer.get(),
                size(operands.x.first), size(operands.x.step), operands.y.buffer.get(),
                size(operands.y.first), size(operands.y.step), &handle, nullptr));
    // Its own codes lie below OpenCL's, which it passes on.
    if (status < -1000) throw std::runtime_error(fmt::format("CLBlast status {}", status));
    check_opencl(status);
  };
}

template <class T, bool Conjugates>
call with_clblast(dot_product<T, Conjugates>& op, const row& row) {
  return split_across_queues(row, op.operands(), clblast_dot<T>);
}

}  // namespace

CLGAUGE_DOT_IMPLEMENTATION(clblast, .cannot_run = clblast_cannot_run, with_clblast)

}  // namespace clgauge::ops

#pragma once

// This project's fastest way to do each job, for the row's element type and count. Each function
// builds and allocates, and returns the call.

#include <bit>

#include "clgauge/detail/registry.hpp"
#include "clgauge/results.hpp"

namespace clgauge::tuned {

/// Options of a `tuned` implementation: the axes `strategy` and `tuning`, and the tile sizes.
implementation_options streaming_options();
implementation_options transfer_options();
implementation_options reduction_options();
implementation_options scan_options();
implementation_options sort_options();

/// An element of 4 or 8 bytes as a kernel argument.
template <class T>
cl_ulong bits_of(T value) {
  return std::bit_cast<std::conditional_t<sizeof(T) == 4, cl_uint, cl_ulong>>(value);
}

call copy(const row& row, const compute::buffer& x, const compute::buffer& y);
call zero_fill(const row& row, const compute::buffer& y);
call saxpy(const row& row, cl_ulong a_bits, const compute::buffer& x, const compute::buffer& y);

call copy_to_device(const row& row, const void* x, const compute::buffer& y);
call copy_to_host(const row& row, const compute::buffer& x, void* y);

call sum(const row& row, const compute::buffer& x, scalar_argument& total);
call count(const row& row, const compute::buffer& x, cl_ulong wanted_bits,
           scalar_argument& matches);
call extremum(const row& row, const compute::buffer& x, bool greatest, scalar_argument& position);

/// Element i is at `first + i * step`.
struct strided_buffer {
  compute::buffer buffer;
  std::int64_t first = 0;
  std::int64_t step = 1;
};

struct dot_operands {
  std::size_t n = 0;
  strided_buffer x;
  strided_buffer y;
  bool conjugates_x = false;
  compute::buffer result;
  std::size_t result_index = 0;
};

call dot(const row& row, const dot_operands& operands, compute::command_queue& queue);

call scan(const row& row, const compute::buffer& x, const compute::buffer& y, bool is_inclusive);
call copy_positive(const row& row, const compute::buffer& x, const compute::buffer& y,
                   scalar_argument& kept);

call sort(const row& row, const compute::buffer& keys);

}  // namespace clgauge::tuned

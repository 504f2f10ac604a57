#pragma once

// How much of a difference from a recorded result is rounding? No constant answers that. A Fourier
// transform of a pure tone leaves errors of the tone's size in bins that should be zero, and a sum
// in fixed point shows its floats' errors in an integer. So the kernel itself is asked: it runs
// again with its inputs moved by a unit in the last place, and with fusing off, and its results may
// differ from the recorded ones by a few times as much as they have moved.
//
// The accuracy of the native_* functions is up to the driver. Their errors are excused if the
// kernel gives the recorded results once the precise functions stand in for them.

#include <span>
#include <string>

#include "clgauge/detail/argument.hpp"

namespace clgauge::cases {

// To put before a source.
inline constexpr const char* pragma_against_fusing = "#pragma OPENCL FP_CONTRACT OFF\n";
std::string macros_for_precise_functions();

/// One output, from several runs on one device.
struct rounded_outputs {
  std::span<const std::byte> as_is;
  std::span<const std::byte> on_nudged_inputs;
  std::span<const std::byte> without_fusing;
  std::span<const std::byte> with_precise_functions;
};

/// `stated`, with as wide an absolute part as those runs call for. It stays as it is if they differ
/// by too much for rounding, as they do where a kernel or a driver gives garbage.
tolerance tolerance_for_rounding(const element_type& type, const tolerance& stated,
                                 std::span<const std::byte> expected, const rounded_outputs& runs);

}  // namespace clgauge::cases

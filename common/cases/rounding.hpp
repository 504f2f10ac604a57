#pragma once

// How much of a difference from a recorded result is rounding? No constant answers that. A Fourier
// transform of a pure tone leaves errors of the tone's size in bins that should be zero, and a sum
// in fixed point shows its floats' errors in an integer. So the kernel itself is asked: it runs
// again with its inputs moved in their last places, and with fusing off. Each result may differ
// from the recorded one by about as much as it has moved then. One bound for a whole output would
// not do, since garbage in an image's unused channel would then excuse any error in the others.
//
// The accuracy of the native_* functions is up to the driver. Their errors are excused where the
// kernel gives the recorded result once the precise functions stand in for them.

#include <span>
#include <string>
#include <vector>

#include "clgauge/detail/argument.hpp"

namespace clgauge::cases {

// To put before a source.
inline constexpr const char* pragma_against_fusing = "#pragma OPENCL FP_CONTRACT OFF\n";
std::string macros_for_precise_functions();

/// The error that rounding explains in each lane of one recorded output.
class rounding_errors {
 public:
  using bytes = std::span<const std::byte>;

  /// `as_is` is what the kernel gives on this device. Both must outlive this.
  rounding_errors(const element_type& type, const tolerance& stated, bytes recorded, bytes as_is);

  /// Allows each lane `margin` times its distance from `as_is` in a run that rounds differently.
  void allow_for(bytes other_run, double margin);

  /// After those.
  void allow_for_native_functions(bytes with_precise_functions);

  /// Makes `expected` the recorded values, but those of `got` where only rounding parts the two.
  void excuse(bytes got, std::span<std::byte> expected) const;

  bytes as_is() const { return as_is_; }

  /// In the order of the lanes. Empty if the type cannot have any.
  const std::vector<double>& by_lane() const { return errors_; }

 private:
  template <class Visit>
  void for_each_lane(Visit visit) const;
  bool explains(const element_type& lane, std::size_t at, std::size_t index, bytes got) const;

  const element_type& type_;
  tolerance stated_;
  bytes recorded_;
  bytes as_is_;
  double largest_ = 0;
  std::vector<double> errors_;
};

}  // namespace clgauge::cases

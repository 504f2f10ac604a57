#pragma once

#include <string>

#include "clgauge/kernel.hpp"
#include "clgauge/opencl_errors.hpp"
#include "ops/tuned/shared/overrides.hpp"

namespace clgauge::tuned {

/// An OpenCL program: vectors.cl, vendor.cl and `sources`, with the macros that specialise them.
class program {
 public:
  /// Sets the macros that vectors.cl and vendor.cl describe.
  program(const row& row, const tuning& tuning, std::vector<kernel_source> sources,
          std::size_t group, std::size_t vector_bytes);

  program& define(const std::string& name, const std::string& value);
  program& define(const std::string& name, std::size_t value);

  /// Counts `bytes` towards the local memory of the program's largest kernel.
  program& add_local_memory(std::size_t bytes);

  /// The kernel `name`, launched as `groups` work-groups. Throws `does_not_fit`.
  kernel launch(const std::string& name, std::size_t groups) const;

 private:
  row row_;
  std::vector<kernel_source> sources_;
  std::size_t group_;
  std::size_t local_bytes_ = 64;  ///< Allows for single variables and for alignment.
  std::string options_;
};

/// Returns `build(chosen)`, halving the work-groups of `family` until the device takes the kernels.
/// Their local memory shrinks with their work-groups, so this meets that limit too.
template <class Build>
auto fit_to_device(tuning chosen, const std::string& family, Build build) {
  while (true) {
    try {
      return build(chosen);
    } catch (const does_not_fit&) {
      if (!halve_group(chosen, family)) throw;
    }
  }
}

/// `row` for a helper job on `n` 32-bit words.
row as_words(row row, std::size_t n);

/// Scratch memory. Holds at least one byte, since OpenCL has no empty buffers.
compute::buffer zeroed_buffer(const row& row, std::size_t bytes);

/// A call that runs `steps` in order.
call sequence(std::vector<call> steps);

/// How `shape` divides a count of vectors among work-groups.
struct spans {
  spans(const tuning& tuning, const span_shape& shape, std::size_t vectors);

  cl_ulong length;  ///< In vectors.
  std::size_t count;
};

}  // namespace clgauge::tuned

#pragma once

#include <string>

#include "clgauge/kernel.hpp"
#include "ops/tuned/tuning.hpp"

namespace clgauge::tuned {

/// Kernel sources after the shared prelude, and the macros that specialise them.
class program {
 public:
  /// Sets the macros that vectors.cl and vendor.cl describe.
  program(const row& row, const tuning& tuning, std::vector<kernel_source> sources,
          std::size_t group, std::size_t vector_bytes);

  program& define(const std::string& name, const std::string& value);
  program& define(const std::string& name, std::size_t value);

  /// The kernel `name`, launched as `groups` work-groups.
  kernel launch(const std::string& name, std::size_t groups) const;

 private:
  row row_;
  std::vector<kernel_source> sources_;
  std::size_t group_;
  std::string options_;
};

/// `row` for a helper job on `n` 32-bit words.
row as_words(row row, std::size_t n);

/// Scratch memory. Holds at least one byte, since OpenCL has no empty buffers.
compute::buffer zeroed_buffer(const row& row, std::size_t bytes);

/// A call that runs `steps` in order.
call sequence(std::vector<call> steps);

constexpr std::size_t divide_up(std::size_t count, std::size_t size) {
  return (count + size - 1) / size;
}

/// How `walk` divides a count of vectors among work-groups.
struct spans {
  spans(const tuning& tuning, const walk& walk, std::size_t vectors);

  cl_ulong length;
  std::size_t count;
};

}  // namespace clgauge::tuned

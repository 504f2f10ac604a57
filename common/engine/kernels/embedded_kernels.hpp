#pragma once

#include <string>
#include <vector>

#include "clgauge/detail/program_source.hpp"
#include "clgauge/kernel_source.hpp"
#include "clgauge/row.hpp"

namespace clgauge {

/// The program that `kernel`'s constructor describes, read from `--kernel_dir` if that is given.
program_source program_of(const row& row, const std::vector<kernel_source>& sources,
                          const std::string& build_options);

/// Whether a user's project embeds it, and not clgauge itself.
bool is_own_kernel(const kernel_source& source);
bool has_own_kernels();

}  // namespace clgauge

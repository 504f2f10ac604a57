#pragma once

#include <filesystem>

#include "clgauge/detail/registry.hpp"

namespace clgauge::cases {

/// Writes a case's row into the empty `folder` as a program that needs only a C compiler and
/// OpenCL: main.c, which is the same for all cases, and the tables, sources and data that it reads.
void export_case(const row& row, const std::filesystem::path& folder);

}  // namespace clgauge::cases

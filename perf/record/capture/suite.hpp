#pragma once

// Finished cases are sanitized, and run on other devices, by perf_suite.

#include <filesystem>

#include "worker/supervisor.hpp"

namespace clgauge::record {

/// The perf_suite that came with this program. Throws usage_error if it is missing.
std::filesystem::path suite_program();

/// `command` with its output dropped. A worker would repeat the compiler's warnings and the
/// kernel's printf for every replay; its errors come through the supervisor.
std::vector<std::string> silenced(std::vector<std::string> command);

/// A worker that lists the case's row. Throws model::row_error if the row is left out, and
/// usage_error if no worker starts.
worker::supervisor suite_for(const std::filesystem::path& case_file,
                             const std::string& device_choice, double timeout_seconds);

}  // namespace clgauge::record

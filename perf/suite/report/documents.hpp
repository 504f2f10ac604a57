#pragma once

#include <string>
#include <vector>

#include "model/result_file.hpp"
#include "suite/options.hpp"

namespace clgauge::perf {

/// The host's context with the suite's. Throws usage_error if --benchmark_context sets a key of
/// ours.
json context_of_run(const json& suite_context, const library_options& library);

/// The results in one of Google Benchmark's formats: "json", "csv" or "console".
std::string document(const std::string& format, const json& context,
                     const std::vector<model::result>& results, const model::file_style& style);

}  // namespace clgauge::perf

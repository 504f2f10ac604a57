#pragma once

#include <memory>
#include <string>
#include <vector>

#include "suite/options.hpp"
#include "worker/serve.hpp"

namespace clgauge::perf {

/// Answers --new_case. A worker builds the kernel, since only workers touch the device.
int print_new_case(const options& options, const std::vector<std::string>& words);

/// That worker, whose hello holds the case.
std::unique_ptr<worker::service> start_new_case_service(const std::string& program,
                                                        const std::vector<std::string>& words);

}  // namespace clgauge::perf

#pragma once

#include <filesystem>

namespace clgauge {

/// The bytes that this process can still use before it swaps or is killed: the least that the
/// machine, each control group above the process and its address-space limit allow.
double available_host_bytes(const std::filesystem::path& root = "/");

}  // namespace clgauge

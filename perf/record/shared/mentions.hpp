#pragma once

#include <initializer_list>
#include <span>
#include <string>
#include <string_view>

namespace clgauge::record {

/// Whether any of `parts` stands anywhere in `texts`, outside comments. That may be in a function
/// which the kernel never calls, so it serves only where Clang cannot be asked: inside the recorded
/// program, and on a machine without it.
bool mentions(std::span<const std::string> texts, std::initializer_list<std::string_view> parts);

}  // namespace clgauge::record

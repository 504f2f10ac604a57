#pragma once

// Queries of OpenCL objects, for the layer and for perf_record.

#include <CL/cl.h>

#include <stdexcept>
#include <string>

namespace clgauge::record {

inline void check(cl_int status) {
  if (status == CL_SUCCESS) return;
  throw std::runtime_error("the driver answered with error " + std::to_string(status));
}

/// What one of the clGet...Info functions says, given its arguments up to the property's name.
template <class Value>
Value info(auto function, auto... arguments) {
  if constexpr (std::is_same_v<Value, std::string>) {
    std::size_t size = 0;
    check(function(arguments..., 0, nullptr, &size));
    std::string text(size, '\0');
    check(function(arguments..., size, text.data(), nullptr));
    return text.substr(0, text.find('\0'));
  } else {
    Value value{};
    // NOLINTNEXTLINE(bugprone-sizeof-expression): handles are pointers.
    check(function(arguments..., sizeof(Value), static_cast<void*>(&value), nullptr));
    return value;
  }
}

}  // namespace clgauge::record

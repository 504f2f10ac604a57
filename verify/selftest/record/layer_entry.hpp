#pragma once

// The entry points of an OpenCL layer for the tests, under loaders of either kind. The one source
// that includes this defines `join`.

#include <CL/cl_layer.h>

#include <cstring>

namespace {

cl_int join(cl_uint entries, const cl_icd_dispatch* next, cl_uint* own_entries,
            const cl_icd_dispatch** own_table);

/// Answers a query with the bytes at `answer`.
cl_int reply(const void* answer, size_t bytes, void* value, size_t* size) {
  if (value != nullptr) std::memcpy(value, answer, bytes);
  if (size != nullptr) *size = bytes;
  return CL_SUCCESS;
}

}  // namespace

// NOLINTBEGIN(misc-definitions-in-headers, readability-inconsistent-*, readability-identifier-*)
extern "C" {

cl_int clGetLayerInfo(cl_layer_info name, size_t /*room*/, void* value, size_t* size) {
  const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
  if (name != CL_LAYER_API_VERSION) return CL_INVALID_VALUE;
  return reply(&version, sizeof version, value, size);
}

cl_int clInitLayer(cl_uint entries, const cl_icd_dispatch* next, cl_uint* own_entries,
                   const cl_icd_dispatch** own_table) {
  return join(entries, next, own_entries, own_table);
}

cl_int clInitLayerWithProperties(cl_uint entries, const cl_icd_dispatch* next, cl_uint* own_entries,
                                 const cl_icd_dispatch** own_table,
                                 const cl_properties* /*properties*/) {
  return join(entries, next, own_entries, own_table);
}
}
// NOLINTEND(misc-definitions-in-headers, readability-inconsistent-*, readability-identifier-*)

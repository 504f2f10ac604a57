// The functions through which an ICD loader takes this library on as a layer, when OPENCL_LAYERS
// names it. The extension cl_loader_layers defines them. A loader of its version 1.0.0 calls
// clInitLayer. One of 1.0.1 calls clInitLayerWithProperties and later clDeinitLayer, and passes
// over a layer that has only the older function.

#include <CL/cl_layer.h>
#include <dlfcn.h>

#include <cstring>

#include "record/layer/hooks.hpp"

namespace clgauge::record::layer {
namespace {

constexpr cl_uint table_entries = sizeof(cl_icd_dispatch) / sizeof(void*);

/// Programs unload the loader before they exit, but the last times are collected through it.
void keep_loaded(void* code) {
  if (Dl_info library{}; dladdr(code, &library) != 0) {
    dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
  }
}

/// The loader passes calls straight on where an entry is null.
cl_icd_dispatch make_table(cl_uint entries, const cl_icd_dispatch& next) {
  std::memcpy(&driver, &next, std::min(entries, table_entries) * sizeof(void*));
  cl_icd_dispatch table{};
  if (!start_recording()) return table;
  keep_loaded(reinterpret_cast<void*>(driver.clReleaseEvent));
  hook_commands(table);
  hook_queues(table);
  hook_programs(table);
  if (this_process().settings.captures) hook_for_snapshots(table);
  return table;
}

/// `caller` is an address in the loader's code.
cl_int join_loader(void* caller, cl_uint entries, const cl_icd_dispatch* next, cl_uint* own_entries,
                   const cl_icd_dispatch** own_table) {
  if (next == nullptr || own_entries == nullptr || own_table == nullptr) return CL_INVALID_VALUE;
  keep_loaded(caller);
  // A process may hold two loaders, as Python does with a wheel's own. One table serves both,
  // since each OpenCL object leads to its driver by itself.
  static const cl_icd_dispatch table = make_table(entries, *next);
  *own_entries = std::min(entries, table_entries);
  *own_table = &table;
  return CL_SUCCESS;
}

}  // namespace
}  // namespace clgauge::record::layer

namespace layer = clgauge::record::layer;

extern "C" {

[[gnu::visibility("default")]] cl_int clGetLayerInfo(cl_layer_info param_name,
                                                     size_t param_value_size, void* param_value,
                                                     size_t* param_value_size_ret) {
  constexpr cl_layer_api_version version = CL_LAYER_API_VERSION_100;
  if (param_name != CL_LAYER_API_VERSION) return CL_INVALID_VALUE;
  return layer::answer_query(std::as_bytes(std::span(&version, 1)), param_value_size, param_value,
                             param_value_size_ret);
}

[[gnu::visibility("default")]] cl_int clInitLayer(cl_uint num_entries,
                                                  const cl_icd_dispatch* target_dispatch,
                                                  cl_uint* num_entries_ret,
                                                  const cl_icd_dispatch** layer_dispatch_ret) {
  return layer::join_loader(__builtin_return_address(0), num_entries, target_dispatch,
                            num_entries_ret, layer_dispatch_ret);
}

// NOLINTNEXTLINE(readability-identifier-naming): the extension names it.
[[gnu::visibility("default")]] cl_int clInitLayerWithProperties(
    cl_uint num_entries, const cl_icd_dispatch* target_dispatch, cl_uint* num_entries_ret,
    const cl_icd_dispatch** layer_dispatch_ret, const cl_properties* properties) {
  // Version 1.0.1 defines no property.
  if (properties != nullptr && *properties != 0) return CL_INVALID_PROPERTY;
  const cl_int status = layer::join_loader(__builtin_return_address(0), num_entries,
                                           target_dispatch, num_entries_ret, layer_dispatch_ret);
  if (status == CL_SUCCESS) layer::leave_exit_to_loader();
  return status;
}

// NOLINTNEXTLINE(readability-identifier-naming): the extension names it.
[[gnu::visibility("default")]] cl_int clDeinitLayer() {
  layer::collect_last_times();
  return CL_SUCCESS;
}
}

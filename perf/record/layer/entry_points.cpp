// The two functions through which an ICD loader takes this library on as a layer, when
// OPENCL_LAYERS names it.

#include <CL/cl_layer.h>
#include <dlfcn.h>

#include <cstring>

#include "record/layer/hooks.hpp"

namespace clgauge::record::layer {
namespace {

constexpr cl_uint table_entries = sizeof(cl_icd_dispatch) / sizeof(void*);

/// Programs unload the loader before they exit, but the last times are collected through it.
void keep_loaded(void* function) {
  if (Dl_info library{}; dladdr(function, &library) != 0) {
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

}  // namespace
}  // namespace clgauge::record::layer

[[gnu::visibility("default")]] cl_int clGetLayerInfo(cl_layer_info param_name,
                                                     size_t param_value_size, void* param_value,
                                                     size_t* param_value_size_ret) {
  constexpr cl_layer_api_version version = CL_LAYER_API_VERSION_100;
  if (param_name != CL_LAYER_API_VERSION) return CL_INVALID_VALUE;
  if (param_value != nullptr && param_value_size < sizeof version) return CL_INVALID_VALUE;
  if (param_value != nullptr) std::memcpy(param_value, &version, sizeof version);
  if (param_value_size_ret != nullptr) *param_value_size_ret = sizeof version;
  return CL_SUCCESS;
}

[[gnu::visibility("default")]] cl_int clInitLayer(cl_uint num_entries,
                                                  const cl_icd_dispatch* target_dispatch,
                                                  cl_uint* num_entries_ret,
                                                  const cl_icd_dispatch** layer_dispatch_ret) {
  using namespace clgauge::record::layer;
  // A process may hold two loaders, as Python does with a wheel's own. One table serves both,
  // since each OpenCL object leads to its driver by itself.
  static const cl_icd_dispatch table = make_table(num_entries, *target_dispatch);
  *num_entries_ret = std::min(num_entries, table_entries);
  *layer_dispatch_ret = &table;
  return CL_SUCCESS;
}

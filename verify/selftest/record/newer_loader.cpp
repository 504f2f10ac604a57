// A layer that treats the layer in WRAPPED_LAYER as a loader of cl_loader_layers 1.0.1 does,
// whatever the system's loader is: it calls clInitLayerWithProperties, and clDeinitLayer from its
// destructor. With SKIPS_DEINIT it omits the latter, which shows whether that layer relies on
// atexit instead.

#include <dlfcn.h>

#include <cstdlib>

#include "layer_entry.hpp"

namespace {

void* wrapped = nullptr;

cl_int join(cl_uint entries, const cl_icd_dispatch* next, cl_uint* own_entries,
            const cl_icd_dispatch** own_table) {
  wrapped = dlopen(std::getenv("WRAPPED_LAYER"), RTLD_NOW);
  const auto start = reinterpret_cast<decltype(&clInitLayerWithProperties)>(
      dlsym(wrapped, "clInitLayerWithProperties"));
  if (start == nullptr) return CL_INVALID_VALUE;
  return start(entries, next, own_entries, own_table, nullptr);
}

[[gnu::destructor]] void leave() {
  if (wrapped == nullptr || std::getenv("SKIPS_DEINIT") != nullptr) return;
  if (void* end = dlsym(wrapped, "clDeinitLayer")) reinterpret_cast<cl_int (*)()>(end)();
}

}  // namespace

// Preloaded ahead of Oclgrind. When the host writes part of a buffer, Oclgrind forgets that the
// rest was ever initialised, and guard zones make every write a partial one. So each write is
// followed by one of the whole buffer. Buffers that only kernels write are still tracked by the
// byte, as are local and private memory.

#include <CL/cl.h>
#include <dlfcn.h>

#include <vector>

#define NEXT(function) reinterpret_cast<decltype(&(function))>(dlsym(RTLD_NEXT, #function))

namespace {

cl_int then_rewrite(cl_int status, cl_command_queue queue, cl_mem buffer) {
  if (status != CL_SUCCESS) return status;
  cl_mem whole = nullptr;
  clGetMemObjectInfo(buffer, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof(cl_mem), &whole, nullptr);
  if (whole == nullptr) whole = buffer;
  size_t size = 0;
  clGetMemObjectInfo(whole, CL_MEM_SIZE, sizeof size, &size, nullptr);
  std::vector<char> bytes(size);
  status = clEnqueueReadBuffer(queue, whole, CL_TRUE, 0, size, bytes.data(), 0, nullptr, nullptr);
  if (status != CL_SUCCESS) return status;
  return NEXT(clEnqueueWriteBuffer)(queue, whole, CL_TRUE, 0, size, bytes.data(), 0, nullptr,
                                    nullptr);
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): they vary with the headers.

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                            size_t size, const void* from, cl_uint waits, const cl_event* wait_list,
                            cl_event* event) {
  return then_rewrite(NEXT(clEnqueueWriteBuffer)(queue, buffer, blocking, offset, size, from, waits,
                                                 wait_list, event),
                      queue, buffer);
}

cl_int clEnqueueCopyBuffer(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset,
                           size_t to_offset, size_t size, cl_uint waits, const cl_event* wait_list,
                           cl_event* event) {
  return then_rewrite(NEXT(clEnqueueCopyBuffer)(queue, from, to, from_offset, to_offset, size,
                                                waits, wait_list, event),
                      queue, to);
}

cl_int clEnqueueFillBuffer(cl_command_queue queue, cl_mem buffer, const void* pattern,
                           size_t pattern_size, size_t offset, size_t size, cl_uint waits,
                           const cl_event* wait_list, cl_event* event) {
  return then_rewrite(NEXT(clEnqueueFillBuffer)(queue, buffer, pattern, pattern_size, offset, size,
                                                waits, wait_list, event),
                      queue, buffer);
}

// A new buffer would inherit what Oclgrind knew of a released one. The tests' buffers are small.
cl_int clReleaseMemObject(cl_mem /*buffer*/) { return CL_SUCCESS; }

// NOLINTEND(readability-inconsistent-declaration-parameter-name)

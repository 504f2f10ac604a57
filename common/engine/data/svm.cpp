#include "engine/data/svm.hpp"

#include "clgauge/opencl_errors.hpp"

// These are of OpenCL 2.0. With its headers, Boost.Compute would use 2.0 on every device.
extern "C" {
void* CL_API_CALL clSVMAlloc(cl_context, cl_bitfield flags, std::size_t size, cl_uint alignment);
void CL_API_CALL clSVMFree(cl_context, void* pointer);
cl_int CL_API_CALL clSetKernelArgSVMPointer(cl_kernel, cl_uint index, const void* pointer);
cl_int CL_API_CALL clEnqueueSVMMemcpy(cl_command_queue, cl_bool is_blocking, void* to,
                                      const void* from, std::size_t size, cl_uint waits,
                                      const cl_event*, cl_event*);
}

namespace clgauge {
namespace {

class svm_block : public block {
 public:
  svm_block(device& device, std::size_t element_bytes)
      : queue_(device.queue()),
        context_(device.context()),
        whole_(static_cast<std::byte*>(
            clSVMAlloc(context_, CL_MEM_READ_WRITE, element_bytes + 2 * guard_bytes, 0))) {
    if (whole_ == nullptr) check_opencl(CL_MEM_OBJECT_ALLOCATION_FAILURE);
    svm = whole_ + guard_bytes;
  }

  // Unlike a buffer, it does not wait for the commands that use it.
  ~svm_block() override {
    clFinish(queue_);
    clSVMFree(context_, whole_);
  }
  svm_block(const svm_block&) = delete;
  svm_block& operator=(const svm_block&) = delete;

  void write(std::size_t offset, std::span<const std::byte> bytes) override {
    copy(whole_ + offset, bytes.data(), bytes.size());
  }

  void read(std::size_t offset, std::span<std::byte> bytes) override {
    copy(bytes.data(), whole_ + offset, bytes.size());
  }

  void copy_from(block& source, std::size_t bytes) override { copy(svm, source.svm, bytes); }

 private:
  void copy(void* to, const void* from, std::size_t bytes) {
    if (bytes > 0)
      check_opencl(clEnqueueSVMMemcpy(queue_, CL_TRUE, to, from, bytes, 0, nullptr, nullptr));
  }

  compute::command_queue queue_;
  compute::context context_;
  std::byte* whole_;
};

}  // namespace

bool has_svm(const device& device) {
  constexpr cl_device_info svm_capabilities = 0x1053;
  cl_bitfield kinds = 0;
  clGetDeviceInfo(device.info().id(), svm_capabilities, sizeof kinds, &kinds, nullptr);
  return kinds != 0;
}

std::unique_ptr<block> allocate_svm(device& device, std::size_t element_bytes) {
  if (!has_svm(device)) throw does_not_fit("the device has no shared virtual memory");
  return std::make_unique<svm_block>(device, element_bytes);
}

void set_svm_argument(const compute::kernel& kernel, std::size_t index, const void* pointer) {
  check_opencl(clSetKernelArgSVMPointer(kernel, static_cast<cl_uint>(index), pointer));
}

}  // namespace clgauge

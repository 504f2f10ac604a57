// Shows the driver defects of docs/drivers.md with plain OpenCL calls, so that no code of clgauge
// is in question. It uses the first device of the first platform, which OCL_ICD_VENDORS can choose.
// Status 1 means that the driver has one of them.

#include <CL/cl.h>

#include <array>
#include <cstdio>
#include <cstdlib>

namespace {

/// One work-item runs the kernel `probe` on the words {0, 1, 1}, and must write `expected` to the
/// first.
struct defect {
  const char* name;
  const char* source;
  cl_uint expected;
};

constexpr std::array defects{defect{"loops end after 65,535 iterations", R"(
      __kernel void probe(__global uint* words) {
        uint sum = 0;
        for (uint i = 0; i < 100000; ++i) sum += words[1 + sum % 2];
        words[0] = sum;
      })",
                                    100000},
                             defect{"a loop loses a struct that a function returns", R"(
      typedef struct { uint first; uint second; } pair;
      pair make_pair(uint first) { return (pair){first, 7}; }
      __kernel void probe(__global uint* words) {
        const uint first = words[1];
        pair pairs[2];
        for (int i = 0; i < 2; ++i) pairs[i] = make_pair(first);
        words[0] = pairs[0].second + pairs[1].second;
      })",
                                    14}};

void check(cl_int status) {
  if (status == CL_SUCCESS) return;
  std::fprintf(stderr, "driver_defects: OpenCL error %d\n", status);
  std::exit(2);
}

cl_uint run(cl_device_id device, const char* source) {
  // A call that fails returns a null handle, which makes the next checked call fail.
  cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, nullptr);
  cl_program program = clCreateProgramWithSource(context, 1, &source, nullptr, nullptr);
  check(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr));
  cl_kernel kernel = clCreateKernel(program, "probe", nullptr);
  std::array<cl_uint, 3> words{0, 1, 1};
  cl_mem buffer =
      clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof words, words.data(), nullptr);
  check(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer));
  check(clEnqueueTask(queue, kernel, 0, nullptr, nullptr));
  check(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof words, words.data(), 0, nullptr,
                            nullptr));
  return words[0];
}

}  // namespace

int main() {
  cl_platform_id platform = nullptr;
  cl_device_id device = nullptr;
  check(clGetPlatformIDs(1, &platform, nullptr));
  check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr));
  int status = 0;
  for (const auto& [name, source, expected] : defects) {
    const cl_uint result = run(device, source);
    std::printf("%s: %s (got %u, expected %u)\n", result == expected ? "absent" : "PRESENT", name,
                result, expected);
    if (result != expected) status = 1;
  }
  return status;
}

#include "record/layer/hooks.hpp"

namespace clgauge::record::layer {
namespace {

using icd = cl_icd_dispatch;
using build_callback = void (*)(cl_program, void*);

std::string_view as_text(const void* bytes, std::size_t size) {
  return {static_cast<const char*>(bytes), size};
}

/// The error code, and below it the first log that a device has. A failed link may leave no
/// program.
std::string describe_failure(cl_int status, cl_program program) {
  constexpr std::size_t most_log_bytes = 1 << 16;
  std::string text = "error " + std::to_string(status) + ".\n";
  if (program == nullptr || status == CL_INVALID_PROGRAM) return text;
  std::vector<cl_device_id> devices(
      info<cl_uint>(driver.clGetProgramInfo, program, CL_PROGRAM_NUM_DEVICES));
  driver.clGetProgramInfo(program, CL_PROGRAM_DEVICES, std::span(devices).size_bytes(),
                          static_cast<void*>(devices.data()), nullptr);
  for (cl_device_id device : devices) {
    try {
      const auto log =
          info<std::string>(driver.clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_LOG);
      if (!log.empty()) return text + log.substr(0, most_log_bytes);
    } catch (const std::runtime_error&) {
      continue;  // The program was not built for this device.
    }
  }
  return text;
}

/// Returns `status`.
cl_int note_build(std::int64_t start, cl_int status, cl_program program) {
  guarded([&](recorder& process) {
    host_step_entry step{true, start, host_nanoseconds()};
    if (status != CL_SUCCESS) step.failure = describe_failure(status, program);
    process.journal.append(entry_kind::host_step, step);
  });
  return status;
}

// The recipe is noted first, since the program's callback may already make kernels.

cl_int build_program(cl_program program, cl_uint device_count, const cl_device_id* devices,
                     const char* options, build_callback callback, void* user_data) {
  guarded(
      [&](recorder& process) { process.programs.note_compilation(program, options, {}, nullptr); });
  const std::int64_t start = host_nanoseconds();
  return note_build(
      start, driver.clBuildProgram(program, device_count, devices, options, callback, user_data),
      program);
}

cl_int compile_program(cl_program program, cl_uint device_count, const cl_device_id* devices,
                       const char* options, cl_uint header_count, const cl_program* headers,
                       const char** header_names, build_callback callback, void* user_data) {
  guarded([&](recorder& process) {
    const std::size_t count = headers != nullptr && header_names != nullptr ? header_count : 0;
    process.programs.note_compilation(program, options, {headers, count}, header_names);
  });
  const std::int64_t start = host_nanoseconds();
  return note_build(start,
                    driver.clCompileProgram(program, device_count, devices, options, header_count,
                                            headers, header_names, callback, user_data),
                    program);
}

cl_program link_program(cl_context context, cl_uint device_count, const cl_device_id* devices,
                        const char* options, cl_uint part_count, const cl_program* parts,
                        build_callback callback, void* user_data, cl_int* status) {
  const std::int64_t start = host_nanoseconds();
  cl_int own_status = CL_SUCCESS;
  if (status == nullptr) status = &own_status;
  cl_program program = driver.clLinkProgram(context, device_count, devices, options, part_count,
                                            parts, callback, user_data, status);
  note_build(start, *status, program);
  if (program == nullptr) return program;
  guarded([&](recorder& process) {
    process.programs.add_linked(program, {parts, part_count}, options);
  });
  return program;
}

void note_binaries(recorder& process, cl_program program, const unsigned char* const* binaries) {
  std::vector<std::size_t> sizes(
      info<cl_uint>(driver.clGetProgramInfo, program, CL_PROGRAM_NUM_DEVICES));
  check(driver.clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES,
                                sizes.size() * sizeof(std::size_t), sizes.data(), nullptr));
  for (std::size_t device = 0; device < sizes.size(); ++device) {
    if (binaries[device] == nullptr || sizes[device] == 0) continue;
    process.programs.note_binary(program, as_text(binaries[device], sizes[device]),
                                 process.settings.max_bytes / 4);
  }
}

void hook_program_creation(icd& table) {
  observe<&icd::clCreateProgramWithSource>(
      table, [](recorder& process, cl_program program, cl_context, cl_uint count,
                const char** pieces, const std::size_t* lengths, cl_int*) {
        std::string text;
        for (cl_uint index = 0; index < count; ++index) {
          const bool has_length = lengths != nullptr && lengths[index] > 0;
          const std::string_view piece =
              has_length ? as_text(pieces[index], lengths[index]) : pieces[index];
          text += piece.substr(0, piece.find('\0'));  // Some programs count the terminator.
        }
        process.programs.add_source(program, std::move(text));
      });
  observe<&icd::clCreateProgramWithBinary>(
      table, [](recorder& process, cl_program program, cl_context, cl_uint, const cl_device_id*,
                const std::size_t* sizes, const unsigned char** binaries,
                auto...) { process.programs.add_binary(program, as_text(binaries[0], sizes[0])); });
  observe<&icd::clCreateProgramWithIL>(table, [](recorder& process, cl_program program, cl_context,
                                                 const void* code, std::size_t size, cl_int*) {
    process.programs.add_binary(program, as_text(code, size));
  });
  observe<&icd::clCreateProgramWithBuiltInKernels>(
      table, [](recorder& process, cl_program program, auto...) {
        process.programs.add_binary(program, "");
      });
}

}  // namespace

void hook_programs(icd& table) {
  hook_program_creation(table);
  table.clBuildProgram = build_program;
  table.clCompileProgram = compile_program;
  table.clLinkProgram = link_program;
  observe<&icd::clGetProgramInfo>(table, [](recorder& process, cl_int, cl_program program,
                                            cl_program_info name, std::size_t, void* value, auto) {
    if (name != CL_PROGRAM_BINARIES || value == nullptr || !process.settings.captures) return;
    note_binaries(process, program, static_cast<unsigned char**>(value));
  });

  observe<&icd::clCreateKernel>(
      table, [](recorder& process, cl_kernel kernel, auto...) { process.kernels.add(kernel); });
  observe<&icd::clCloneKernel>(table, [](recorder& process, cl_kernel clone, cl_kernel original,
                                         auto) { process.kernels.add_clone(clone, original); });
  observe<&icd::clCreateKernelsInProgram>(
      table, [](recorder& process, cl_int, cl_program program, cl_uint, cl_kernel* made, auto) {
        if (made == nullptr) return;
        cl_uint count = 0;
        check(driver.clCreateKernelsInProgram(program, 0, nullptr, &count));
        for (cl_kernel kernel : std::span(made, count)) process.kernels.add(kernel);
      });
}

}  // namespace clgauge::record::layer

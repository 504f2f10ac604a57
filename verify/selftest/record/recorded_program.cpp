// An OpenCL program for perf_record to record. It knows nothing of clgauge, and releases nothing.
//
//   recorded_program SCENARIO [NUMBER...]

#include <CL/cl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <chrono>
#include <csignal>
#include <fstream>
#include <functional>
#include <iostream>
#include <map>
#include <numeric>
#include <sstream>
#include <thread>
#include <vector>

namespace {

using sizes = std::vector<std::size_t>;

cl_device_id device = nullptr;
cl_context context = nullptr;
cl_command_queue queue = nullptr;
std::vector<std::size_t> numbers;
bool has_lost_drivers_threads = false;

void check(cl_int status) {
  if (status == CL_SUCCESS) return;
  std::cerr << "OpenCL error " << status << '\n';
  std::exit(1);
}

cl_command_queue new_queue() { return clCreateCommandQueue(context, device, 0, nullptr); }

void open_device() {
  cl_platform_id platform = nullptr;
  check(clGetPlatformIDs(1, &platform, nullptr));
  check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr));
  context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
  queue = new_queue();
}

cl_program from_text(const std::string& text) {
  const char* start = text.c_str();
  return clCreateProgramWithSource(context, 1, &start, nullptr, nullptr);
}

cl_program built(cl_program program, const char* options = "") {
  check(clBuildProgram(program, 1, &device, options, nullptr, nullptr));
  return program;
}

cl_program from_file(const std::string& name, const char* options = "") {
  std::ostringstream text;
  text << std::ifstream(KERNEL_FOLDER "/" + name).rdbuf();
  return built(from_text(text.str()), options);
}

struct local_bytes {
  std::size_t count;
};

template <class... Values>
cl_kernel kernel_with(cl_program program, const char* name, Values... values) {
  cl_kernel kernel = clCreateKernel(program, name, nullptr);
  cl_uint index = 0;
  [[maybe_unused]] const auto set = [&]<class Value>(Value value) {
    if constexpr (std::is_same_v<Value, local_bytes>) {
      check(clSetKernelArg(kernel, index++, value.count, nullptr));
    } else {
      // NOLINTNEXTLINE(bugprone-sizeof-expression): handles are pointers.
      check(clSetKernelArg(kernel, index++, sizeof(Value), static_cast<const void*>(&value)));
    }
  };
  (set(values), ...);
  return kernel;
}

void launch(cl_kernel kernel, const sizes& global, const sizes& local = {},
            const sizes& offset = {}, cl_command_queue on = queue) {
  check(clEnqueueNDRangeKernel(on, kernel, global.size(), offset.empty() ? nullptr : offset.data(),
                               global.data(), local.empty() ? nullptr : local.data(), 0, nullptr,
                               nullptr));
}

template <class Value = int>
cl_mem counting_buffer(std::size_t count, cl_mem_flags flags = 0) {
  std::vector<Value> values(count);
  std::iota(values.begin(), values.end(), 0);
  return clCreateBuffer(context, flags | CL_MEM_COPY_HOST_PTR, count * sizeof(Value), values.data(),
                        nullptr);
}

cl_mem sub_buffer(cl_mem parent, cl_buffer_region region) {
  return clCreateSubBuffer(parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, nullptr);
}

void print_sum(cl_mem buffer, std::size_t count) {
  std::vector<unsigned> values(count);
  check(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, count * sizeof(int), values.data(), 0,
                            nullptr, nullptr));
  std::cout << std::reduce(values.begin(), values.end()) << '\n' << std::flush;
}

void add_repeatedly(std::size_t launches, cl_program program = from_file("plain.cl")) {
  cl_mem data = counting_buffer(256);
  cl_kernel add = kernel_with(program, "add", data, 1);
  for (std::size_t done = 0; done < launches; ++done) launch(add, {256}, {16});
  print_sum(data, 256);
}

void images(cl_program program) {
  const cl_image_format format{CL_RGBA, CL_UNORM_INT8};
  const auto image = [&](std::size_t side, cl_mem_flags flags, void* pixels) {
    cl_image_desc shape{};
    shape.image_type = CL_MEM_OBJECT_IMAGE2D;
    shape.image_width = side;
    shape.image_height = side / 2;
    return clCreateImage(context, flags | CL_MEM_COPY_HOST_PTR, &format, &shape, pixels, nullptr);
  };
  std::array<cl_uchar, 2048> pixels{};
  std::iota(pixels.begin(), pixels.end(), 0);
  cl_sampler sampler =
      clCreateSampler(context, CL_TRUE, CL_ADDRESS_REPEAT, CL_FILTER_LINEAR, nullptr);
  launch(kernel_with(program, "shrink", image(32, CL_MEM_HOST_NO_ACCESS, pixels.data()),
                     image(16, CL_MEM_WRITE_ONLY, pixels.data()), sampler),
         {16, 8});
}

void linked_program() {
  cl_program header = from_text("int triple(int value);");
  const char* header_name = "library/triple.h";
  const std::array parts{from_text("int triple(int value) { return TIMES * value; }"),
                         from_text("#include \"library/triple.h\"\n"
                                   "kernel void linked(global int* data) {"
                                   "  data[get_global_id(0)] = triple(data[get_global_id(0)]); }")};
  check(clCompileProgram(parts[0], 1, &device, "-DTIMES=3", 0, nullptr, nullptr, nullptr, nullptr));
  check(clCompileProgram(parts[1], 1, &device, "", 1, &header, &header_name, nullptr, nullptr));
  cl_program program =
      clLinkProgram(context, 1, &device, "", 2, parts.data(), nullptr, nullptr, nullptr);
  cl_mem data = counting_buffer(64);
  launch(kernel_with(program, "linked", data), {64});
  print_sum(data, 64);
}

cl_program with_includes() {
  check(chdir(KERNEL_FOLDER));
  return from_file("arguments.cl", "-I include -D BIAS_HEADER=bias");
}

void untyped() {
  launch(kernel_with(with_includes(), "untyped", counting_buffer(256), counting_buffer(256),
                     counting_buffer(256), counting_buffer(512)),
         {256});
  check(clFinish(queue));
}

void arguments() {
  cl_program program = with_includes();
  const struct {
    cl_char shift;
    cl_float weight;
  } settings{3, 0.5F};
  cl_mem out = counting_buffer<float>(256);
  launch(kernel_with(program, "values", counting_buffer<float>(256, CL_MEM_HOST_NO_ACCESS), out,
                     local_bytes{64}, settings, cl_int2{{1, -2}}, ~cl_ulong{0} << 42, cl_mem{}),
         {128}, {16}, {64});
  print_sum(out, 256);

  cl_mem whole = counting_buffer(2048);
  launch(kernel_with(program, "aliases", whole, whole, sub_buffer(whole, {2048, 1024}),
                     sub_buffer(counting_buffer(1 << 20), {4096, 1024})),
         {256});
  print_sum(whole, 2048);
  images(program);
  linked_program();
}

/// Each thread works on its own part of one buffer, through its own queue.
void threads() {
  cl_program program = from_file("plain.cl");
  cl_mem data = counting_buffer(std::size_t{5} * 256);
  std::vector<std::jthread> all;
  for (std::size_t part = 1; part <= 4; ++part) {
    all.emplace_back([=] {
      cl_command_queue own = clCreateCommandQueueWithProperties(context, device, nullptr, nullptr);
      cl_kernel add = kernel_with(program, "add", data, 1);
      for (int done = 0; done < 500; ++done) launch(add, {256}, {16}, {part * 256}, own);
      check(clFinish(own));
    });
  }
  all.clear();
  print_sum(data, std::size_t{5} * 256);
}

void empty_launches() {
  cl_kernel empty = kernel_with(from_file("plain.cl"), "empty");
  const std::size_t one = 1;
  launch(empty, {1}, {1});
  check(clFinish(queue));
  const auto start = std::chrono::steady_clock::now();
  for (std::size_t done = 1; done <= numbers.at(0); ++done) {
    check(clEnqueueNDRangeKernel(queue, empty, 1, nullptr, &one, &one, 0, nullptr, nullptr));
    if (done % numbers.at(1) == 0 || done == numbers[0]) check(clFinish(queue));
  }
  const std::chrono::duration<double, std::micro> time = std::chrono::steady_clock::now() - start;
  std::cout << time.count() / static_cast<double>(numbers[0]) << " us a launch\n";
}

/// The first launches change nothing, and the next are small.
void warm_up() {
  cl_program program = from_file("plain.cl");
  cl_mem small = counting_buffer(16);
  for (const int amount : {0, 0, 1, 1})
    launch(kernel_with(program, "add", small, amount), {16}, {16});
  cl_mem data = counting_buffer(1 << 20);
  cl_kernel add = kernel_with(program, "add", data, 2);
  for (int done = 0; done < 100; ++done) launch(add, {1 << 20}, {16});
  print_sum(data, 1 << 20);
}

void user_event() {
  cl_mem data = counting_buffer(256);
  cl_event gate = clCreateUserEvent(context, nullptr);
  check(clEnqueueBarrierWithWaitList(queue, 1, &gate, nullptr));
  launch(kernel_with(from_file("plain.cl"), "add", data, 1), {256}, {16});
  check(clSetUserEventStatus(gate, CL_COMPLETE));
  print_sum(data, 256);
}

/// The numbers are a cl_mem_object_type, and then the extents.
void image_of_type() {
  const std::map<std::size_t, const char*> macros{
      {CL_MEM_OBJECT_IMAGE1D, "-DIMAGE=image1d_t -DLANES=x"},
      {CL_MEM_OBJECT_IMAGE1D_BUFFER, "-DIMAGE=image1d_buffer_t -DLANES=x"},
      {CL_MEM_OBJECT_IMAGE1D_ARRAY, "-DIMAGE=image1d_array_t -DLANES=xy"},
      {CL_MEM_OBJECT_IMAGE2D_ARRAY, "-DIMAGE=image2d_array_t -DLANES=xyzw"}};
  const sizes extents(numbers.begin() + 1, numbers.end());
  std::vector<float> lanes(4 * std::reduce(extents.begin(), extents.end(), 1UZ, std::multiplies()));
  std::ranges::iota(lanes, 0);
  const auto image = [&] {
    const cl_image_format format{CL_RGBA, CL_FLOAT};
    cl_image_desc shape{};
    shape.image_type = numbers[0];
    shape.image_width = extents[0];
    shape.image_height = extents.size() == 3 ? extents[1] : 0;
    shape.image_array_size = extents.size() > 1 ? extents.back() : 0;
    if (shape.image_type != CL_MEM_OBJECT_IMAGE1D_BUFFER) {
      return clCreateImage(context, CL_MEM_COPY_HOST_PTR, &format, &shape, lanes.data(), nullptr);
    }
    shape.buffer = counting_buffer<float>(lanes.size());
    return clCreateImage(context, 0, &format, &shape, nullptr, nullptr);
  };
  cl_program program = from_text(R"(kernel void k(read_only IMAGE x, write_only IMAGE y) {
    const int4 at = (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0);
    write_imagef(y, at.LANES, 2 * read_imagef(x, at.LANES));
  })");
  launch(kernel_with(built(program, macros.at(numbers[0])), "k", image(), image()), extents);
  check(clFinish(queue));
}

/// Memory from clSVMAlloc that holds `values`.
template <class Value>
Value* shared_copy_of(const std::vector<Value>& values) {
  const std::size_t bytes = values.size() * sizeof(Value);
  void* memory = clSVMAlloc(context, CL_MEM_READ_WRITE, bytes, 0);
  check(clEnqueueSVMMemcpy(queue, CL_TRUE, memory, static_cast<const void*>(values.data()), bytes,
                           0, nullptr, nullptr));
  return static_cast<Value*>(memory);
}

/// Neither is aligned as a sub-buffer would have to be, and the kernel goes back from one.
void svm_pointers() {
  std::vector<int> values(64);
  std::ranges::iota(values, 1);
  const int* all = shared_copy_of(values);
  cl_kernel k = kernel_with(built(from_text(R"(kernel void k(global const int* x, global int* y) {
      const int i = get_global_id(0);
      y[i] = 2 * x[i - 3];
    })")),
                            "k");
  check(clSetKernelArgSVMPointer(k, 0, all + 3));
  check(clSetKernelArgSVMPointer(k, 1, all + 33));
  launch(k, {16});
  check(clFinish(queue));
}

void svm_list() {
  int* item = shared_copy_of(std::vector{1});
  cl_kernel k = kernel_with(
      built(from_text("kernel void k(global ulong* list) { *(global int*)*list += 1; }")), "k");
  check(clSetKernelArgSVMPointer(k, 0, static_cast<void*>(shared_copy_of(std::vector{item}))));
  launch(k, {1});
  check(clFinish(queue));
}

/// Takes back each way in which a kernel could reach shared virtual memory.
void without_shared_virtual_memory() {
  cl_kernel add = kernel_with(from_file("plain.cl"), "add", cl_mem{}, 1);
  check(clSetKernelArgSVMPointer(add, 0, clSVMAlloc(context, CL_MEM_READ_WRITE, 1024, 0)));
  const std::array data{counting_buffer(256)};
  check(clSetKernelArg(add, 0, sizeof data, static_cast<const void*>(data.data())));
  const cl_bool is_on = CL_FALSE;
  clSetKernelExecInfo(add, CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM, sizeof is_on, &is_on);
  launch(add, {256}, {16});
  check(clFinish(queue));
}

/// Its kernel ends only once the program has written to memory that both share.
void server() {
  alignas(4096) static std::array<std::atomic<int>, 1024> mailbox{};
  cl_program program = built(
      from_text("kernel void serve(volatile global int* box) { while (!box[0]); box[1] = 7; }"));
  launch(
      kernel_with(program, "serve",
                  clCreateBuffer(context, CL_MEM_USE_HOST_PTR, sizeof mailbox, &mailbox, nullptr)),
      {1});
  check(clFlush(queue));
  mailbox[0] = 1;
  check(clFinish(queue));
}

void large_and_small() {
  cl_program program = built(from_text(
      "kernel void large(global int* a) { for (volatile int i = 0; i < 3000000; ++i) *a = 5; }"
      "kernel void small(global int* a) { *a = 5; }"));
  for (const char* name : {"large", "small"})
    launch(kernel_with(program, name, counting_buffer(1)), {1});
  check(clFinish(queue));
}

/// As a library does that caches its programs, here in the file `cached.bin`.
void cached_binary() {
  if (!std::ifstream("cached.bin")) {
    cl_program program = built(from_text("kernel void add(global int* a, int b) { *a = b; }"));
    std::size_t size = 0;
    check(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, nullptr));
    std::string binary(size, '\0');
    char* place = binary.data();
    check(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof place, static_cast<void*>(&place),
                           nullptr));
    std::ofstream("cached.bin") << binary;
  }
  std::ostringstream file;
  file << std::ifstream("cached.bin").rdbuf();
  const std::size_t size = file.view().size();
  const auto* bytes = reinterpret_cast<const unsigned char*>(file.view().data());
  add_repeatedly(
      1, built(clCreateProgramWithBinary(context, 1, &device, &size, &bytes, nullptr, nullptr)));
}

void varying() {
  cl_program program = from_file("varying.cl");
  constexpr std::size_t prime = 100003;
  launch(kernel_with(program, "any_order", counting_buffer(prime)), {prime}, {1});
  launch(kernel_with(program, "rounding", counting_buffer<float>(64), counting_buffer(64)), {64});
  launch(kernel_with(program, "arbitrary", counting_buffer(64)), {64});
  check(clFinish(queue));
}

/// Prints what a program can see of its queue and of its mistakes.
void answers() {
  cl_command_queue_properties properties = 0;
  clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties, nullptr);
  cl_kernel unset = kernel_with(from_file("plain.cl"), "add");
  const std::size_t size = 16;
  cl_event event = nullptr;
  std::cout << properties << ' '
            << clEnqueueNDRangeKernel(queue, unset, 1, nullptr, &size, nullptr, 0, nullptr, &event)
            << ' ' << event << ' '
            << clEnqueueNDRangeKernel(queue, unset, 7, nullptr, &size, nullptr, 0, nullptr, nullptr)
            << ' '
            << clEnqueueReadBuffer(queue, nullptr, CL_TRUE, 0, 4, static_cast<void*>(&event), 0,
                                   nullptr, nullptr)
            << ' ' << clSetKernelArg(unset, 1U << 30, sizeof size, &size) << '\n';
  check(clEnqueueMarkerWithWaitList(queue, 0, nullptr, &event));
  check(clFinish(queue));
  cl_ulong end = 0;
  std::cout << clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, nullptr);
  constexpr cl_command_queue_info properties_array = 0x1098;  // Of OpenCL 3.0.
  std::size_t list_bytes = 0;
  clGetCommandQueueInfo(clCreateCommandQueueWithProperties(context, device, nullptr, nullptr),
                        properties_array, 0, nullptr, &list_bytes);
  std::cout << ' ' << list_bytes << '\n';
  add_repeatedly(1);
}

/// One child uses OpenCL by itself, and one is forked with commands under way and only exits.
void forks() {
  const auto in_child = [](void (*work)()) {
    if (fork() == 0) {
      work();
      std::exit(0);
    }
    wait(nullptr);
  };
  in_child([] { open_device(), add_repeatedly(7); });
  open_device();
  launch(kernel_with(from_file("plain.cl"), "add", counting_buffer(256), 1), {256}, {16});
  in_child([] { has_lost_drivers_threads = true; });
  add_repeatedly(2);
}

/// Calls `then` from the driver once the queue is empty. Never waits through OpenCL.
void after_queue(void (*then)()) {
  struct request {
    void (*then)();
    std::atomic<bool> is_done = false;
  } asked{then};
  cl_event marker = nullptr;
  check(clEnqueueMarkerWithWaitList(queue, 0, nullptr, &marker));
  const auto callback = [](cl_event, cl_int, void* given) {
    static_cast<request*>(given)->then();
    static_cast<request*>(given)->is_done = true;
  };
  check(clSetEventCallback(marker, CL_COMPLETE, callback, &asked));
  check(clFlush(queue));
  while (!asked.is_done) std::this_thread::yield();
}

void callbacks() {
  static cl_kernel add = kernel_with(from_file("plain.cl"), "add", counting_buffer(256), 1);
  after_queue([] { launch(add, {256}, {16}); });
  after_queue([] {});
}

/// Only the end of the process can tell the layer that the last launch has completed.
void last_unawaited() {
  cl_program program = from_file("plain.cl");
  add_repeatedly(2, program);
  launch(kernel_with(program, "add", counting_buffer(256), 1), {256}, {16});
  after_queue([] {});
}

}  // namespace

// A forked child has none of the driver's threads. LeakSanitizer would report what only they point
// to, or wait for ever for a lock of the allocator that one of them held at the fork.
// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-*): the sanitizer names it.
extern "C" int __lsan_is_turned_off() { return has_lost_drivers_threads ? 1 : 0; }

int main(int argc, char** argv) {
  const std::map<std::string, std::function<void()>> scenarios{
      {"add", [] { add_repeatedly(numbers.at(0)); }},
      {"answers", answers},
      {"arguments", arguments},
      {"cached_binary", cached_binary},
      {"callbacks", callbacks},
      {"empty_launches", empty_launches},
      {"forks", forks},
      {"images", image_of_type},
      {"killed", [] { add_repeatedly(5), std::raise(SIGKILL); }},
      {"large_and_small", large_and_small},
      {"last_unawaited", last_unawaited},
      {"long_run", [] { add_repeatedly(5), empty_launches(), std::cout.flush(), pause(); }},
      {"nothing", [] {}},
      {"pause", [] { add_repeatedly(5), pause(); }},
      {"server", server},
      {"svm_list", svm_list},
      {"svm_pointers", svm_pointers},
      {"threads", threads},
      {"untyped", untyped},
      {"user_event", user_event},
      {"varying", varying},
      {"warm_up", warm_up},
      {"without_shared_virtual_memory", without_shared_virtual_memory}};
  if (argc < 2 || !scenarios.contains(argv[1])) return 2;
  for (int index = 2; index < argc; ++index)
    numbers.push_back(std::strtoul(argv[index], nullptr, 10));
  if (std::string_view(argv[1]) != "forks") open_device();
  scenarios.at(argv[1])();
}

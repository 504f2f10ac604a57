/* Runs the kernels that case.h describes, compares their results with the expected ones, and times
 * them. README.txt says how to build it. It is C99, and needs only OpenCL 1.2, or 2.0
 * for shared virtual memory. */

#define CL_TARGET_OPENCL_VERSION 200
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define _CRT_SECURE_NO_WARNINGS
#ifdef __APPLE__
#include <OpenCL/opencl.h>
#else
#include <CL/cl.h>
#endif
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A run of scalars within an element. */
struct field {
  char kind; /* 'f' for floating point, 'i' for signed and 'u' for unsigned integers */
  size_t offset, size, count;
  int is_exact;
};

struct array {
  const char* name;
  const char* initial_file;
  const char* expected_file; /* Null if it is not checked. */
  const char* rounding_file; /* Null, or a double for each lane, which adds to its tolerance. */
  size_t elements, element_size;
  const struct field* fields;
  size_t field_count;
  double absolute, relative; /* A value may be off by absolute + relative * |expected|. */
  int is_in_any_order;
  size_t image[3]; /* Its extents, and then zeros. A buffer has none. */
  cl_image_format format;
  cl_mem_object_type image_type;
  int is_in_svm;
};

struct argument {
  enum { WHOLE_ARRAY, PART_OF_ARRAY, SVM_POINTER, SAMPLER, BYTES } kind;

  /* The array's index, and a part's offset and size; or a sampler's three settings; or the size. */
  size_t numbers[3];
  const char* bytes; /* Null for local memory. */
};

struct launch {
  const char *source_file, *options, *kernel;
  cl_uint dimensions;
  size_t offset[3], global[3], local[3];
  const struct argument* arguments;
  cl_uint argument_count;
};

#include "case.h"

#define COUNT(list) (sizeof(list) / sizeof((list)[0]))
#define CHECK(call) check(call, #call)

static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static cl_mem memories[COUNT(arrays)];
#ifdef USES_SVM
static char* svm[COUNT(arrays)];
#endif
static cl_kernel kernels[COUNT(launches)];

static void check(cl_int status, const char* what) {
  if (status == CL_SUCCESS) return;
  printf("ERROR %d from %s\n", status, what);
  exit(2);
}

static char* allocate(size_t bytes) {
  char* memory = calloc(bytes + 1, 1);
  check(memory == NULL ? CL_OUT_OF_HOST_MEMORY : CL_SUCCESS, "calloc");
  return memory;
}

static char* read_file(const char* name, size_t bytes) {
  char* content = allocate(bytes);
  FILE* file = fopen(name, "rb");
  if (file == NULL || fread(content, 1, bytes, file) != bytes) {
    printf("ERROR: cannot read %s; run this program in its own folder\n", name);
    exit(2);
  }
  fclose(file);
  return content;
}

static size_t size_of_file(const char* name) {
  FILE* file = fopen(name, "rb");
  long bytes = 0;
  if (file == NULL) return 0;
  if (fseek(file, 0, SEEK_END) == 0) bytes = ftell(file);
  fclose(file);
  return bytes < 0 ? 0 : (size_t)bytes;
}

/* Lists all devices, and takes the one with that number. Without one it takes the first GPU, or
 * else the first device. */
static void choose_device(const char* choice) {
  cl_platform_id platforms[16];
  cl_uint platform_count = 0;
  int number = 0, chosen = -1, has_gpu = 0;
  CHECK(clGetPlatformIDs(COUNT(platforms), platforms, &platform_count));
  for (cl_uint platform = 0; platform < platform_count && platform < COUNT(platforms); ++platform) {
    cl_device_id found[64];
    cl_uint count = 0;
    clGetDeviceIDs(platforms[platform], CL_DEVICE_TYPE_ALL, COUNT(found), found, &count);
    for (cl_uint at = 0; at < count && at < COUNT(found); ++at, ++number) {
      char name[1024] = "", driver[1024] = "", digits[16];
      cl_device_type type = 0;
      clGetDeviceInfo(found[at], CL_DEVICE_NAME, sizeof name, name, NULL);
      clGetDeviceInfo(found[at], CL_DRIVER_VERSION, sizeof driver, driver, NULL);
      clGetDeviceInfo(found[at], CL_DEVICE_TYPE, sizeof type, &type, NULL);
      printf("Device %d: %s, driver %s\n", number, name, driver);
      snprintf(digits, sizeof digits, "%d", number);
      const int is_first_gpu = (type & CL_DEVICE_TYPE_GPU) != 0 && !has_gpu;
      has_gpu |= is_first_gpu;
      if (choice != NULL ? strcmp(choice, digits) != 0 : number > 0 && !is_first_gpu) continue;
      device = found[at];
      chosen = number;
    }
  }
  if (chosen < 0) {
    printf("ERROR: there is no such device; the argument is one of the numbers above\n");
    exit(2);
  }
  printf("Running on device %d\n", chosen);
}

static size_t bytes_of(const struct array* array) { return array->elements * array->element_size; }

static size_t bytes_to_allocate(const struct array* array) {
  return array->elements == 0 ? 1 : bytes_of(array);
}

static cl_mem make_buffer(const struct array* array) {
  cl_int status = CL_SUCCESS;
  cl_mem made = clCreateBuffer(context, CL_MEM_READ_WRITE, bytes_to_allocate(array), NULL, &status);
  check(status, array->name);
  return made;
}

static cl_mem make_memory(size_t index) {
  const struct array* array = &arrays[index];
  const cl_mem_object_type type = array->image_type;
  cl_int status = CL_SUCCESS;
  cl_image_desc shape;
#ifdef USES_SVM
  if (array->is_in_svm) {
    svm[index] = clSVMAlloc(context, CL_MEM_READ_WRITE, bytes_to_allocate(array), 0);
    check(svm[index] == NULL ? CL_MEM_OBJECT_ALLOCATION_FAILURE : CL_SUCCESS, "clSVMAlloc");
    return NULL;
  }
#endif
  if (array->image[0] == 0) return make_buffer(array);
  memset(&shape, 0, sizeof shape);
  shape.image_type = type;
  shape.image_width = array->image[0];
  *(type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? &shape.image_array_size : &shape.image_height) =
      array->image[1];
  *(type == CL_MEM_OBJECT_IMAGE2D_ARRAY ? &shape.image_array_size : &shape.image_depth) =
      array->image[2];
  if (type == CL_MEM_OBJECT_IMAGE1D_BUFFER) shape.buffer = make_buffer(array);
  cl_mem made = clCreateImage(context, CL_MEM_READ_WRITE, &array->format, &shape, NULL, &status);
  check(status, array->name);
  return made;
}

static void transfer(size_t index, char* data, int is_upload) {
  const struct array* array = &arrays[index];
  cl_mem memory = memories[index];
  const size_t origin[3] = {0, 0, 0};
  const size_t region[3] = {array->image[0], array->image[1] + !array->image[1],
                            array->image[2] + !array->image[2]};
  if (array->elements == 0) return;
#ifdef USES_SVM
  if (array->is_in_svm) {
    CHECK(clEnqueueSVMMemcpy(queue, CL_TRUE, is_upload ? svm[index] : data,
                             is_upload ? data : svm[index], bytes_of(array), 0, NULL, NULL));
    return;
  }
#endif
  if (region[0] == 0 && is_upload) {
    CHECK(clEnqueueWriteBuffer(queue, memory, CL_TRUE, 0, bytes_of(array), data, 0, NULL, NULL));
  } else if (region[0] == 0) {
    CHECK(clEnqueueReadBuffer(queue, memory, CL_TRUE, 0, bytes_of(array), data, 0, NULL, NULL));
  } else if (is_upload) {
    CHECK(clEnqueueWriteImage(queue, memory, CL_TRUE, origin, region, 0, 0, data, 0, NULL, NULL));
  } else {
    CHECK(clEnqueueReadImage(queue, memory, CL_TRUE, origin, region, 0, 0, data, 0, NULL, NULL));
  }
}

static void set_argument(cl_kernel kernel, cl_uint index, const struct argument* given) {
  const size_t* numbers = given->numbers;
  cl_int status = CL_SUCCESS;
  if (given->kind == BYTES) {
    CHECK(clSetKernelArg(kernel, index, numbers[0], given->bytes));
  } else if (given->kind == SAMPLER) {
    cl_sampler sampler = clCreateSampler(context, (cl_bool)numbers[0], (cl_uint)numbers[1],
                                         (cl_uint)numbers[2], &status);
    check(status, "clCreateSampler");
    CHECK(clSetKernelArg(kernel, index, sizeof(cl_sampler), &sampler));
#ifdef USES_SVM
  } else if (given->kind == SVM_POINTER) {
    CHECK(clSetKernelArgSVMPointer(kernel, index, svm[numbers[0]] + numbers[1]));
#endif
  } else {
    cl_mem memory = memories[numbers[0]];
    if (given->kind == PART_OF_ARRAY) {
      const cl_buffer_region part = {numbers[1], numbers[2]};
      memory = clCreateSubBuffer(memory, 0, CL_BUFFER_CREATE_TYPE_REGION, &part, &status);
      check(status, "clCreateSubBuffer");
    }
    CHECK(clSetKernelArg(kernel, index, sizeof(cl_mem), &memory));
  }
}

static cl_kernel make_kernel(const struct launch* launch) {
  cl_int status = CL_SUCCESS;
  char* source = read_file(launch->source_file, size_of_file(launch->source_file));
  cl_program program = clCreateProgramWithSource(context, 1, (const char**)&source, NULL, &status);
  check(status, "clCreateProgramWithSource");
  free(source);
  status = clBuildProgram(program, 1, &device, launch->options, NULL, NULL);
  if (status != CL_SUCCESS) {
    size_t bytes = 0;
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &bytes);
    char* build_log = allocate(bytes);
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, bytes, build_log, NULL);
    puts(build_log);
  }
  check(status, "clBuildProgram");
  cl_kernel kernel = clCreateKernel(program, launch->kernel, &status);
  check(status, "clCreateKernel");
  for (cl_uint index = 0; index < launch->argument_count; ++index) {
    set_argument(kernel, index, &launch->arguments[index]);
  }
  return kernel;
}

/* Starts from the initial data, and returns the kernels' seconds by the device's clock. */
static double run_once(void) {
  double seconds = 0;
  for (size_t index = 0; index < COUNT(arrays); ++index) {
    char* initial = read_file(arrays[index].initial_file, bytes_of(&arrays[index]));
    transfer(index, initial, 1);
    free(initial);
  }
  for (size_t index = 0; index < COUNT(launches); ++index) {
    const struct launch* launch = &launches[index];
    cl_event event;
    cl_ulong start = 0, end = 0;
    if (launch->dimensions == 0) continue; /* It has no work-items. */
    CHECK(clEnqueueNDRangeKernel(queue, kernels[index], launch->dimensions, launch->offset,
                                 launch->global, launch->local[0] == 0 ? NULL : launch->local, 0,
                                 NULL, &event));
    CHECK(clWaitForEvents(1, &event));
    CHECK(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL));
    CHECK(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL));
    CHECK(clReleaseEvent(event));
    seconds += (double)(end - start) * 1e-9;
  }
  return seconds;
}

/* The data are little-endian. A signed integer's sign is extended. */
static cl_ulong bits_at(const struct field* field, const char* lane) {
  cl_ulong bits = field->kind == 'i' && (lane[field->size - 1] & 0x80) != 0 ? ~(cl_ulong)0 : 0;
  memcpy(&bits, lane, field->size);
  return bits;
}

static double value_at(const struct field* field, const char* lane) {
  const cl_ulong bits = bits_at(field, lane);
  cl_uint word = (cl_uint)bits;
  float single;
  double wide;
  if (field->kind != 'f') return field->kind == 'i' ? (double)(cl_long)bits : (double)bits;
  memcpy(&wide, &bits, sizeof wide);
  if (field->size == 8) return wide;
  /* A half becomes a float whose exponent is too small by 112, unless it is infinite or NaN. */
  const int is_half = field->size == 2, is_finite_half = is_half && (word & 0x7C00) != 0x7C00;
  if (is_half) word = (word & 0x8000) << 16 | (word & 0x7FFF) << 13;
  if (is_half && !is_finite_half) word |= 0x7F800000;
  memcpy(&single, &word, sizeof single);
  return is_finite_half ? single * 0x1p112 : single;
}

static double magnitude(double value) { return value < 0 ? -value : value; }

static int is_right(const struct array* array, const struct field* field, const char* got,
                    const char* expected, double rounding) {
  const double own = value_at(field, got), wanted = value_at(field, expected);
  if (memcmp(got, expected, field->size) == 0) return 1;
  if (field->is_exact) return 0;
  if (own != own || wanted != wanted) return own != own && wanted != wanted;
  /* A double cannot tell large integers apart. */
  const cl_ulong up = bits_at(field, got) - bits_at(field, expected), down = 0 - up;
  const int is_near_integer = field->kind != 'f' && magnitude(own - wanted) < 0x1p52;
  const double error = is_near_integer ? (double)(up < down ? up : down) : magnitude(own - wanted);
  return error <= CL_DBL_MAX &&
         error <= rounding + array->absolute + array->relative * magnitude(wanted);
}

static const struct array* being_sorted;

static int compare_elements(const void* first, const void* second) {
  for (size_t index = 0; index < being_sorted->field_count; ++index) {
    const struct field* field = &being_sorted->fields[index];
    for (size_t lane = 0; lane < field->count; ++lane) {
      const char* one = (const char*)first + field->offset + lane * field->size;
      const char* other = (const char*)second + field->offset + lane * field->size;
      const double a = value_at(field, one), b = value_at(field, other);
      if (a < b || b < a) return a < b ? -1 : 1;
      if ((a != a) != (b != b)) return a != a ? 1 : -1;
      if (memcmp(one, other, field->size) != 0) return memcmp(one, other, field->size);
    }
  }
  return 0;
}

/* Prints the first few wrong values, and returns how many there are. */
static size_t count_wrong_values(size_t index) {
  const struct array* array = being_sorted = &arrays[index];
  size_t wrong = 0;
  if (array->expected_file == NULL) return 0;
  char* expected = read_file(array->expected_file, bytes_of(array));
  char* got = allocate(bytes_of(array));
  size_t lanes = 0;
  for (size_t at = 0; at < array->field_count; ++at) lanes += array->fields[at].count;
  double* rounding = NULL;
  if (array->rounding_file != NULL) {
    rounding = (double*)read_file(array->rounding_file, array->elements * lanes * sizeof(double));
  }
  transfer(index, got, 0);
  if (array->is_in_any_order) {
    qsort(got, array->elements, array->element_size, compare_elements);
    qsort(expected, array->elements, array->element_size, compare_elements);
  }
  for (size_t element = 0; element < array->elements; ++element) {
    size_t lane = 0;
    for (const struct field* field = array->fields; field < array->fields + array->field_count;
         ++field) {
      for (size_t own = 0; own < field->count; ++own, ++lane) {
        const size_t at = element * array->element_size + field->offset + own * field->size;
        const double further = rounding == NULL ? 0 : rounding[element * lanes + lane];
        if (is_right(array, field, got + at, expected + at, further) || ++wrong > 5) continue;
        const int digits = field->kind == 'f' && field->size < 8 ? 9 : 20;
        printf("%s[%zu], lane %zu%s: got %.*g, expected %.*g\n", array->name, element, lane,
               array->is_in_any_order ? ", once sorted" : "", digits, value_at(field, got + at),
               digits, value_at(field, expected + at));
      }
    }
  }
  if (wrong > 0) printf("MISMATCH: %s has %zu wrong values\n", array->name, wrong);
  free(expected);
  free(got);
  free(rounding);
  return wrong;
}

int main(int argc, char** argv) {
  enum { RUNS = 5 };
  cl_int status = CL_SUCCESS;
  double best = 0;
  /* What has been printed must survive a crash in the driver. */
  setvbuf(stdout, NULL, _IONBF, 0);
  choose_device(argc > 1 ? argv[1] : NULL);
  context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
  check(status, "clCreateContext");
  queue = clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, &status);
  check(status, "clCreateCommandQueue");
  for (size_t at = 0; at < COUNT(arrays); ++at) memories[at] = make_memory(at);
  for (size_t at = 0; at < COUNT(launches); ++at) kernels[at] = make_kernel(&launches[at]);
  for (int run = 0; run < RUNS; ++run) {
    const double seconds = run_once();
    size_t wrong = 0;
    for (size_t at = 0; at < COUNT(arrays); ++at) wrong += count_wrong_values(at);
    if (wrong > 0) return 1;
    if (run == 0 || seconds < best) best = seconds;
  }
  printf("PASSED: %.3f ms, the best of %d runs\n", best * 1e3, RUNS);
  return 0;
}

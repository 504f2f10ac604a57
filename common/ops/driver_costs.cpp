// What a driver itself costs, and the device's arithmetic.

#include <fmt/format.h>

#include <random>

#include "clgauge/clgauge.hpp"
#include "fma.cl.hpp"
#include "launch.cl.hpp"
#include "ops/exact_sums.hpp"
#include "program_build.cl.hpp"

namespace clgauge::ops {

template <class T>
struct launch : operation {
  const T mark = static_cast<T>(scramble(row.seed));
  output<T> y;

  void reference() { std::ranges::fill(y.expected, mark); }
  double bytes() const { return 0; }
};
CLGAUGE_OPERATION(launch, int32_t)
    .description("A trivial kernel's round trip: the floor under small rows")
    .sizes({1});

CLGAUGE_IMPLEMENTATION(launch, kernel) {
  return kernel(row, launch_cl, "write_mark")
      .arguments(op.y, op.mark, cl_ulong{row.n})
      .over({row.n});
}

/// The work lies elsewhere, and a copy proves that it was done.
template <class T>
struct proven_by_copy {
  input<T> x;
  output<T> y;

  void reference() { std::ranges::copy(x.host, y.expected.begin()); }
  double bytes() const { return 0; }
  std::string cannot_run() const {
    return x.size() == 0 ? "OpenCL has no empty buffer or launch" : "";
  }
};

template <class T>
using buffer_create = proven_by_copy<T>;
CLGAUGE_OPERATION(buffer_create, int32_t)
    .description("Creates a buffer and copies into it, since drivers allocate at first use")
    .sizes({1 << 12, 1 << 20, 1 << 24});

CLGAUGE_IMPLEMENTATION(buffer_create, boost, .works_on_host = true, .one_at_a_time = true) {
  const auto created = std::make_shared<compute::buffer>();
  const std::size_t bytes = row.n * sizeof(T);
  call create([=, &op, &queue, &context = row.device->context()] {
    *created = compute::buffer(context, bytes);
    queue.enqueue_copy_buffer(op.x.buffer(), *created, 0, 0, bytes);
  });
  create.before = [=] { *created = {}; };
  create.collect = [=, &op, &queue] {
    queue.enqueue_copy_buffer(*created, op.y.buffer(), 0, 0, bytes);
    // The next buffer may get this memory, and must not find the answer in it.
    const T spoiled = ~op.x.host[0];
    queue.enqueue_fill_buffer(*created, &spoiled, sizeof spoiled, 0, bytes);
  };
  return create;
}

template <class T>
using program_build = proven_by_copy<T>;
CLGAUGE_OPERATION(program_build, int32_t)
    .description("Builds a program that no cache holds, through its first launch")
    .sizes({64});

CLGAUGE_IMPLEMENTATION(program_build, kernel, .works_on_host = true) {
  return [&, entropy = std::make_shared<std::random_device>()] {
    const cl_ulong salt = std::uniform_int_distribution<cl_ulong>()(*entropy);
    const auto program = compute::program::build_with_source(
        fmt::format("#define T int\n#define SALT {}UL\n{}", salt, program_build_cl.text),
        row.device->context());
    compute::kernel copy = program.create_kernel("copy_if_salted");
    copy.set_args(op.x.buffer(), op.y.buffer(), salt, cl_ulong{row.n});
    queue.enqueue_1d_range_kernel(copy, 0, row.n, 0);
  };
}

template <class T>
struct fma {
  static constexpr int steps = 128;
  static constexpr int chains = 4;

  // Whole numbers throughout, so that fusing changes no bit, and a missed step changes the result.
  static constexpr T factor = 1;
  static constexpr T addend = 3;
  input<T> x{{.generate = fill_summands<T>}};
  output<T> y;

  void reference() {
    std::ranges::transform(x.host, y.expected.begin(), [](T start) {
      T sum = 0;
      for (int chain = 0; chain < chains; ++chain) sum += start + chain + steps * addend;
      return sum;
    });
  }
  double bytes() const { return 0; }
  double flops() const { return 2.0 * steps * chains * x.size(); }
};
CLGAUGE_OPERATION(fma, float, double)
    .description("512 multiply-adds for each element: bound by arithmetic")
    .max_default_size(1 << 20, 1 << 24);

CLGAUGE_IMPLEMENTATION(fma, kernel) {
  return kernel(row, fma_cl, "multiply_add", fmt::format("-w -DSTEPS={}", op.steps))
      .arguments(op.x, op.y, op.factor, op.addend, cl_ulong{row.n})
      .over({(row.n + 15) / 16},
            {std::min<std::size_t>(64, row.device->info().max_work_group_size())});
}

}  // namespace clgauge::ops

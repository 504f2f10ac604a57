// Makes the direct Boost.Compute call that shows each defect in docs/boost-compute-defects.md, on
// the device that BOOST_COMPUTE_DEFAULT_DEVICE names, or else on the library's default one.
//
// Above each call stand its cause and a fix. Files are named from boost/compute/algorithm/. For the
// bisection, merge, the set operations, mt19937, the CPU scan, tied extrema, the descending sort
// and the scratch memory, a patch at the named place makes the call right. The other fixes are
// untried.

#include <algorithm>
#include <boost/compute/algorithm.hpp>
#include <boost/compute/algorithm/nth_element.hpp>
#include <boost/compute/container/vector.hpp>
#include <boost/compute/iterator/constant_iterator.hpp>
#include <boost/compute/lambda.hpp>
#include <boost/compute/random/mersenne_twister_engine.hpp>
#include <climits>
#include <cmath>
#include <cstdlib>
#include <iomanip>
#include <iostream>
#include <numeric>
#include <random>
#include <string>
#include <vector>

namespace {

namespace compute = boost::compute;
using ints = compute::vector<int>;

struct outcome {
  template <class Got, class Right>
  outcome(Got got, Right right)
      : got(static_cast<int64_t>(got)), right(static_cast<int64_t>(right)) {}

  int64_t got;
  int64_t right;
};

/// The first count that a float cannot hold.
constexpr int past_float = (1 << 24) + 1;

ints repeated(std::size_t count, int value) { return {std::vector<int>(count, value)}; }

// front() and back() would read on a queue of their own, and so not wait for the call.
template <class T>
T first_of(const compute::vector<T>& values) {
  return values.begin().read(compute::system::default_queue());
}
int last_of(const ints& values) {
  return (values.end() - 1).read(compute::system::default_queue());
}

ints ones_then(std::size_t count, int last) {
  std::vector<int> values(count, 1);
  values.back() = last;
  return values;
}

// Work is split with `ceil(float(count) / parts)`, and a `float` cannot hold every count above
// 2^24. Where it rounds down, the last elements belong to no work-item. Powers of two hide this,
// and so do some numbers of CPU cores. Fix: `(count + parts - 1) / parts`, in integers. It is so in
// `../detail/work_size.hpp`, `detail/copy_on_device.hpp` for `transform`, and through it `unique`
// and `unique_copy`; `detail/reduce_on_cpu.hpp`, `detail/reduce_on_gpu.hpp`, `reduce.hpp` for
// `reduce`, `transform_reduce`, and `count` on a GPU; `detail/find_extrema_on_cpu.hpp` for
// `max_element`, `min_element`; `detail/find_if_with_atomics.hpp` for `find`, and through it
// `search`, `search_n`, `is_permutation` and `nth_element`; `detail/merge_sort_on_cpu.hpp`,
// `detail/merge_sort_on_gpu.hpp` for every sort on a CPU; sorts by a comparator on a GPU;
// `detail/reduce_by_key_with_scan.hpp` for `reduce_by_key` on a GPU.
outcome float_split_max_element() {
  const ints x = ones_then(past_float, 2);
  return {compute::max_element(x.begin(), x.end()) - x.begin(), past_float - 1};
}

outcome float_split_reduce() {
  const ints x = ones_then(past_float, 2);
  int sum = 0;
  compute::reduce(x.begin(), x.end(), &sum);
  return {sum, past_float + 1};
}

outcome float_split_transform() {
  ints x = ones_then(past_float, 2);
  compute::transform(x.begin(), x.end(), x.begin(), compute::lambda::_1 + 1);
  return {last_of(x), 3};
}

outcome float_split_find() {
  const ints x = ones_then(past_float, 2);
  return {compute::find(x.begin(), x.end(), 2) - x.begin(), past_float - 1};
}

outcome float_split_count() {
  const ints x = ones_then(past_float, 2);
  return {compute::count(x.begin(), x.end(), 2), 1};
}

outcome float_split_stable_sort() {
  ints x = ones_then(past_float, -1);
  compute::stable_sort(x.begin(), x.end(), compute::lambda::_1 < compute::lambda::_2);
  return {first_of(x), -1};
}

outcome float_split_reduce_by_key() {
  const ints ones = repeated(past_float, 1);
  ints keys = repeated(past_float, 0);
  ints sums = repeated(past_float, 0);
  compute::reduce_by_key(ones.begin(), ones.end(), ones.begin(), keys.begin(), sums.begin());
  return {first_of(sums), past_float};
}

// `detail/binary_find.hpp` builds its kernel once, before the loop, so the kernel keeps the first
// `search_first`. A second round, which starts once `(count - 1) / 127` exceeds 128, probes the
// start of the whole range again. From 16,384 elements on, `lower_bound` and `partition_point` are
// wrong for most answers, and `upper_bound` calls the same function. Fix: give each round its own
// offset.
outcome bisection() {
  std::vector<int> values(16384);
  std::iota(values.begin(), values.end(), 0);
  const ints x = values;
  return {compute::lower_bound(x.begin(), x.end(), 200) - x.begin(), 200};
}

// `nth_element.hpp` stops on `value == new_value`: when the wanted position holds a copy of the
// pivot, though smaller or greater elements may lie on the wrong side of it. Fix: partition the
// equal elements too, and stop when `nth` lies among them.
outcome nth_element_ties() {
  ints x = std::vector{0, 1, 0};
  compute::nth_element(x.begin(), x.begin() + 2, x.end());
  return {last_of(x), 1};
}

// `detail/serial_merge.hpp` tests `comp(j_value, k_value)`, so ties take the second range first. It
// serves up to 32,768 elements on a CPU and 2048 on a GPU; larger merges are stable. It also loads
// `first1[++j]` and `first2[++k]` one past each end. Fix: test `!comp(k_value, j_value)`, and load
// after the bounds test.
outcome merge_ties() {
  BOOST_COMPUTE_FUNCTION(bool, by_tens, (int a, int b), { return a / 10 < b / 10; });
  const ints first = repeated(1, 11);
  const ints second = repeated(1, 12);
  ints merged(2);
  compute::merge(first.begin(), first.end(), second.begin(), second.end(), merged.begin(), by_tens);
  return {last_of(merged), 12};
}

// `detail/balanced_path.hpp` bisects up to and including `b_end`, which may be `b_count`, and so
// reads `first2[b_count]`. If that memory holds a value that is not greater, and a tile ends inside
// the run of the second range's last value, it counts as one more element. `includes` and the four
// `set_*` calls share this kernel. Fix: start from `temp_end = b_end - 1`.
outcome set_overread() {
  const ints a = repeated(1024, 7);
  const ints b = repeated(2, 7);
  ints y(2048);
  const auto end =
      compute::set_intersection(a.begin(), a.end(), b.begin(), b.begin() + 1, y.begin());
  return {end - y.begin(), 1};
}

// `search.hpp`, `search_n.hpp` and `find_end.hpp` allocate text size − pattern size + 1 flags,
// which wraps around if the pattern is longer by two or more. Fix: return `t_last` if the pattern
// is longer.
outcome short_text() {
  const ints text = repeated(1, 7);
  const ints wanted = repeated(3, 7);
  return {compute::search(text.begin(), text.end(), wanted.begin(), wanted.end()) - text.begin(),
          1};
}

// `generate` in `../random/mersenne_twister_engine.hpp` takes up to 624 numbers from position `p`
// of the state, whatever `p` an earlier call left. It reads past the state's buffer once the calls
// together pass 624. Fix: take at most `n - p`, and renew the state when `p` reaches `n`.
outcome mt19937_second_call() {
  compute::mt19937 engine(compute::system::default_queue());
  compute::vector<cl_uint> y(624);
  engine.generate(y.begin(), y.end(), compute::system::default_queue());
  engine.generate(y.begin(), y.begin() + 1, compute::system::default_queue());
  std::mt19937 standard;
  standard.discard(624);
  return {first_of(y), standard()};
}

// `reduce.hpp` returns on `first == last` and leaves the result as it was, where `std::reduce`
// gives 0.
outcome empty_reduce() {
  const ints x;
  int sum = -1;
  compute::reduce(x.begin(), x.end(), &sum);
  return {sum, 0};
}

// `reverse_copy.hpp` and `mt19937::generate` launch a kernel of no work-items, which OpenCL before
// 2.1 defines as an error. PoCL, Oclgrind and NVIDIA's driver accept it, so `empty_launch` is right
// on them.
outcome empty_launch() {
  ints x = repeated(1, 7);
  return {compute::reverse_copy(x.begin(), x.begin(), x.begin()) - x.begin(), 0};
}

// `detail/scan_on_cpu.hpp` divides the range into compute units + 1 blocks, and returns after its
// first kernel if `compute_units < 2`. With one unit, the second half stays unwritten from 16,384 ×
// `sizeof(T)` elements on. `copy_if`, `remove`, the partitions, `unique`, `unique_copy` and
// `nth_element` scan their indices, and so fail from 65,536 elements on. Fix: remove the early
// return.
outcome one_unit_scan() {
  const ints x = repeated(65536, 1);
  ints y = repeated(x.size(), 0);
  compute::inclusive_scan(x.begin(), x.end(), y.begin());
  return {last_of(y), x.size()};
}

// `detail/scan_on_gpu.hpp` gives `write_scanned_output` only `result.get_buffer()`, so above 256
// elements it adds the blocks' sums at the wrong place if `result` has an offset. Fix: index
// through the iterator.
outcome scan_offset() {
  const ints x = repeated(257, 1);
  ints y = repeated(x.size() + 1, 0);
  compute::inclusive_scan(x.begin(), x.end(), y.begin() + 1);
  return {last_of(y), x.size()};
}

// In the first pass of `detail/find_extrema_with_reduce.hpp`, `acc_idx = compare_result ? acc_idx :
// idx` takes the later of equal elements. That matters once a work-item reads two. Fix: replace the
// accumulator only if the next element is better.
outcome tied_extrema() {
  const ints x = repeated(compute::system::default_device().compute_units() * 64 * 256 + 1, 7);
  return {compute::max_element(x.begin(), x.end()) - x.begin(), 0};
}

outcome max_beside_nan(std::size_t count, std::size_t greatest, std::size_t nan) {
  std::vector<float> values(count);
  values[greatest] = 1;
  values[nan] = NAN;
  const compute::vector<float> x = values;
  return {compute::max_element(x.begin(), x.end()) - x.begin(), greatest};
}

// A NaN breaks the ordering that the standard requires, but `std::max_element` passes over any that
// is not first. `detail/find_extrema_on_cpu.hpp` starts each block from its first element, so a NaN
// there hides the block. On a GPU, `compare_result ? mine : other` drops `mine` for a NaN.
outcome nan_opens_cpu_block() {
  const std::size_t units = std::max(compute::system::default_device().compute_units(), 2U);
  const std::size_t second_block = (65536 + units - 1) / units;
  return max_beside_nan(65536, second_block + 1, second_block);
}

outcome nan_in_gpu_tree() { return max_beside_nan(512, 1, 129); }

// `detail/radix_sort.hpp` orders signed keys downwards by `-x`, and `-INT_MIN` is `INT_MIN`, which
// so comes first. Fix: use `~x`.
outcome descending_sort() {
  ints x = ones_then(33, INT_MIN);
  compute::sort(x.begin(), x.end(), compute::greater<int>());
  return {last_of(x), INT_MIN};
}

// Kernels get `static_cast<uint_>(count)`, unchecked, as in `detail/reduce_on_cpu.hpp`. Fix: throw.
// clgauge leaves out `boost` rows from 2^31 elements on, since some kernels index with `int`.
outcome count_past_32_bits() {
  constexpr std::size_t count = (std::size_t{1} << 32) + 65536;
  const auto ones = compute::make_constant_iterator<cl_long>(1);
  cl_long sum = 0;
  compute::reduce(ones, ones + count, &sum);
  return {sum, count};
}

/// Oclgrind also claims to be a CPU, so the GPU's path is called by name.
// `detail/reduce_on_gpu.hpp` sizes `pong` as `count / vpt / tpb`, rounded down, and then writes
// that number rounded up. Oclgrind reports the invalid write. A driver that pads its buffers hides
// it. Fix: round up.
outcome reduce_scratch() {
  const ints x = repeated((1 << 20) + 1, 1);
  ints sum(1);
  compute::detail::reduce_on_gpu(x.begin(), x.end(), sum.begin(), compute::plus<int>(),
                                 compute::system::default_queue());
  return {last_of(sum), x.size()};
}

struct proof {
  std::string name;
  outcome (*run)();
  bool writes_out_of_bounds = false;  ///< Such a one runs only if it is named.
};

void report(const proof& proof) {
  std::cout << std::left << std::setw(28) << proof.name << std::flush;
  try {
    const auto [got, right] = proof.run();
    if (got == right) {
      std::cout << "right on this device\n";
    } else {
      std::cout << "WRONG: gives " << got << ", not " << right << '\n';
    }
  } catch (const compute::opencl_error& error) {
    std::cout << "THROWS: " << error.what() << '\n';
  }
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<proof> proofs{
      {"float_split_max_element", float_split_max_element},
      {"float_split_reduce", float_split_reduce},
      {"float_split_transform", float_split_transform},
      {"float_split_find", float_split_find},
      {"float_split_count", float_split_count},
      {"float_split_stable_sort", float_split_stable_sort},
      {"float_split_reduce_by_key", float_split_reduce_by_key},
      {"bisection", bisection},
      {"nth_element_ties", nth_element_ties},
      {"merge_ties", merge_ties},
      {"set_overread", set_overread},
      {"short_text", short_text},
      {"mt19937_second_call", mt19937_second_call},
      {"empty_reduce", empty_reduce},
      {"empty_launch", empty_launch},
      {"one_unit_scan", one_unit_scan},
      {"scan_offset", scan_offset},
      {"tied_extrema", tied_extrema},
      {"nan_opens_cpu_block", nan_opens_cpu_block},
      {"nan_in_gpu_tree", nan_in_gpu_tree},
      {"descending_sort", descending_sort},
      {"count_past_32_bits", count_past_32_bits},
      {"reduce_scratch", reduce_scratch, true},
  };
  const std::vector<std::string> names(argv + 1, argv + argc);
  for (const std::string& name : names) {
    if (std::ranges::count(proofs, name, &proof::name) > 0) continue;
    std::cerr << "No call is named '" << name << "'. Give none, or any of:\n";
    for (const proof& proof : proofs) std::cerr << "  " << proof.name << '\n';
    return 2;
  }
  const compute::device device = compute::system::default_device();
  std::cout << "Boost " << BOOST_LIB_VERSION << " on " << device.name() << ", "
            << device.compute_units() << " compute units\n";
  for (const proof& proof : proofs) {
    if (names.empty() ? !proof.writes_out_of_bounds : std::ranges::count(names, proof.name) > 0) {
      report(proof);
    }
  }
  // Oclgrind is gone before Boost.Compute's static objects are, and they would then crash in it.
  std::cout.flush();
  std::quick_exit(0);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}

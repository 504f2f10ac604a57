// Makes the direct Boost.Compute call that shows each defect in docs/boost-compute-defects.md, on
// the device that BOOST_COMPUTE_DEFAULT_DEVICE names, or else on the library's default one.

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

outcome bisection() {
  std::vector<int> values(16384);
  std::iota(values.begin(), values.end(), 0);
  const ints x = values;
  return {compute::lower_bound(x.begin(), x.end(), 200) - x.begin(), 200};
}

outcome nth_element_ties() {
  ints x = std::vector{0, 1, 0};
  compute::nth_element(x.begin(), x.begin() + 2, x.end());
  return {last_of(x), 1};
}

outcome merge_ties() {
  BOOST_COMPUTE_FUNCTION(bool, by_tens, (int a, int b), { return a / 10 < b / 10; });
  const ints first = repeated(1, 11);
  const ints second = repeated(1, 12);
  ints merged(2);
  compute::merge(first.begin(), first.end(), second.begin(), second.end(), merged.begin(), by_tens);
  return {last_of(merged), 12};
}

outcome set_overread() {
  const ints a = repeated(1024, 7);
  const ints b = repeated(2, 7);
  ints y(2048);
  const auto end =
      compute::set_intersection(a.begin(), a.end(), b.begin(), b.begin() + 1, y.begin());
  return {end - y.begin(), 1};
}

outcome short_text() {
  const ints text = repeated(1, 7);
  const ints wanted = repeated(3, 7);
  return {compute::search(text.begin(), text.end(), wanted.begin(), wanted.end()) - text.begin(),
          1};
}

outcome mt19937_second_call() {
  compute::mt19937 engine(compute::system::default_queue());
  compute::vector<cl_uint> y(624);
  engine.generate(y.begin(), y.end(), compute::system::default_queue());
  engine.generate(y.begin(), y.begin() + 1, compute::system::default_queue());
  std::mt19937 standard;
  standard.discard(624);
  return {first_of(y), standard()};
}

outcome empty_reduce() {
  const ints x;
  int sum = -1;
  compute::reduce(x.begin(), x.end(), &sum);
  return {sum, 0};
}

outcome empty_launch() {
  ints x = repeated(1, 7);
  return {compute::reverse_copy(x.begin(), x.begin(), x.begin()) - x.begin(), 0};
}

outcome one_unit_scan() {
  const ints x = repeated(65536, 1);
  ints y = repeated(x.size(), 0);
  compute::inclusive_scan(x.begin(), x.end(), y.begin());
  return {last_of(y), x.size()};
}

outcome scan_offset() {
  const ints x = repeated(257, 1);
  ints y = repeated(x.size() + 1, 0);
  compute::inclusive_scan(x.begin(), x.end(), y.begin() + 1);
  return {last_of(y), x.size()};
}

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

outcome nan_opens_cpu_block() {
  const std::size_t units = std::max(compute::system::default_device().compute_units(), 2U);
  const std::size_t second_block = (65536 + units - 1) / units;
  return max_beside_nan(65536, second_block + 1, second_block);
}

outcome nan_in_gpu_tree() { return max_beside_nan(512, 1, 129); }

outcome descending_sort() {
  ints x = ones_then(33, INT_MIN);
  compute::sort(x.begin(), x.end(), compute::greater<int>());
  return {last_of(x), INT_MIN};
}

outcome count_past_32_bits() {
  constexpr std::size_t count = (std::size_t{1} << 32) + 65536;
  const auto ones = compute::make_constant_iterator<cl_long>(1);
  cl_long sum = 0;
  compute::reduce(ones, ones + count, &sum);
  return {sum, count};
}

/// Oclgrind also claims to be a CPU, so the GPU's path is called by name.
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

#pragma once

#include <boost/compute/kernel.hpp>
#include <boost/compute/memory/local_buffer.hpp>
#include <concepts>
#include <string>
#include <type_traits>
#include <vector>

#include "clgauge/detail/array_argument.hpp"
#include "clgauge/kernel_source.hpp"
#include "clgauge/row.hpp"

namespace clgauge {

/// Work-items in each dimension. It takes any integers, since counts are unsigned and axes signed.
struct extents {
  extents(std::vector<std::size_t> sizes) : sizes(std::move(sizes)) {}

  template <std::integral... Sizes>
  extents(Sizes... each) : sizes{static_cast<std::size_t>(each)...} {}

  std::vector<std::size_t> sizes;
};

/// A kernel with its arguments and launch shape. Calling it enqueues it, so an implementation can
/// return one as its call.
class kernel {
 public:
  /// Builds `sources` as one program of OpenCL C 1.2, with `T` defined as the row's type. A
  /// `-cl-std` or `-D T=` in `build_options` replaces those defaults.
  kernel(const row& row, const std::vector<kernel_source>& sources, std::string name,
         const std::string& build_options = "");
  kernel(const row& row, const kernel_source& source, std::string name,
         const std::string& build_options = "")
      : kernel(row, std::vector{source}, std::move(name), build_options) {}

  /// Sets all arguments: arrays of the operation, Boost.Compute's `buffer`, `vector` and
  /// `local_buffer`, or values of the kernel's own types.
  template <class... Values>
  kernel& arguments(const Values&... values) {
    expect_arguments(sizeof...(values));
    std::size_t index = 0;
    (set(index++, values), ...);
    return *this;
  }

  template <class Value>
  void set(std::size_t index, const Value& value) {
    if constexpr (std::is_base_of_v<array_argument, Value>) {
      set_buffer(index, value.buffer());
    } else if constexpr (std::is_same_v<Value, compute::buffer>) {
      set_buffer(index, value);
    } else if constexpr (requires { value.get_buffer(), value.size(); }) {
      set_buffer(index, value.get_buffer());
    } else {
      static_assert(std::is_trivially_copyable_v<Value>, "not a kernel argument");
      set_bytes(index, sizeof value, &value);
    }
  }

  template <class Element>
  void set(std::size_t index, const compute::local_buffer<Element>& memory) {
    set_bytes(index, memory.size() * sizeof(Element), nullptr);
  }

  /// One to three dimensions. `items` is rounded up to whole work-groups; without `group`, the
  /// driver chooses them.
  kernel& over(const extents& items, const extents& group = {});

  /// Enqueues on `queue` instead of the row's.
  kernel& on(const compute::command_queue& queue);

  /// Throws `does_not_fit` if the driver says that the work-group, or the local memory of the
  /// kernel and its arguments so far, is too large. Some drivers launch more than they say.
  const kernel& expect_fit() const;

  void operator()() const;

 private:
  void expect_local_memory_fits() const;
  void expect_arguments(std::size_t given) const;
  void set_buffer(std::size_t index, const compute::buffer& buffer);
  void set_bytes(std::size_t index, std::size_t size, const void* value);

  std::string name_;
  compute::command_queue queue_;
  compute::kernel kernel_;
  std::vector<compute::buffer> buffers_;  ///< OpenCL does not keep a kernel's arguments alive.
  std::vector<std::size_t> global_;
  std::vector<std::size_t> local_;
  mutable bool has_launched_ = false;
};

}  // namespace clgauge

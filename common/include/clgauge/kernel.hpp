#pragma once

#include <boost/compute/image/image_sampler.hpp>
#include <boost/compute/kernel.hpp>
#include <boost/compute/memory/local_buffer.hpp>
#include <concepts>
#include <memory>
#include <span>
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

/// What a kernel takes as one argument. It is `unknown` if the driver keeps no declarations.
enum class parameter_kind {
  unknown,
  buffer,
  local_memory,
  image1d,
  image1d_buffer,
  image1d_array,
  image2d,
  image2d_array,
  image3d,
  sampler,
  value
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

  /// Builds `program` as it is.
  kernel(device& device, program_source program, std::string name);

  /// Sets all arguments: arrays of the operation; Boost.Compute's `buffer`, `vector`, images,
  /// `image_sampler` and `local_buffer`; or values of the kernel's own types. Each is checked
  /// against the kernel's declaration.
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
      set_memory(index, value.memory_object());
    } else if constexpr (std::is_base_of_v<compute::memory_object, Value>) {
      set_memory(index, value.get());
    } else if constexpr (requires { value.get_buffer(), value.size(); }) {
      set_memory(index, value.get_buffer().get());
    } else if constexpr (one_of<Value, cl_mem, std::nullptr_t>) {
      set_memory(index, value);
    } else if constexpr (one_of<Value, compute::image_sampler, cl_sampler>) {
      set_sampler(index, value);
    } else {
      static_assert(std::is_trivially_copyable_v<Value>, "not a kernel argument");
      set_value(index, std::as_bytes(std::span(&value, 1)), number_kind_of<Value>());
    }
  }

  template <class Element>
  void set(std::size_t index, const compute::local_buffer<Element>& memory) {
    set_local_memory(index, memory.size() * sizeof(Element));
  }

  enum class number_kind { other, integer, floating };

  static number_kind number_kind_of(const element_type& type) {
    return type.is_struct()   ? number_kind::other
           : type.is_floating ? number_kind::floating
                              : number_kind::integer;
  }

  /// Sets an argument whose type is known only at run time.
  void set_value(std::size_t index, std::span<const std::byte> bytes, number_kind kind);

  /// Passes a pointer `offset` bytes into `array`, which lies in shared virtual memory.
  void set_svm_pointer(std::size_t index, std::span<std::byte> array, std::size_t offset);

  /// Both throw std::invalid_argument: the first if the count is wrong, the second always.
  void expect_arguments(std::size_t given) const;
  [[noreturn]] void refuse(std::size_t index, const std::string& given) const;

  const compute::kernel& get() const { return kernel_; }

  /// One to three dimensions. `items` is rounded up to whole work-groups; without `group`, the
  /// driver chooses them.
  kernel& over(const extents& items, const extents& group = {});

  /// Without the rounding, so the last work-groups may be smaller. That needs OpenCL C 2.0.
  kernel& over_exactly(const extents& items, const extents& group);

  /// The global offset: the ID of the first work-item.
  kernel& offset_by(const extents& first_item);

  /// Enqueues on `queue` instead of the row's.
  kernel& on(const compute::command_queue& queue);

  /// Throws `does_not_fit` if the driver says that the work-group, or the local memory of the
  /// kernel and its arguments so far, is too large. Some drivers launch more than they say.
  const kernel& expect_fit() const;

  void operator()() const;

  /// As it was given to the driver. The sanitizer gives it to its own build of the kernel too.
  struct argument {
    parameter_kind kind = parameter_kind::unknown;
    std::size_t size = 0;
    std::vector<std::byte> value{};

    /// Unless this has no address, the driver got a pointer `svm_offset` bytes into it instead.
    std::span<std::byte> svm_array{};
    std::size_t svm_offset = 0;
  };

  // What a launch passes to the driver.
  const std::vector<argument>& arguments() const { return arguments_; }
  const std::vector<std::size_t>& global_offset() const { return offset_; }
  const std::vector<std::size_t>& global_size() const { return global_; }
  const std::vector<std::size_t>& local_size() const { return local_; }

 private:
  struct argument_kind {
    parameter_kind kind = parameter_kind::unknown;
    std::size_t size = 0;
    number_kind number = number_kind::other;
    bool operator==(const argument_kind&) const = default;
  };

  template <class Value>
  static number_kind number_kind_of() {
    if constexpr (element<Value>) {
      return number_kind_of(type_of<Value>());
    } else {
      return std::is_integral_v<Value> ? number_kind::integer : number_kind::other;
    }
  }

  bool is_first_of_its_kind(std::size_t index, const argument_kind& given);
  void expect_kind(std::size_t index, parameter_kind given) const;
  void expect_value_fits(std::size_t index, std::size_t size, number_kind kind) const;
  void expect_local_memory_fits() const;
  void expect_images_used_one_way() const;
  void set_memory(std::size_t index, cl_mem memory);
  void set_sampler(std::size_t index, cl_sampler sampler);
  void set_local_memory(std::size_t index, std::size_t bytes);
  void set_bytes(std::size_t index, std::size_t size, const void* value);
  void keep_alive(std::size_t index, std::shared_ptr<void> object);

  device* device_;
  std::shared_ptr<const program_source> program_;
  std::string name_;
  compute::command_queue queue_;
  compute::kernel kernel_;
  bool is_users_ = true;  ///< Rather than a built-in operation's.
  std::vector<argument> arguments_;
  std::vector<argument_kind> last_kinds_;
  std::vector<std::shared_ptr<void>> objects_;  ///< OpenCL does not keep arguments alive.
  std::map<std::size_t, cl_mem> images_;        ///< By the index of their argument.
  std::vector<std::size_t> offset_;
  std::vector<std::size_t> global_;
  std::vector<std::size_t> local_;
  mutable bool has_launched_ = false;
};

}  // namespace clgauge

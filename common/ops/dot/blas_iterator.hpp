#pragma once

#include <array>
#include <boost/compute/detail/meta_kernel.hpp>
#include <boost/compute/type_traits/is_device_iterator.hpp>
#include <boost/iterator/iterator_facade.hpp>

#include "ops/tuned/tuned.hpp"

namespace clgauge::ops {

/// A strided iterator for Boost.Compute's algorithms. Its own takes no negative stride, and writes
/// strides and offsets into the kernel's source, so that each pair needs a build.
template <class T>
class blas_iterator
    : public boost::iterator_facade<blas_iterator<T>, T, std::random_access_iterator_tag, T> {
 public:
  /// The element at `index`, as a piece of a kernel's source.
  template <class Index>
  struct expression {
    using result_type = T;
    blas_iterator from;
    Index index;

    friend compute::detail::meta_kernel& operator<<(compute::detail::meta_kernel& source,
                                                    const expression& element) {
      return element.from.write(source, element.index);
    }
  };

  explicit blas_iterator(const tuned::strided_buffer& vector) : values_(vector.buffer) {
    std::array layout{static_cast<cl_int>(vector.first), static_cast<cl_int>(vector.step)};
    layout_ = compute::buffer(values_.get_context(), sizeof layout,
                              CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, layout.data());
  }

  template <class Index>
  expression<Index> operator[](const Index& index) const {
    return {*this, index};
  }

  template <class Index>
  compute::detail::meta_kernel& write(compute::detail::meta_kernel& source,
                                      const Index& index) const {
    const std::string layout = source.get_buffer_identifier<cl_int>(layout_);
    return source << source.get_buffer_identifier<T>(values_) << "[" << layout << "[0] + " << layout
                  << "[1] * (" << static_cast<cl_int>(position_) << " + (int)(" << index << "))]";
  }

 private:
  friend class boost::iterator_core_access;

  T dereference() const { throw std::logic_error("a blas_iterator is read only by kernels"); }
  bool equal(const blas_iterator& other) const { return position_ == other.position_; }
  void increment() { ++position_; }
  void decrement() { --position_; }
  void advance(std::ptrdiff_t count) { position_ += count; }
  std::ptrdiff_t distance_to(const blas_iterator& other) const {
    return other.position_ - position_;
  }

  compute::buffer values_;
  compute::buffer layout_;
  std::ptrdiff_t position_ = 0;
};

}  // namespace clgauge::ops

template <class T>
struct boost::compute::is_device_iterator<clgauge::ops::blas_iterator<T>> : boost::true_type {};

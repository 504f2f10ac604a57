#pragma once

#include <boost/compute/iterator/buffer_iterator.hpp>
#include <boost/compute/types/complex.hpp>
#include <functional>
#include <optional>
#include <span>

#include "clgauge/detail/array_argument.hpp"

namespace clgauge {

template <class T>
struct array_options {
  std::optional<std::size_t> size{};  ///< The row's n unless given.

  /// Makes an input's data instead of `data_source::fill`. Inputs are made in the order of their
  /// declaration, so it may read earlier ones.
  std::function<void(std::span<T> values, const data_source& data)> generate{};

  bool on_host = false;  ///< The host's end of a transfer.

  /// Makes it an image on the device, whose pixels are its elements. It replaces `size`.
  std::optional<image_layout> image = std::nullopt;
};

/// What an implementation uses: the very memory that is timed and then checked.
template <element T>
class typed_array : public array_argument {
 public:
  compute::buffer_iterator<T> begin() const { return compute::make_buffer_iterator<T>(buffer()); }
  compute::buffer_iterator<T> end() const {
    return compute::make_buffer_iterator<T>(buffer(), size());
  }

  /// For implementations on the host or on a peer's memory, and for the host's end of a transfer.
  T* data() const { return reinterpret_cast<T*>(address()); }
  std::span<T> span() const { return {data(), size()}; }

 protected:
  typed_array(role role, array_options<T> options)
      : array_argument(type_of<T>(), role, options.size, options.on_host, options.image),
        generate_(std::move(options.generate)) {}

  std::span<T> view(std::byte* bytes) const { return {reinterpret_cast<T*>(bytes), size()}; }

  std::span<const T> generated(std::byte* bytes, const data_source& data) const {
    generate_ ? generate_(view(bytes), data) : data.fill(view(bytes));
    return view(bytes);
  }

 private:
  decltype(array_options<T>::generate) generate_;
};

/// Seeded data that a call reads and must not change.
template <element T>
class input : public typed_array<T> {
 public:
  explicit input(array_options<T> options = {})
      : typed_array<T>(array_argument::role::input, std::move(options)) {}

  std::span<const T> host;

 private:
  void adopt(std::byte* initial, std::byte* /*result*/, const data_source& data) override {
    host = this->generated(initial, data);
  }
};

/// Poisoned memory that a call must fill with what `reference()` puts into `expected`.
template <element T>
class output : public typed_array<T> {
 public:
  explicit output(array_options<T> options = {})
      : typed_array<T>(array_argument::role::output, std::move(options)) {}

  std::span<T> expected;

 private:
  void adopt(std::byte* /*initial*/, std::byte* result, const data_source& /*data*/) override {
    expected = this->view(result);
  }
};

/// Data that a call changes in place. They are restored, untimed, before each call. `expected`
/// starts as a copy of `host`.
template <element T>
class inout : public typed_array<T> {
 public:
  explicit inout(array_options<T> options = {})
      : typed_array<T>(array_argument::role::inout, std::move(options)) {}

  std::span<const T> host;
  std::span<T> expected;

 private:
  void adopt(std::byte* initial, std::byte* result, const data_source& data) override {
    host = this->generated(initial, data);
    expected = this->view(result);
  }
};

/// Memory for an implementation's own use. Only its guard zones are checked. It is spoiled before
/// each checked call, so no call can rely on what an earlier one left there.
template <element T>
class scratch : public typed_array<T> {
 public:
  explicit scratch(array_options<T> options = {})
      : typed_array<T>(array_argument::role::scratch, std::move(options)) {}

 private:
  void adopt(std::byte* /*initial*/, std::byte* /*result*/, const data_source& /*data*/) override {}
};

}  // namespace clgauge

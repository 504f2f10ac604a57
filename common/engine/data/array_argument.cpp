#include "clgauge/detail/array_argument.hpp"

#include <fmt/format.h>

#include <cstring>

#include "clgauge/detail/problem.hpp"
#include "engine/checks/block_checker.hpp"
#include "engine/checks/guards.hpp"
#include "engine/data/images.hpp"
#include "engine/data/svm.hpp"
#include "model/result.hpp"

namespace clgauge {

array_argument::array_argument(const element_type& type, role role, std::optional<std::size_t> size,
                               bool on_host, const std::optional<image_layout>& image)
    : argument(type, role == role::input    ? "input"
                     : role == role::output ? "output"
                     : role == role::inout  ? "in place"
                                            : "scratch"),
      role_(role),
      image_(image ? std::optional(with_format_for(type, *image)) : std::nullopt),
      size_(image ? image->pixels() : size.value_or(problem::declaring().row().n)),
      on_host_(on_host),
      kept_last_(size_) {}

const compute::buffer& array_argument::buffer() const {
  if (memory_object() != timed_->buffer.get())
    throw std::logic_error(label_ + " is an image, not a buffer");
  return timed_->buffer;
}

cl_mem array_argument::memory_object() const {
  if (!timed_ || timed_->elements != nullptr) {
    throw std::logic_error(label_ +
                           " is in no OpenCL buffer here; an implementation on the host "
                           "uses span(), and reference() uses host and expected");
  }
  return timed_->image.get() != nullptr ? timed_->image.get() : timed_->buffer.get();
}

std::byte* array_argument::address() const {
  if (!timed_ || timed_->elements == nullptr) {
    throw std::logic_error(label_ +
                           " has no address here; an implementation on the device uses "
                           "begin() or buffer(), and reference() uses host and expected");
  }
  return timed_->elements;
}

void array_argument::expect_in_reference(const char* function) const {
  if (!is_reference_done_) return;
  throw std::logic_error(fmt::format("{}: {}() belongs in reference()", label_, function));
}

void array_argument::keep(std::size_t first, std::size_t count) {
  expect_in_reference("keep");
  if (!is_checked() || first > size_ || count > size_ - first) {
    throw std::logic_error(label_ + ": keep() needs a range within an output");
  }
  kept_first_ = first;
  kept_last_ = first + count;
  if (role_ == role::inout) return;
  const std::size_t end = kept_last_ * type_.size;
  fill_with_guard_pattern({expected_.data(), first * type_.size});
  fill_with_guard_pattern({expected_.data() + end, bytes() - end});
}

void array_argument::any_order(std::size_t first, std::size_t last) {
  expect_in_reference("any_order");
  if (first > last || last > size_ || (!unordered_.empty() && first < unordered_.back().second)) {
    throw std::logic_error(label_ + ": any_order() needs ranges within it, from left to right");
  }
  if (last - first > 1) unordered_.emplace_back(first, last);
}

std::string array_argument::format_element(std::size_t index) const {
  std::vector<std::byte> value(type_.size);
  timed_->read(block::guard_bytes + index * type_.size, value);
  return type_.format(value.data());
}

const memory_space& array_argument::space_in(const placement& where) const {
  return on_host_ ? *where.host_side : *where.device_side;
}

footprint array_argument::measure(const placement& where) const {
  const auto element = static_cast<double>(type_.size);
  const double whole = static_cast<double>(size_) * element;
  const double written = static_cast<double>(kept_last_ - kept_first_) * element;
  const double host_copies =
      (has_initial_data() ? 1 : 0) + (is_checked() ? 1 : 0) + (image_ ? 1 : 0);
  const bool is_input = role_ == role::input || role_ == role::inout;
  return {.moved = (is_input ? whole : 0) + (is_checked() ? written : 0),
          .harness = host_copies * whole,
          .timed = (is_restored() ? 2 : 1) * whole,
          .allocation = whole + 2 * block::guard_bytes,
          .space = &space_in(where),
          .is_input = is_input,
          .is_output = is_checked(),
          .is_in_place = is_restored(),
          .elements = size_,
          .needs_fp64 = type_.needs_fp64,
          .image = image_ ? &*image_ : nullptr};
}

void array_argument::generate(const data_source& data) {
  if (has_initial_data()) initial_ = host_bytes::on_huge_pages(bytes());
  if (is_checked()) expected_ = host_bytes::on_huge_pages(bytes());
  adopt(initial_.data(), expected_.data(), data);
  if (role_ == role::inout) std::memcpy(expected_.data(), initial_.data(), bytes());
}

std::span<const std::byte> array_argument::slice(const host_bytes& copy, std::size_t first,
                                                 std::size_t last) const {
  return {copy.data() + first * type_.size, (last - first) * type_.size};
}

std::unique_ptr<block> array_argument::allocate() const {
  const bool is_opencl = space_ == &opencl_memory || space_ == &unguarded_opencl_memory;
  if (is_in_svm_ && is_opencl) return allocate_svm(*device_, bytes());
  return image_ && is_opencl ? allocate_image(*device_, *image_, type_.size)
                             : space_->allocate(*device_, bytes());
}

void array_argument::place(device& device, const placement& where) {
  if (device_ != &device || space_ != &space_in(where)) {
    release_memory();
    device_ = &device;
    space_ = &space_in(where);
    timed_ = allocate();
    if (is_restored()) pristine_ = allocate();
  }
  set_guards(guard_values::nan);
  if (timed_->filled_by != this) upload();
}

void array_argument::share_memory_of(argument& owner) {
  auto& other = static_cast<array_argument&>(owner);
  if (bytes() != other.bytes()) {
    throw std::logic_error(label_ + " must have the same size each time that a row is declared");
  }
  if (timed_ == other.timed_ && timed_->filled_by == this) return;
  device_ = other.device_;
  space_ = other.space_;
  timed_ = other.timed_;
  pristine_ = other.pristine_;
  upload();
}

void array_argument::release_memory() {
  timed_.reset();
  pristine_.reset();
  device_ = nullptr;
}

void array_argument::upload() {
  timed_->filled_by = this;
  if (!has_initial_data() || size_ == 0) return;
  timed_->write(block::guard_bytes, all_initial());
  if (pristine_) pristine_->write(block::guard_bytes, all_initial());
}

void array_argument::set_guards(guard_values values) {
  write_guards(*timed_, bytes(), type_, values, /*is_written=*/role_ != role::input);
}

void array_argument::change_guards(guard_values values) {
  expect_intact_guards();
  set_guards(values);
}

void array_argument::end_reference() {
  for (auto& [first, last] : unordered_) {
    first = std::clamp(first, kept_first_, kept_last_);
    last = std::clamp(last, kept_first_, kept_last_);
  }
}

std::span<const std::byte> array_argument::expected_bytes() const {
  if (!is_checked()) return {};
  return slice(expected_, kept_first_, kept_last_);
}

std::span<const std::byte> array_argument::initial_bytes() const {
  if (role_ != role::inout) return {};
  return slice(initial_, kept_first_, kept_last_);
}

std::span<const std::byte> array_argument::all_initial() const {
  return {initial_.data(), has_initial_data() ? bytes() : 0};
}

std::span<std::byte> array_argument::all_expected() const {
  return {expected_.data(), is_checked() ? bytes() : 0};
}

void array_argument::before_device_reference() {
  set_guards(guard_values::for_reference);
  if (!has_initial_data()) block_checker{*device_, *timed_, type_, {}}.set_all_bits(bytes());
}

void array_argument::after_device_reference() {
  block_checker{*device_, *timed_, type_, {}}.copy_to(all_expected());
  change_guards(guard_values::nan);
}

void array_argument::preset_output(preset values) {
  if (role_ == role::scratch) {
    // Timed calls find what the call before has left, and so do those that stand for them.
    if (values == preset::poison) block_checker{*device_, *timed_, type_, {}}.set_all_bits(bytes());
  } else if (is_restored()) {
    restore();
    // A restore that did nothing would have had us time a sort of sorted data.
    expect_unchanged("was not restored");
  } else if (role_ == role::output) {
    const block_checker checker{*device_, *timed_, type_, tolerance};
    checker.write_preset(values, kept_first_, expected_bytes());
    for (const auto& [first, last] : {std::pair(0UL, kept_first_), std::pair(kept_last_, size_)}) {
      if (first == last) continue;
      timed_->write(block::guard_bytes + first * type_.size, slice(expected_, first, last));
    }
  }
}

void array_argument::restore() {
  if (pristine_ && size_ > 0) timed_->copy_from(*pristine_, bytes());
}

void array_argument::check_output() {
  if (role_ == role::input) return;
  if (!is_checked()) return expect_intact_guards();
  const block_checker checker{*device_, *timed_, type_, tolerance};
  if (auto fault = checker.compare(kept_first_, expected_bytes(), unordered_)) {
    model::wrong_output& figures = fault->figures;
    figures.name = name_;
    if (image_) {
      const std::size_t line = figures.index / image_->width;
      figures.coordinates = {figures.index % image_->width, line % image_->height};
      figures.coordinates.push_back(line / image_->height);
      figures.coordinates.resize(type_of_image(*image_).extents());
    }
    throw wrong_outputs(
        fmt::format("{} is wrong: {}\n{}{}", label_, fault->text, largest_error_words(figures),
                    unordered_.empty() ? "" : "; these indices are those of the expected order"),
        {figures});
  }
  for (const auto& [first, last] : {std::pair(0UL, kept_first_), std::pair(kept_last_, size_)}) {
    if (role_ == role::inout) break;
    const block_checker exact{*device_, *timed_, type_, {}};
    if (const auto fault = exact.compare(first, slice(expected_, first, last))) {
      throw wrong_result(fmt::format("{} was written outside its result: {}", label_, fault->text));
    }
  }
  expect_intact_guards();
}

void array_argument::check_input() {
  if (role_ == role::input) expect_unchanged("was changed");
}

void array_argument::expect_unchanged(const char* fault) {
  const block_checker exact{*device_, *timed_, type_, {}};
  if (const auto change = exact.compare(0, slice(initial_, 0, size_))) {
    throw wrong_result(fmt::format("{} {}: {}", label_, fault, change->text));
  }
  expect_intact_guards();
}

void array_argument::expect_intact_guards() {
  if (const auto fault = check_guards(*timed_, bytes(), type_)) {
    throw wrong_result(fmt::format("{} {}", label_, *fault));
  }
}

void array_argument::download(std::span<std::byte> elements) const {
  if (size_ > 0) timed_->read(block::guard_bytes, elements);
}

void array_argument::describe(model::array_info& info) const {
  info.role = role_ == role::input    ? "input"
              : role_ == role::output ? "output"
              : role_ == role::inout  ? "inout"
                                      : "scratch";
  info.bytes = bytes();
  info.any_order = !unordered_.empty();
}

void array_argument::dump(const std::filesystem::path& stem) {
  if (initial_.data() != nullptr) save_array(stem, "input", type_, slice(initial_, 0, size_));
  if (expected_.data() != nullptr) save_array(stem, "expected", type_, slice(expected_, 0, size_));
  if (!is_checked() || !timed_) return;
  const host_bytes got(bytes());
  download({got.data(), bytes()});
  save_array(stem, "output", type_, slice(got, 0, size_));
}

}  // namespace clgauge

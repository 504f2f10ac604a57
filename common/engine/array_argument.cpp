#include "clgauge/detail/array_argument.hpp"

#include <fmt/format.h>

#include <cstring>

#include "clgauge/detail/problem.hpp"
#include "engine/comparison.hpp"

namespace clgauge {

array_argument::array_argument(const element_type& type, role role, std::optional<std::size_t> size,
                               bool on_host)
    : argument(type, role == role::input    ? "input"
                     : role == role::output ? "output"
                                            : "in place"),
      role_(role),
      size_(size.value_or(problem::declaring().row().n)),
      on_host_(on_host),
      kept_last_(size_) {}

const compute::buffer& array_argument::buffer() const {
  if (!timed_ || timed_->elements != nullptr) {
    throw std::logic_error(label_ +
                           " is in no OpenCL buffer here; an implementation on the host "
                           "uses span(), and reference() uses host and expected");
  }
  return timed_->buffer;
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
  if (role_ == role::input || first > size_ || count > size_ - first) {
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
  const double copies = role_ == role::inout ? 2 : 1;
  return {.moved = (role_ == role::output ? 0 : whole) + (role_ == role::input ? 0 : written),
          .harness = copies * whole,
          .timed = copies * whole,
          .allocation = whole + 2 * block::guard_bytes,
          .space = &space_in(where),
          .is_input = role_ != role::output,
          .is_output = role_ != role::input,
          .is_in_place = role_ == role::inout};
}

void array_argument::generate(const data_source& data) {
  if (role_ != role::output) initial_ = host_bytes::on_huge_pages(bytes());
  if (role_ != role::input) expected_ = host_bytes::on_huge_pages(bytes());
  adopt(initial_.data(), expected_.data(), data);
  if (role_ == role::inout) std::memcpy(expected_.data(), initial_.data(), bytes());
}

std::span<const std::byte> array_argument::slice(const host_bytes& copy, std::size_t first,
                                                 std::size_t last) const {
  return {copy.data() + first * type_.size, (last - first) * type_.size};
}

std::unique_ptr<block> array_argument::allocate() const {
  std::unique_ptr<block> memory = space_->allocate(*device_, bytes());
  write_guards(*memory, bytes());
  if (role_ != role::output && size_ > 0) {
    memory->write(block::guard_bytes, slice(initial_, 0, size_));
  }
  return memory;
}

void array_argument::place(device& device, const placement& where) {
  if (space_ == &space_in(where)) return;
  device_ = &device;
  space_ = &space_in(where);
  timed_.reset();
  pristine_.reset();
  timed_ = allocate();
  if (role_ == role::inout) pristine_ = allocate();
}

void array_argument::end_reference() {
  for (auto& [first, last] : unordered_) {
    first = std::clamp(first, kept_first_, kept_last_);
    last = std::clamp(last, kept_first_, kept_last_);
  }
}

std::span<const std::byte> array_argument::expected_bytes() const {
  if (role_ == role::input) return {};
  return slice(expected_, kept_first_, kept_last_);
}

std::span<const std::byte> array_argument::initial_bytes() const {
  if (role_ != role::inout) return {};
  return slice(initial_, kept_first_, kept_last_);
}

void array_argument::preset_output(preset values) {
  if (role_ == role::inout) {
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
  const block_checker checker{*device_, *timed_, type_, tolerance};
  if (const auto fault = checker.compare(kept_first_, expected_bytes(), unordered_)) {
    throw wrong_result(fmt::format("{} is wrong: {}", label_, *fault));
  }
  for (const auto& [first, last] : {std::pair(0UL, kept_first_), std::pair(kept_last_, size_)}) {
    if (role_ == role::inout) break;
    const block_checker exact{*device_, *timed_, type_, {}};
    if (const auto fault = exact.compare(first, slice(expected_, first, last))) {
      throw wrong_result(fmt::format("{} was written outside its result: {}", label_, *fault));
    }
  }
  expect_intact_guards();
}

void array_argument::check_input() {
  if (role_ == role::input) expect_unchanged("was changed");
}

void array_argument::expect_unchanged(const char* fault) {
  const block_checker exact{*device_, *timed_, type_, {}};
  if (const auto difference = exact.compare(0, slice(initial_, 0, size_))) {
    throw wrong_result(fmt::format("{} {}: {}", label_, fault, *difference));
  }
  expect_intact_guards();
}

void array_argument::expect_intact_guards() {
  if (const auto fault = check_guards(*timed_, bytes(), type_)) {
    throw wrong_result(fmt::format("{} {}", label_, *fault));
  }
}

void array_argument::dump(const std::filesystem::path& stem) {
  if (initial_.data() != nullptr) save_array(stem, "input", type_, slice(initial_, 0, size_));
  if (expected_.data() != nullptr) save_array(stem, "expected", type_, slice(expected_, 0, size_));
  if (role_ == role::input || !timed_) return;
  const host_bytes got(bytes());
  if (size_ > 0) timed_->read(block::guard_bytes, {got.data(), bytes()});
  save_array(stem, "output", type_, slice(got, 0, size_));
}

}  // namespace clgauge

#pragma once

#include "clgauge/detail/array_argument.hpp"

namespace clgauge {

/// One value that a call must leave on the host.
class scalar_argument : public argument {
 public:
  /// For an implementation whose device writes the value to host memory by itself: it is at
  /// `address` once the queue has finished.
  void arrives_at(void* address) { location_ = static_cast<std::byte*>(address); }

 protected:
  scalar_argument(const element_type& type, const char* role, void* value, const void* expected);

  virtual std::string format(const std::byte* value) const { return type_.format(value); }

 private:
  footprint measure(const placement& /*where*/) const override { return {.is_output = true}; }
  void generate(const data_source& /*data*/) override {}
  void place(device& /*device*/, const placement& /*where*/) override { location_ = own_; }
  void share_memory_of(argument& owner) override {
    location_ = static_cast<scalar_argument&>(owner).location_;
  }
  void end_reference() override {
    expected_.assign(reference_value_, reference_value_ + type_.size);
  }
  std::span<const std::byte> expected_bytes() const override { return expected_; }
  void preset_output(preset values) override;
  void check_output() override;
  void dump(const std::filesystem::path& stem) override;
  void describe(model::array_info& info) const override;

  std::byte* own_;
  std::byte* location_;
  const std::byte* reference_value_;
  std::vector<std::byte> expected_;  ///< A copy, which an implementation cannot change by mistake.
};

/// A sum, a count or a truth value: the call assigns `value`.
template <element T>
class result : public scalar_argument {
 public:
  result() : result("result") {}

  T value{};
  T expected{};

 protected:
  explicit result(const char* role) : scalar_argument(type_of<T>(), role, &value, &expected) {}
};

/// An index into `array`: what a search found, or where an output ends. The value there is
/// verified with the array, outside the time.
class position : public result<uint64_t> {
 public:
  explicit position(const array_argument& array) : result("position"), array_(array) {}

 private:
  std::string format(const std::byte* bytes) const override;

  const array_argument& array_;
};

}  // namespace clgauge

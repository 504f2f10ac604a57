#pragma once

#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "clgauge/detail/argument.hpp"

namespace clgauge {

/// An array of any element type. `input`, `output` and `inout` add the types.
class array_argument : public argument {
 public:
  std::size_t size() const { return size_; }

  /// The timed OpenCL buffer. Throws in an implementation that runs on other memory.
  const compute::buffer& buffer() const;

  /// The timed OpenCL buffer or image, likewise.
  cl_mem memory_object() const;

  /// For `reference()`: the result is these elements alone. The others of an output must stay
  /// untouched; those of an in-place argument may hold anything.
  void keep(std::size_t count) { keep(0, count); }
  void keep(std::size_t first, std::size_t count);

  /// For `reference()`: [first, last) may hold the expected elements in any order. Ranges must be
  /// given from left to right. What lies outside the kept elements is ignored.
  void any_order(std::size_t first, std::size_t last);

  /// The element at `index` of the timed memory, for messages.
  std::string format_element(std::size_t index) const;

 protected:
  enum class role {
    input,
    output,
    inout,
    scratch,          ///< Neither given nor checked.
    restored_scratch  ///< Has initial data, like `inout`, but is not checked.
  };

  array_argument(const element_type& type, role role, std::optional<std::size_t> size, bool on_host,
                 const std::optional<image_layout>& image = std::nullopt);

  /// The timed memory, where it has an address. Throws in OpenCL memory.
  std::byte* address() const;

  /// Takes the harness's copies, and fills the first. Each is null if the role has none.
  virtual void adopt(std::byte* initial, std::byte* expected, const data_source& data) = 0;

  /// Around a reference that runs on the device, in the memory that is timed later. The first sets
  /// every bit of an output, and gives the guard zones other values than a timed call finds. The
  /// second checks those, and takes what an output holds as expected.
  void before_device_reference();
  void after_device_reference();

  /// The harness's copies. Each is empty if the role has none.
  std::span<const std::byte> all_initial() const;
  std::span<std::byte> all_expected() const;

  void describe(model::array_info& info) const override;

  /// Reads all elements of the timed memory.
  void download(std::span<std::byte> elements) const;

  /// The timed elements, if `is_in_svm_`. Only the device may touch them.
  std::span<std::byte> svm_elements() const { return {timed_->svm, bytes()}; }

  /// Puts it in shared virtual memory, instead of a buffer.
  bool is_in_svm_ = false;

 private:
  footprint measure(const placement& where) const override;
  void generate(const data_source& data) override;
  void place(device& device, const placement& where) override;
  void share_memory_of(argument& owner) override;
  void release_memory() override;
  void upload() override;
  void change_guards(guard_values values) override;
  void end_reference() override;
  std::span<const std::byte> expected_bytes() const override;
  std::span<const std::byte> initial_bytes() const override;
  void preset_output(preset values) override;
  void restore() override;
  void check_output() override;
  void check_input() override;
  void dump(const std::filesystem::path& stem) override;

  bool has_initial_data() const { return role_ != role::output && role_ != role::scratch; }
  bool is_checked() const { return role_ == role::output || role_ == role::inout; }
  bool is_restored() const { return role_ == role::inout || role_ == role::restored_scratch; }
  std::size_t bytes() const { return size_ * type_.size; }
  const memory_space& space_in(const placement& where) const;
  std::unique_ptr<block> allocate() const;
  std::span<const std::byte> slice(const host_bytes& copy, std::size_t first,
                                   std::size_t last) const;
  void expect_in_reference(const char* function) const;
  void expect_unchanged(const char* fault);
  void expect_intact_guards();
  void set_guards(guard_values values);

  role role_;
  std::optional<image_layout> image_;
  std::size_t size_;
  bool on_host_;
  std::size_t kept_first_ = 0;
  std::size_t kept_last_;
  std::vector<std::pair<std::size_t, std::size_t>> unordered_;
  host_bytes initial_;
  host_bytes expected_;
  device* device_ = nullptr;
  const memory_space* space_ = nullptr;
  std::shared_ptr<block> timed_;
  std::shared_ptr<block> pristine_;  ///< Restores an in-place argument without a transfer.
};

}  // namespace clgauge

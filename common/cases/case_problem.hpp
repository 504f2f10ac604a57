#pragma once

#include <deque>
#include <memory>

#include "cases/case_array.hpp"
#include "cases/rounding.hpp"
#include "clgauge/detail/registry.hpp"

namespace clgauge::cases {

const run_description& run_of(const description& described, const row& row);

/// A case at one shape: what `problem_of` is to an operation in C++.
class case_problem final : public problem {
 public:
  /// `reference_device` is a choice as for --device, or empty for the row's own device. Throws
  /// usage_error if an expression is wrong for this row.
  case_problem(const description& described, const clgauge::row& row, std::string reference_device);

  const std::deque<case_array>& arrays() const { return arrays_; }
  const description& described() const { return described_; }

  /// For a recording that leaves clgauge: sets the tolerances that it would get on another device.
  /// If there is a reference device, the expected outputs become what the kernel gives there.
  /// Returns each array's `rounding_errors::by_lane`.
  std::vector<std::vector<double>> expect_what_holds_on_any_device();

  std::size_t size() const override;
  double bytes() const override;
  double flops() const override;
  std::string cannot_run() const override;
  bool has_other_inputs() const override;
  void expect_meaningful_checks() const override;
  bool may_fit_tolerances() const override;
  bool fit_tolerances_to_data() override;
  void allow_other_rounding() override;
  void check_outputs() override;

 private:
  void run_reference() override;
  constant_rule rule_for_constants() const override;
  bool has_cases_own_shape() const;
  device& device_for_reference() const;
  void run_reference_kernels();
  void set_tolerances();
  bool may_round_differently() const;
  void fit_tolerances_to_pattern();
  void excuse_rounding();

  /// Runs the row's kernels several times there, and calls `use` for each array.
  void with_rounding_errors(device& device,
                            const std::function<void(case_array&, const rounding_errors&)>& use);

  /// The same problem on other data, without a check of its own.
  std::unique_ptr<case_problem> solved_for(const std::string& pattern, double nudged_by) const;

  /// The same problem, whose expected outputs are what the row's own kernels give when their
  /// source starts with `prelude`.
  std::unique_ptr<case_problem> as_computed(device& device, double nudged_by,
                                            const std::string& prelude) const;
  call prepare_reference(device& device) const;
  void expect_reference_to_prove_something() const;
  double amount(const formula& per_call) const;

  const description& described_;
  std::string reference_device_;
  std::string why_forbidden_;
  std::deque<case_array> arrays_;
  bool is_only_for_comparison_ = false;  ///< No call is checked against its reference.
};

}  // namespace clgauge::cases

#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "clgauge/detail/argument.hpp"
#include "clgauge/row.hpp"

namespace clgauge {

/// An operation's struct for one size, type and input, as the harness sees it. Making one only
/// declares: nothing is allocated before `generate_inputs`.
class problem {
 public:
  problem(const problem&) = delete;
  problem& operator=(const problem&) = delete;
  virtual ~problem();

  /// The problem whose struct is being constructed. Throws if there is none.
  static problem& declaring();

  /// Returns the argument's number, from 1.
  std::size_t add(argument& argument);

  const clgauge::row& row() const { return row_; }
  std::vector<footprint> footprints(const placement& where) const;
  bool works_in_place() const;
  bool has_opencl_arrays() const;

  /// If these data and their reference serve `next` too, makes that its row and returns true.
  bool reuse_for(const clgauge::row& next);

  /// The row's n, or for a case the elements of its largest array.
  virtual std::size_t size() const { return row_.n; }

  /// Per call. Bytes may depend on the data, and are an upper bound until the reference has run.
  virtual double bytes() const;
  virtual double flops() const = 0;

  /// Why this problem cannot be posed, or "".
  virtual std::string cannot_run() const = 0;

  /// Whether another seed gives other inputs, for which the reference can be computed too.
  virtual bool has_other_inputs() const;

  void generate_inputs() { generate_inputs(row_.seed); }
  void generate_inputs(std::uint64_t seed);
  void compute_reference();

  /// Keeps what is already in the right memory.
  void place(device& device, const placement& where);

  /// Puts this problem's data into the memory of `owner`, which is the same problem with other
  /// data. The calls that were prepared for `owner` are then checked against this one's reference.
  void share_memory_of(problem& owner);
  void release_memory();
  void upload();

  /// Takes over each tolerance that the implementation has set on `owner`.
  void copy_implementations_tolerances(const problem& owner);
  void change_guards(guard_values values);

  /// Throws if there is no output, or if a tolerance accepts an output that took no work.
  virtual void expect_meaningful_checks() const;

  /// After a mismatch: widens tolerances that were written for other data or another compiler, and
  /// returns whether it has. Throws model::row_error to leave out data that the reference cannot
  /// take.
  virtual bool fit_tolerances_to_data() { return false; }
  virtual bool may_fit_tolerances() const { return false; }

  /// Until the data are next placed, accepts results that another compiler may round differently.
  virtual void allow_other_rounding() {}

  /// Whether the expected elements of each output are all equal, as a single value is.
  bool expects_uniform_outputs() const;

  void preset_outputs(preset values);
  void restore();
  virtual void check_outputs();
  void check_inputs();
  void dump(const std::filesystem::path& folder);
  std::vector<model::array_info> describe_arguments() const;

 protected:
  explicit problem(clgauge::row row);
  void end_declaration();

  /// False for the second set of data, which has another seed than the row.
  bool has_rows_own_data() const { return data_seed_ == row_.seed; }

  /// What becomes of a row whose tolerance accepts one constant for a whole output.
  enum class constant_rule { fails, is_left_out, passes };

 private:
  virtual void run_reference() = 0;

  virtual constant_rule rule_for_constants() const { return constant_rule::fails; }

  clgauge::row row_;
  std::uint64_t data_seed_ = 0;
  std::vector<argument*> arguments_;
};

/// An optional base of an operation's struct, for those that size their arguments or read axes.
struct operation {
  const clgauge::row& row = problem::declaring().row();
  const std::size_t n = row.n;
};

template <class Operation>
class problem_of final : public problem {
 public:
  explicit problem_of(const clgauge::row& row) : problem(row) { end_declaration(); }

  double bytes() const override {
    if constexpr (requires { op.bytes(); }) return static_cast<double>(op.bytes());
    return problem::bytes();
  }

  double flops() const override {
    if constexpr (requires { op.flops(); }) return static_cast<double>(op.flops());
    return 0;
  }

  std::string cannot_run() const override {
    if constexpr (requires { op.cannot_run(); }) return op.cannot_run();
    return "";
  }

  // Mutable, so that a `bytes()` without `const` is found too.
  mutable Operation op;

 private:
  void run_reference() override {
    if constexpr (requires { op.reference(); }) op.reference();
  }
};

}  // namespace clgauge

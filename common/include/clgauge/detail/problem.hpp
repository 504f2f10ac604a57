#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "clgauge/detail/argument.hpp"
#include "clgauge/row.hpp"

namespace clgauge {

/// An operation's struct for one size, type and input, as the harness sees it. Making one only
/// declares: nothing is allocated before `generate`.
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

  /// Per call. Bytes may depend on the data, and are then an upper bound until `generate`.
  virtual double bytes() const;
  virtual double flops() const = 0;

  /// Why this problem cannot be posed, or "".
  virtual std::string cannot_run() const = 0;

  /// Makes the inputs and runs the reference.
  void generate();

  /// Keeps what is already in the right memory.
  void place(device& device, const placement& where);

  void poison();
  void restore();
  void check_outputs();
  void check_inputs();
  void dump(const std::filesystem::path& folder);

 protected:
  explicit problem(clgauge::row row);
  void end_declaration();

 private:
  virtual void run_reference() = 0;

  clgauge::row row_;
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

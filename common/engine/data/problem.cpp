#include "clgauge/detail/problem.hpp"

#include <fmt/format.h>

#include <cmath>
#include <ranges>
#include <stdexcept>

#include "clgauge/detail/registry.hpp"
#include "engine/checks/idle_answers.hpp"
#include "engine/checks/wrong_output.hpp"

namespace clgauge {
namespace {

thread_local problem* being_declared = nullptr;

}  // namespace

problem::problem(clgauge::row row) : row_(std::move(row)) {
  row_.was_tuning_read = false;
  being_declared = this;
}

problem::~problem() { end_declaration(); }

void problem::end_declaration() {
  if (being_declared == this) being_declared = nullptr;
}

problem& problem::declaring() {
  if (being_declared == nullptr) {
    throw std::logic_error("inputs and outputs can only be members of an operation's struct");
  }
  return *being_declared;
}

std::size_t problem::add(argument& argument) {
  arguments_.push_back(&argument);
  return arguments_.size();
}

std::vector<footprint> problem::footprints(const placement& where) const {
  std::vector<footprint> all(arguments_.size());
  std::ranges::transform(arguments_, all.begin(),
                         [&](const argument* argument) { return argument->measure(where); });
  return all;
}

bool problem::works_in_place() const {
  return std::ranges::any_of(footprints({}), &footprint::is_in_place);
}

bool problem::has_opencl_arrays() const {
  const auto arguments = footprints(*row_.implementation->options.memory);
  return std::ranges::count(arguments, &opencl_memory, &footprint::space) > 0;
}

bool problem::reuse_for(const clgauge::row& next) {
  const auto problem_of = [](const clgauge::row& row) {
    return std::tie(row.operation, row.type, row.n, row.pattern, row.seed, row.operation_axes);
  };
  if (problem_of(row_) != problem_of(next)) return false;
  if (row_.was_tuning_read && row_.implementation_axes != next.implementation_axes) return false;
  row_.implementation = next.implementation;
  row_.implementation_axes = next.implementation_axes;
  return true;
}

double problem::bytes() const {
  double moved = 0;
  for (const footprint& footprint : footprints({})) moved += footprint.moved;
  return moved;
}

bool problem::has_other_inputs() const {
  const bool is_unseeded =
      row_.pattern == "equal" || row_.pattern == "ascending" || row_.pattern == "descending";
  return !is_unseeded && std::ranges::any_of(footprints({}), &footprint::is_input);
}

void problem::generate_inputs(uint64_t seed) {
  data_seed_ = seed;
  for (argument* argument : arguments_) {
    seed = scramble(seed + 1);
    argument->generate({row_.pattern, seed});
  }
}

void problem::compute_reference() {
  run_reference();
  for (argument* argument : arguments_) {
    argument->end_reference();
    argument->is_reference_done_ = true;
    argument->tolerance_from_reference_ = argument->tolerance;
  }
}

void problem::place(device& device, const placement& where) {
  for (argument* argument : arguments_) {
    argument->tolerance = argument->tolerance_from_reference_;
    argument->place(device, where);
  }
}

void problem::share_memory_of(problem& owner) {
  for (const auto& [own, other] : std::views::zip(arguments_, owner.arguments_)) {
    own->share_memory_of(*other);
  }
}

void problem::release_memory() {
  for (argument* argument : arguments_) argument->release_memory();
}

void problem::upload() {
  for (argument* argument : arguments_) argument->upload();
}

void problem::copy_implementations_tolerances(const problem& owner) {
  for (const auto& [own, other] : std::views::zip(arguments_, owner.arguments_)) {
    const bool is_set = other->tolerance != other->tolerance_from_reference_;
    own->tolerance = is_set ? other->tolerance : own->tolerance_from_reference_;
  }
}

void problem::change_guards(guard_values values) {
  for (argument* argument : arguments_) argument->change_guards(values);
}

void problem::expect_meaningful_checks() const {
  if (!(std::isfinite(bytes() + flops()) && bytes() >= 0 && flops() >= 0)) {
    throw std::logic_error("the operation's bytes() or flops() is negative or not finite");
  }
  if (std::ranges::none_of(footprints({}), &footprint::is_output)) {
    throw wrong_result("the operation has no output, inout or result, so nothing can be checked");
  }
  for (const argument* argument : arguments_) {
    const idle_answers output{argument->type_, argument->tolerance, argument->expected_bytes()};
    const char* answer = output.accepts_zeros() ? "all zeros"
                         : output.accepts_unchanged(argument->initial_bytes())
                             ? "the unchanged input"
                             : nullptr;
    bool may_fail = row_.pattern == model::default_input;
    const char* advice = "";
    if (answer == nullptr) {
      if (rule_for_constants() == constant_rule::passes || !output.accepts_a_constant()) continue;
      answer = "one constant everywhere";
      advice = "; narrow it, or choose data or sizes at which the results lie further apart";
      may_fail = may_fail && rule_for_constants() == constant_rule::fails;
    }
    const std::string why = fmt::format(
        "{} has a tolerance (absolute {:g}, relative {:g}) so wide that {} would pass{}",
        argument->label_, output.tolerance.absolute, output.tolerance.relative, answer, advice);
    // A sound tolerance can cover a few values by chance, or the rounding errors that are all that
    // regular data leave. Such a row proves nothing, but is no mistake.
    constexpr std::size_t too_many_for_chance = 16;
    const std::size_t count = argument->expected_bytes().size() / argument->type_.size;
    if (count >= too_many_for_chance && may_fail) throw wrong_result(why);
    throw model::row_error(model::status::left_out, why);
  }
}

bool problem::expects_uniform_outputs() const {
  return std::ranges::all_of(arguments_, [](const argument* argument) {
    const std::span<const std::byte> bytes = argument->expected_bytes();
    const std::size_t step = std::min(argument->type_.size, bytes.size());
    return std::ranges::equal(bytes.subspan(step), bytes.first(bytes.size() - step));
  });
}

void problem::preset_outputs(preset values) {
  for (argument* argument : arguments_) {
    const tolerance& bounds = argument->tolerance;
    if (!(bounds.absolute >= 0 && bounds.relative >= 0 && std::isfinite(bounds.around(1)))) {
      throw std::logic_error(argument->label_ + " has a tolerance that is negative or not finite");
    }
    argument->preset_output(values);
  }
}

void problem::restore() {
  for (argument* argument : arguments_) argument->restore();
}

void problem::check_outputs() {
  std::string message;
  std::vector<model::wrong_output> outputs;
  for (argument* argument : arguments_) {
    try {
      argument->check_output();
    } catch (const wrong_result& error) {
      message += (message.empty() ? "" : "\n") + std::string(error.what());
      outputs.append_range(wrong_outputs_of(error));
    }
  }
  if (!message.empty()) throw wrong_outputs(message, outputs);
}

void problem::check_inputs() {
  for (argument* argument : arguments_) argument->check_input();
}

void problem::dump(const std::filesystem::path& folder) {
  std::filesystem::create_directories(folder);
  for (argument* argument : arguments_) argument->dump(folder / argument->name_);
}

std::vector<model::array_info> problem::describe_arguments() const {
  std::vector<model::array_info> all;
  for (const argument* argument : arguments_) {
    const auto [absolute, relative] = argument->tolerance;
    all.push_back({argument->name_, "", 0, absolute, relative, false, absolute, relative});
    argument->describe(all.back());
  }
  return all;
}

}  // namespace clgauge

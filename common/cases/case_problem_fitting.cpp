// The members of `case_problem` that run it again, to learn how much of a mismatch is rounding: for
// a recording on another device or after an edit, and for a case on other data than its own.

#include <fmt/format.h>

#include <ranges>

#include "cases/case_problem.hpp"
#include "cases/launch.hpp"
#include "cases/other_data.hpp"
#include "cases/parameters.hpp"
#include "engine/kernels/source_units.hpp"
#include "model/result.hpp"

namespace clgauge::cases {

bool case_problem::may_fit_tolerances() const {
  return may_round_differently() || row().pattern != model::default_input;
}

bool case_problem::fit_tolerances_to_data() {
  if (!may_fit_tolerances()) return false;
  described_.recording ? excuse_rounding() : fit_tolerances_to_pattern();
  return true;
}

std::unique_ptr<case_problem> case_problem::solved_for(const std::string& pattern,
                                                       double nudged_by) const {
  clgauge::row changed = row();
  changed.pattern = pattern;
  auto other = std::make_unique<case_problem>(described_, changed, reference_device_);
  other->is_only_for_comparison_ = true;
  for (case_array& array : other->arrays_) array.nudged_by = nudged_by;
  other->generate_inputs();
  other->compute_reference();
  other->release_memory();
  return other;
}

std::unique_ptr<case_problem> case_problem::as_computed(device& device, double nudged_by,
                                                        const std::string& prelude) const {
  std::unique_ptr<case_problem> other = solved_for(row().pattern, nudged_by);
  std::vector<launch_description> launches = run_of(described_, row()).launches;
  for (launch_description& launch : launches) {
    for (program_source::unit& unit : launch.program.units) unit.text.insert(0, prelude);
  }
  other->place(device, {});
  for (case_array& array : other->arrays_) array.before_device_reference();
  const call launch = prepare_launches(described_, launches, parameters_of(described_, row()),
                                       other->arrays_, device);
  launch.timed();
  opencl_memory.wait(device.queue());
  for (case_array& array : other->arrays_) {
    if (array.data().is_checked()) array.download(array.all_expected());
  }
  other->release_memory();
  return other;
}

void case_problem::with_rounding_errors(
    device& device, const std::function<void(case_array&, const rounding_errors&)>& use) {
  const auto recorded = solved_for(row().pattern, 0);  // Our own may hold excused values by now.
  const auto as_is = as_computed(device, 0, "");
  std::vector<rounding_errors> errors;
  errors.reserve(arrays_.size());
  for (const auto& [array, wanted, given] :
       std::views::zip(arrays_, recorded->arrays_, as_is->arrays_)) {
    // Elements in any order move for other reasons.
    const std::size_t bytes = array.data().is_in_any_order ? 0 : array.all_expected().size();
    errors.emplace_back(*array.data().type, array.tolerance, wanted.all_expected().first(bytes),
                        given.all_expected());
  }
  const auto after_run = [&](double nudged_by, const std::string& prelude, const auto& note) {
    const auto run = as_computed(device, nudged_by, prelude);
    for (const auto& [own, array] : std::views::zip(errors, run->arrays_))
      note(own, array.all_expected());
  };
  // A result can stay put by chance in one run. Another compiler changes many roundings inside the
  // kernel, so the inputs move by several units.
  for (const double units : {16, 17, 18, 19}) {
    after_run(units, "", [](rounding_errors& own, auto output) { own.allow_for(output, 2); });
  }
  after_run(0, pragma_against_fusing,
            [](rounding_errors& own, auto output) { own.allow_for(output, 8); });
  const auto mentions_native = [](const program_source::unit& unit) {
    return (all_text_of(unit) + unit.options).contains("native_");
  };
  if (std::ranges::any_of(run_of(described_, row()).launches[0].program.units, mentions_native)) {
    after_run(0, macros_for_precise_functions(),
              [](rounding_errors& own, auto output) { own.allow_for_native_functions(output); });
  }
  for (const auto& [array, own] : std::views::zip(arrays_, errors)) use(array, own);
}

// The tolerance stays narrow. What rounding explains becomes the expected value instead, to which
// all later calls are held.
void case_problem::excuse_rounding() {
  with_rounding_errors(*row().device, [](case_array& array, const rounding_errors& errors) {
    if (errors.by_lane().empty()) return;
    std::vector<std::byte> got(array.all_expected().size());
    array.download(got);
    errors.excuse(got, array.all_expected());
  });
}

std::vector<std::vector<double>> case_problem::expect_what_holds_on_any_device() {
  std::vector<std::vector<double>> by_array;
  if (!described_.recording) return std::vector<std::vector<double>>(arrays_.size());
  device& trusted = device_for_reference();
  allow_other_rounding();
  with_rounding_errors(trusted, [&](case_array& array, const rounding_errors& errors) {
    by_array.push_back(errors.by_lane());
    if (!reference_device_.empty()) std::ranges::copy(errors.as_is(), array.all_expected().begin());
  });
  return by_array;
}

void case_problem::fit_tolerances_to_pattern() {
  const std::unique_ptr<case_problem> usual = solved_for(model::default_input, 0);
  // So many units that a threshold which rounding crosses is likely to be crossed here too.
  const std::unique_ptr<case_problem> nudged = solved_for(row().pattern, 16);
  for (const auto& [array, on_default, on_nudged] :
       std::views::zip(arrays_, usual->arrays_, nudged->arrays_)) {
    const std::optional<tolerance> fitted = fitted_tolerance(
        *array.data().type, on_default.tolerance,
        {on_default.all_expected(), array.all_expected(), on_nudged.all_expected()});
    if (!fitted) {
      throw model::row_error(model::status::left_out,
                             fmt::format("on these data, the reference gives infinity or NaN in {}",
                                         array.data().name));
    }
    array.tolerance = *fitted;
  }
}

}  // namespace clgauge::cases

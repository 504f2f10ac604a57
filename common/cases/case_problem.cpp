#include "cases/case_problem.hpp"

#include <fmt/format.h>

#include <boost/compute/exception/program_build_failure.hpp>
#include <cstring>

#include "cases/launch.hpp"
#include "cases/paired_outputs.hpp"
#include "cases/parameters.hpp"
#include "cases/reference_command.hpp"
#include "cases/shared_reference.hpp"
#include "clgauge/opencl_errors.hpp"
#include "engine/device/device_choice.hpp"
#include "model/result.hpp"

namespace clgauge::cases {
namespace {

/// Below this many elements, a reference may well have nothing to do.
constexpr std::size_t least_telling_size = 16;

bool data_depend_on_tuning(const description& described) {
  const auto depends = [&](const formula& value) { return described.depends_on_tuning(value); };
  return std::ranges::any_of(described.data, [&](const data_description& data) {
    return std::ranges::any_of(data.formulas(), depends);
  });
}

/// Whether `holds` is true of every lane that is expected.
bool expects_only(const case_array& array, bool (*holds)(double)) {
  const std::span<const std::byte> bytes = array.all_expected();
  const element_type& type = *array.data().type;
  for (std::size_t at = 0; at < bytes.size(); at += type.size) {
    const auto lane_holds = [&](const element_type& lane, std::size_t offset) {
      return holds(lane.widen(&bytes[at + offset]).real());
    };
    if (!type.all_lanes(lane_holds)) return false;
  }
  return true;
}

/// Why a kernel could meet what is expected without doing its work, or "".
std::string why_reference_proves_nothing(const description& described,
                                         const std::deque<case_array>& arrays) {
  bool changes_an_output = false;
  bool expects_only_zeros = true;
  for (const case_array& array : arrays) {
    const std::span<const std::byte> initial = array.all_initial();
    const std::span<const std::byte> expected = array.all_expected();
    if (expected.empty()) continue;
    if (array.size() >= least_telling_size &&
        expects_only(array, [](double lane) { return std::isnan(lane); })) {
      return fmt::format("all that is expected of {} is NaN{}", array.data().name,
                         described.recording ? "" : "; give the inputs a `range`");
    }
    if (!initial.empty() && std::memcmp(initial.data(), expected.data(), expected.size()) == 0)
      continue;
    changes_an_output = true;
    expects_only_zeros = expects_only_zeros && array.size() >= least_telling_size &&
                         expects_only(array, [](double lane) { return lane == 0; });
  }
  if (!changes_an_output)
    return "the reference changes no output, so a kernel that does nothing would pass";
  // Zeros are the whole job of a kernel that has no input, and may be what a program really got.
  const bool has_input =
      std::ranges::count(described.data, data_role::input, &data_description::role) > 0;
  if (!expects_only_zeros || !has_input || described.recording) return "";
  return "all that is expected is zero, so a kernel that ignores its inputs would pass; check the "
         "data and "
         "the arguments, and mind that 1 / n is 0 where 1.0 / n is not";
}

}  // namespace

const run_description& run_of(const description& described, const row& row) {
  return *std::ranges::find(described.runs, row.implementation->name, &run_description::name);
}

case_problem::case_problem(const description& described, const clgauge::row& row,
                           std::string reference_device)
    : problem(row), described_(described), reference_device_(std::move(reference_device)) {
  const parameter_values parameters = parameters_of(described, row);
  const run_description& run = run_of(described, row);
  // What `where` forbids may have no meaning, such as a size of n / 0.
  if (!described.why_left_out.empty()) {
    why_forbidden_ = described.why_left_out;
  } else if (const formula* broken = broken_condition(run.where, parameters)) {
    why_forbidden_ = "`where` needs " + broken->text();
  } else {
    for (const data_description& data : described.data) arrays_.emplace_back(data, parameters);
    expect_equal_sizes_of_pairs(arrays_);
    check_launches(run.launches, parameters);
    check_launches(described.reference_launches, parameters);
    if (described.flops) amount(*described.flops);
    if (described.bytes) amount(*described.bytes);
  }
  this->row().was_tuning_read = data_depend_on_tuning(described);
  end_declaration();
}

std::size_t case_problem::size() const {
  std::size_t largest = 0;
  for (const case_array& array : arrays_) largest = std::max(largest, array.size());
  return largest;
}

device& case_problem::device_for_reference() const {
  device& timed = *row().device;
  if (reference_device_.empty()) return timed;
  const compute::device info = choose_device(reference_device_);
  if (info == timed.info()) return timed;
  // Never destroyed, since a driver may be gone by the time that static objects are.
  static auto* const other = new device(info);
  return *other;
}

std::string case_problem::cannot_run() const {
  if (!why_forbidden_.empty() || row().device == nullptr) return why_forbidden_;
  return why_device_cannot_launch(described_, run_of(described_, row()), *row().device);
}

double case_problem::amount(const formula& per_call) const {
  const double value = as_real(per_call.value(parameters_of(described_, row())));
  if (!(value >= 0 && std::isfinite(value)))
    per_call.refuse("`bytes` and `flops` must be finite, and not negative");
  return value;
}

double case_problem::bytes() const {
  return described_.bytes ? amount(*described_.bytes) : problem::bytes();
}
double case_problem::flops() const { return described_.flops ? amount(*described_.flops) : 0; }

void case_problem::run_reference() {
  set_tolerances();
  for (case_array& array : arrays_) {
    if (array.data().is_in_any_order) array.any_order(0, array.size());
  }
  const bool is_rows_own = has_rows_own_data() && !is_only_for_comparison_;
  const auto compute = [this] {
    if (!described_.reference_launches.empty()) return run_reference_kernels();
    try {
      if (!described_.reference_command.empty())
        run_reference_command(described_, parameters_of(described_, row()), arrays_);
    } catch (const failed_reference& error) {
      if (row().pattern == model::default_input) throw;
      throw model::row_error(model::status::left_out, error.what());  // It refuses these data.
    }
    for (case_array& array : arrays_) {
      if (array.data().expected) array.data().expected->read(array.all_expected().data());
    }
  };
  if (described_.computes_reference() && !row().was_tuning_read && is_rows_own) {
    shared_reference::current().read_or_compute(arrays_, compute);
  } else {
    compute();
  }
  if (is_rows_own) expect_reference_to_prove_something();
}

bool case_problem::may_round_differently() const {
  const compute::device& info = row().device->info();
  const std::optional<recording_origin>& recorded = described_.recording;
  return recorded && (recorded->is_edited || recorded->device != info.name() ||
                      recorded->driver != info.driver_version());
}

void case_problem::set_tolerances() {
  for (case_array& array : arrays_) array.set_tolerance(may_round_differently());
}

void case_problem::allow_other_rounding() {
  for (case_array& array : arrays_) array.set_tolerance(described_.recording.has_value());
}

// The reference does not take the row's own tuning: a value that spoils code which both kernels
// share would then go unnoticed. It takes the first that is allowed and that builds.
call case_problem::prepare_reference(device& device) const {
  constexpr std::size_t most_tries = 16;
  std::vector<parameter_values> tunings;
  if (!row().was_tuning_read) tunings = first_tunings(described_, row(), most_tries);
  if (tunings.empty()) tunings = {parameters_of(described_, row())};
  for (std::size_t index = 0;; ++index) {
    try {
      return prepare_launches(described_, described_.reference_launches, tunings[index], arrays_,
                              device);
    } catch (const compute::program_build_failure&) {
      // If the row's own tuning does not build either, the source is at fault, and that ends it.
      device.program(program_for(described_, described_.reference_launches[0],
                                 parameters_of(described_, row())));
      if (index + 1 == tunings.size()) throw;
    } catch (const does_not_fit&) {
      if (index + 1 == tunings.size()) throw;
    }
  }
}

// In the memory that is timed afterwards, so that it needs none of its own.
void case_problem::run_reference_kernels() try {
  device& device = device_for_reference();
  place(device, {});
  set_tolerances();  // Placing has reset them.
  const call reference = prepare_reference(device);
  const auto launch = [&] {
    reference.timed();
    opencl_memory.wait(device.queue());
  };
  for (case_array& array : arrays_) array.before_device_reference();
  launch();
  for (case_array& array : arrays_) array.after_device_reference();
  check_inputs();
  if (std::ranges::none_of(arrays_, &case_array::may_have_unwritten_lanes)) return;
  // Only a second run, on other poison, tells a value with all bits set from one that was not
  // written.
  preset_outputs(preset::poison);
  launch();
  try {
    problem::check_outputs();
  } catch (const wrong_result& error) {
    throw wrong_result(
        fmt::format("{}. It must write every element of an output, and read none; otherwise give "
                    "the output a `fill`",
                    error.what()));
  }
} catch (const wrong_result& error) {
  const std::string fault =
      fmt::format("{}: after the reference kernel, {}", described_.reference_origin, error.what());
  if (row().pattern == model::default_input) throw wrong_result(fault);
  throw model::row_error(model::status::left_out, fault);  // It is not made for these data.
}

void case_problem::expect_reference_to_prove_something() const {
  const std::string why = why_reference_proves_nothing(described_, arrays_);
  if (why.empty()) return;
  // The tests' own small shapes may leave, say, a stencil nothing but its border.
  if (has_cases_own_shape() && row().pattern == model::default_input && size() > 0) {
    throw wrong_result(why);
  }
  throw model::row_error(model::status::left_out, why);
}

bool case_problem::has_cases_own_shape() const {
  return std::ranges::all_of(row().operation_axes, [](const axis_value& value) {
    return std::ranges::contains(value.axis->values, value.text);
  });
}

// Nobody chose a recording's data, which may well be a field that hardly varies. And at the tests'
// own shapes, results may lie closer together than at those that the tolerance was written for.
problem::constant_rule case_problem::rule_for_constants() const {
  if (described_.recording) return constant_rule::passes;
  return has_cases_own_shape() ? constant_rule::fails : constant_rule::is_left_out;
}

bool case_problem::has_other_inputs() const {
  return described_.computes_reference() &&
         std::ranges::any_of(described_.data, &data_description::is_random);
}

void case_problem::expect_meaningful_checks() const {
  problem::expect_meaningful_checks();
  if (described_.fault.empty()) return;
  throw wrong_result(described_.fault +
                     "\nThis call's results are as recorded, which proves nothing for such a "
                     "kernel. Once the cause is mended, delete the key `fault`.");
}

void case_problem::check_outputs() {
  problem::check_outputs();
  check_pairs(arrays_, *row().device);
}

}  // namespace clgauge::cases

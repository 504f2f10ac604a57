#include "engine/checks/runner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "clgauge/opencl_errors.hpp"
#include "engine/checks/simulator_reports.hpp"
#include "engine/checks/wrong_output.hpp"
#include "engine/device/command_watch.hpp"
#include "support/clock.hpp"
#include "support/text.hpp"

namespace clgauge {
namespace {

std::string as_folder_name(std::string row_name) {
  std::ranges::replace(row_name, '/', '.');
  std::ranges::replace(row_name, ':', '=');
  return row_name;
}

model::status status_after(const std::exception& error, const row& row) {
  if (const auto* own = dynamic_cast<const model::row_error*>(&error)) return own->status;
  if (dynamic_cast<const wrong_result*>(&error) != nullptr) return model::status::wrong;
  // A recorded case has its work-group size as an axis, and may come from a larger device.
  const bool is_swept = std::ranges::any_of(row.implementation_axes, [](const axis_value& value) {
    return value.is_shown() || value.axis->is_work_group_size;
  });
  return is_swept && dynamic_cast<const does_not_fit*>(&error) != nullptr
             ? model::status::left_out
             : model::status::device_error;
}

bool outputs_are_right(problem& problem) try {
  problem.check_outputs();
  return true;
} catch (const wrong_result&) {
  return false;
}

constexpr const char* preparation_advice =
    "\nA call must read its inputs from begin(), buffer() or span(). If its preparation has to "
    "convert them, or captures a value that depends on them, set .prepares_from_inputs = true";

}  // namespace

bool is_refused_configuration(const std::exception& error) {
  if (const auto* own = dynamic_cast<const model::row_error*>(&error)) {
    return own->status == model::status::left_out;
  }
  const auto* opencl = dynamic_cast<const compute::opencl_error*>(&error);
  if (opencl == nullptr) return dynamic_cast<const does_not_fit*>(&error) != nullptr;
  constexpr std::array refusals{CL_BUILD_PROGRAM_FAILURE, CL_COMPILE_PROGRAM_FAILURE,
                                CL_LINK_PROGRAM_FAILURE, CL_INVALID_WORK_GROUP_SIZE,
                                CL_INVALID_WORK_ITEM_SIZE};
  return std::ranges::contains(refusals, opencl->error_code());
}

void runner::drop_data() {
  holds_unseen_ = false;
  unseen_.reset();
  problem_.reset();
}

void runner::load(const clgauge::row& row, const placement& where) {
  is_loaded_ = false;
  call_ = {};
  launched_kernels_.clear();
  row_ = row;
  holds_unseen_ = false;
  if (unseen_) unseen_->release_memory();
  if (!problem_ || !problem_->reuse_for(row)) {
    drop_data();
    problem_ = declare(row);
    problem_->generate_inputs();
    problem_->compute_reference();
  }
  queue_ = &row.device->queue();
  wait_ = where.device_side->wait;
  command_watch::set_awaited_queue(wait_ == opencl_memory.wait ? queue_->get() : nullptr);
  problem_->place(*row.device, where);
  is_loaded_ = true;
}

void runner::open(const clgauge::row& row, const placement& where) {
  load(row, where);
  prepare(*problem_);
}

void runner::prepare(clgauge::problem& problem) {
  const implementation_entry& implementation = *row_.implementation;
  call_ = {};
  call_ = implementation.prepare.at(row_.operation->index_of(*row_.type))(problem, *queue_, row_);
  wait();
  if (call_.before && !implementation.options.one_at_a_time) {
    throw std::logic_error("a call with a `before` step needs .one_at_a_time = true");
  }
  if (!call_.timed) throw std::logic_error("the implementation returned no call to time");
  needs_reset_ = call_.before || problem_->works_in_place();
}

void runner::wait() const {
  wait_(*queue_);
  check_opencl(command_watch::finish_other_queues());
}

double runner::time_call() const {
  const double start = wall_seconds();
  call();
  wait();
  return wall_seconds() - start;
}

void runner::reset() {
  checked().restore();
  if (!call_.before) return;
  call_.before();
  wait();
}

void runner::preset_outputs(preset values) {
  checked().preset_outputs(values);
  if (call_.poison) call_.poison();
  if (call_.before) call_.before();
  wait();
}

void runner::check_outputs() {
  if (call_.collect) {
    call_.collect();
    wait();
  }
  simulator_reports::expect_none();
  checked().check_outputs();
}

double runner::check_fresh_call() {
  preset_outputs(preset::poison);
  command_watch::keep_kernels();
  const double seconds = time_call();
  launched_kernels_.clear();
  for (cl_kernel kernel : command_watch::take_kernels()) {
    launched_kernels_.emplace_back(kernel, /*retain=*/false);
  }
  check_outputs();
  return seconds;
}

double runner::check_first_call() try { return check_fresh_call(); } catch (const wrong_result&) {
  if (!problem_->fit_tolerances_to_data()) throw;
  // A fault that comes only now and then must not get a second chance.
  problem_->check_outputs();
  return check_fresh_call();
}

void runner::load_unseen_inputs() {
  if (!unseen_ || !unseen_->reuse_for(row_)) {
    unseen_.reset();
    std::unique_ptr<clgauge::problem> other = declare(row_);
    other->generate_inputs(scramble(~row_.seed));
    // A case's reference kernel runs in the timed memory, unless it moves to another device.
    other->share_memory_of(*problem_);
    other->compute_reference();
    unseen_ = std::move(other);
  }
  unseen_->share_memory_of(*problem_);
  unseen_->copy_implementations_tolerances(*problem_);
  holds_unseen_ = true;
  change_guards(guard_values::low);
}

double runner::check_call_on_unseen_inputs() {
  const bool prepares_again = row_.implementation->options.prepares_from_inputs;
  if (prepares_again) {
    // The call that was timed still has to show that it works, on the data that it was made for.
    change_guards(guard_values::low);
    check_fresh_call();
  }
  load_unseen_inputs();
  if (prepares_again) {
    unseen_->place(*row_.device, *row_.implementation->options.memory);
    prepare(*unseen_);
  }
  try {
    return check_fresh_call();
  } catch (const wrong_result& error) {
    const bool may_need_preparing = !prepares_again && !row_.operation->is_case();
    throw wrong_outputs(fmt::format("on new inputs, {}{}{}",
                                    !prepares_again && outputs_are_right(*problem_)
                                        ? "the call gave its answer for the old ones, so it does "
                                          "not work that out each time: "
                                        : "",
                                    error.what(), may_need_preparing ? preparation_advice : ""),
                        wrong_outputs_of(error));
  }
}

void runner::expect_work_in_call() {
  // A `before` step may set a flag or an accumulator to its first value, which can be the answer.
  if ((!call_.before && !call_.poison) || problem_->expects_uniform_outputs()) return;
  problem_->preset_outputs(preset::poison);
  const bool was_wrong = !outputs_are_right(*problem_);
  preset_outputs(preset::poison);
  if (was_wrong && outputs_are_right(*problem_)) {
    throw wrong_result(
        "the outputs are right before the call runs, so an untimed step does the work");
  }
  time_call();
}

void runner::verify(const clgauge::row& row, int calls, const std::function<void()>& after_call,
                    bool ends_on_unseen_inputs) {
  constexpr std::array in_turn{guard_values::nan, guard_values::high, guard_values::low};
  static_assert(in_turn.size() == usual_checked_calls);
  open(row);
  check_first_call();
  for (int done = 1; done < calls; ++done) {
    if (after_call) after_call();
    change_guards(in_turn.at(done % in_turn.size()));
    if (done + 1 == calls && ends_on_unseen_inputs && problem_->has_other_inputs()) {
      check_inputs();
      check_call_on_unseen_inputs();
    } else {
      check_fresh_call();
    }
  }
  check_inputs();
  problem_->expect_meaningful_checks();
  // To a device that checks bounds itself, a read of a guard zone is a read within the buffer.
  if (placement where = *row.implementation->options.memory;
      where.device_side == &opencl_memory && row.device->checks_bounds()) {
    where.device_side = &unguarded_opencl_memory;
    open(row, where);
    check_first_call();
  }
}

model::sanitizer_report runner::sanitize_reference(const clgauge::row& row,
                                                   sanitizer::scope scope) {
  const sanitizer::session checks(row, scope);
  try {
    runner().load(row);              // Not this runner, whose data --dump may still have to save.
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
    // The caller has the error of the plain kernels.
  }
  return checks.report();
}

model::sanitizer_report runner::sanitize(const clgauge::row& row, sanitizer::scope scope,
                                         bool checks_outputs) try {
  // Oclgrind makes these checks by itself.
  if (scope == sanitizer::scope::none || row.device->checks_bounds()) return {};
  return sanitize_call(row, scope, checks_outputs);
} catch (const wrong_result&) {
  // The fault may be in a case's reference kernel.
  if (!row.implementation->reference.ends_with("kernel")) throw;
  model::sanitizer_report report = sanitize_reference(row, scope);
  if (!report.has_fault()) throw;
  return report;
}

model::sanitizer_report runner::sanitize_call(const clgauge::row& row, sanitizer::scope scope,
                                              bool checks_outputs) {
  open(row);
  preset_outputs(preset::poison);
  model::sanitizer_report report = [&] {
    const sanitizer::session checks(row_, scope);
    try {
      time_call();
    } catch (const std::exception&) {
      if (!checks.report().has_fault()) throw;  // Else an earlier launch is the likely cause.
    }
    return checks.report();
  }();
  const auto has_skipped_accesses = [](const model::finding& each) {
    return each.kind == "stray" || each.kind == "misaligned";
  };
  // On other data the tolerances may not be fitted yet, and one kind is enough to test the
  // rewriting.
  if (!checks_outputs || report.launches == 0 || report.has_fault() ||
      row.pattern != row.operation->patterns.front() ||
      std::ranges::any_of(report.findings, has_skipped_accesses)) {
    return report;
  }
  try {
    problem_->allow_other_rounding();
    if (!outputs_are_right(*problem_)) problem_->fit_tolerances_to_data();
    check_outputs();
    return report;
  } catch (const wrong_result& error) {
    open(row);
    check_first_call();  // If this fails too, the kernel is simply wrong.
    return {.not_sanitized = {"its instrumented form gives another result: " +
                              split(error.what(), '\n').at(0)}};
  }
}

std::map<std::string, double> runner::counters() const {
  return call_.counters ? call_.counters() : std::map<std::string, double>();
}

void runner::leave_out() {
  // An earlier launch of the call may still run.
  if (queue_ != nullptr) clFinish(queue_->get());
  command_watch::finish_other_queues();
  call_ = {};
  if (!is_loaded_) drop_data();
}

model::row_error runner::give_up(const std::exception& error) {
  const model::status status = status_after(error, row_);
  std::string message = describe(error);
  // Commands that are still queued may write to the memory that is saved and freed here.
  if (queue_ != nullptr) clFinish(queue_->get());
  command_watch::finish_other_queues();
  if (problem_ && !dump_folder_.empty() && status != model::status::left_out) {
    const std::filesystem::path folder = dump_folder_ / as_folder_name(row_.name());
    try {
      checked().dump(folder);
      message += "\ndata saved in " + shell_quote(folder.string());
    } catch (const std::exception& dump_error) {
      message += "\ndata not saved in full: " + describe(dump_error);
    }
  }
  simulator_reports::take();
  call_ = {};
  drop_data();
  return {status, message, wrong_outputs_of(error)};
}

}  // namespace clgauge

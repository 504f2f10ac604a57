#include "engine/runner.hpp"

#include <algorithm>

#include "clgauge/opencl_errors.hpp"
#include "engine/command_watch.hpp"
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
  const bool is_swept = std::ranges::any_of(row.implementation_axes, &axis_value::is_shown);
  return is_swept && dynamic_cast<const does_not_fit*>(&error) != nullptr
             ? model::status::left_out
             : model::status::device_error;
}

}  // namespace

void runner::load(const clgauge::row& row, const placement& where) {
  is_loaded_ = false;
  call_ = {};
  launched_kernels_.clear();
  row_ = row;
  if (!problem_ || !problem_->reuse_for(row)) {
    problem_.reset();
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
  const implementation_entry& implementation = *row.implementation;
  call_ = implementation.prepare.at(row.operation->index_of(*row.type))(*problem_, *queue_, row_);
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
  problem_->restore();
  if (!call_.before) return;
  call_.before();
  wait();
}

void runner::preset_outputs(preset values) {
  problem_->preset_outputs(values);
  if (call_.poison) call_.poison();
  if (call_.before) call_.before();
  wait();
}

void runner::check_outputs() {
  if (call_.collect) {
    call_.collect();
    wait();
  }
  problem_->check_outputs();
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

bool runner::outputs_are_right() try {
  problem_->check_outputs();
  return true;
} catch (const wrong_result&) {
  return false;
}

void runner::expect_work_in_call() {
  // A `before` step may set a flag or an accumulator to its first value, which can be the answer.
  if ((!call_.before && !call_.poison) || problem_->expects_uniform_outputs()) return;
  problem_->preset_outputs(preset::poison);
  const bool was_wrong = !outputs_are_right();
  preset_outputs(preset::poison);
  if (was_wrong && outputs_are_right()) {
    throw wrong_result(
        "the outputs are right before the call runs, so an untimed step does the work");
  }
  time_call();
}

void runner::verify(const clgauge::row& row, int calls, const std::function<void()>& after_call) {
  open(row);
  for (int done = 0; done < calls; ++done) {
    check_fresh_call();
    if (after_call) after_call();
  }
  check_inputs();
  problem_->expect_meaningful_checks();
  // To a device that checks bounds itself, a read of a guard zone is a read within the buffer.
  if (placement where = *row.implementation->options.memory;
      where.device_side == &opencl_memory && row.device->checks_bounds()) {
    where.device_side = &unguarded_opencl_memory;
    open(row, where);
    check_fresh_call();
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
  if (!is_loaded_) problem_.reset();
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
      problem_->dump(folder);
      message += "\ndata saved in " + shell_quote(folder.string());
    } catch (const std::exception& dump_error) {
      message += "\ndata not saved in full: " + describe(dump_error);
    }
  }
  call_ = {};
  problem_.reset();
  return {status, message};
}

}  // namespace clgauge

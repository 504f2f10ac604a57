#include "engine/runner.hpp"

#include <algorithm>

#include "clgauge/opencl_errors.hpp"
#include "support/text.hpp"

namespace clgauge {
namespace {

std::string as_folder_name(std::string row_name) {
  std::ranges::replace(row_name, '/', '.');
  std::ranges::replace(row_name, ':', '=');
  return row_name;
}

}  // namespace

void runner::open(const clgauge::row& row) {
  call_ = {};
  row_ = row;
  if (!problem_ || problem_->row().problem_name() != row.problem_name() ||
      problem_->row().seed != row.seed) {
    problem_.reset();
    problem_ = declare(row);
    problem_->generate();
  }
  const implementation_entry& implementation = *row.implementation;
  const placement where = *implementation.options.memory;
  queue_ = &row.device->queue();
  wait_ = where.device_side->wait;
  problem_->place(*row.device, where);
  call_ = implementation.prepare.at(row.operation->index_of(*row.type))(*problem_, *queue_, row_);
  wait();
  if (call_.before && !implementation.options.one_at_a_time) {
    throw std::logic_error("a call with a `before` step needs .one_at_a_time = true");
  }
  needs_reset_ =
      call_.before || std::ranges::any_of(problem_->footprints(where), &footprint::is_in_place);
}

void runner::reset() {
  problem_->restore();
  if (!call_.before) return;
  call_.before();
  wait();
}

void runner::check_outputs() {
  if (call_.collect) {
    call_.collect();
    wait();
  }
  problem_->check_outputs();
}

void runner::check_fresh_call() {
  problem_->poison();
  if (call_.poison) call_.poison();
  if (call_.before) reset();
  call();
  wait();
  check_outputs();
}

void runner::verify(const clgauge::row& row, int calls) {
  open(row);
  for (int done = 0; done < calls; ++done) check_fresh_call();
  check_inputs();
}

std::string runner::give_up(const std::exception& error) {
  std::string message = describe(error);
  if (problem_ && !dump_folder_.empty()) {
    const std::filesystem::path folder = dump_folder_ / as_folder_name(row_.name());
    try {
      problem_->dump(folder);
      message += "\ndata saved in " + shell_quote(folder.string());
    } catch (const std::exception& dump_error) {
      message += "\ndata not saved in full: " + describe(dump_error);
    }
  }
  // Commands that are still queued may write to the memory that is freed here.
  if (queue_ != nullptr) clFinish(queue_->get());
  call_ = {};
  problem_.reset();
  return message;
}

}  // namespace clgauge

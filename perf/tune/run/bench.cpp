#include "tune/run/bench.hpp"

#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include "comparison/blame.hpp"
#include "support/clock.hpp"
#include "support/text.hpp"

namespace clgauge::tune {
namespace {

// A call has hung once it has taken this multiple of the best time, beyond the time for its checks
// and for the stalls of a busy machine.
constexpr double hang_multiple = 20;
constexpr double check_multiple = 5;
constexpr double stall_seconds = 2;

/// Another shape may need another compile, and one configuration's can take far longer than
/// another's.
constexpr double slow_compile_seconds = 15;

}  // namespace

bench::bench(const contest& contest, const worker::supervisor& suite)
    : turns(contest.described()),
      suite_(suite),
      reference_file_(memfd_create("reference", MFD_CLOEXEC)) {}

bench::~bench() { close(reference_file_); }

worker::supervisor bench::fresh_worker() {
  if (spares_.empty()) return suite_.another();
  worker::supervisor spare = std::move(spares_.front());
  spares_.pop_front();
  return spare;
}

void bench::launch_spare_workers(std::size_t count) {
  while (spares_.size() < count) spares_.emplace_back(suite_.another()).launch_worker();
}

double bench::load(worker::supervisor& worker, const model::row_description& row) {
  comparison::await_start(worker, comparison::part::contender);
  const std::string path = fmt::format("/proc/{}/fd/{}", getpid(), reference_file_);
  const double start = wall_seconds();
  json answer;
  turns.untimed([&] {
    answer = worker.ask({{"do", "load"}, {"description", row}, {"reference_file", path}});
  });
  return wall_seconds() - start - answer.value("seconds_saved_for_others", 0.0);
}

worker::opened_row bench::open(worker::supervisor& worker, const model::row_description& row,
                               const std::function<bool()>& is_too_late) {
  comparison::await_start(worker, comparison::part::contender);
  try {
    worker.with_patience([&] { return is_too_late() ? 0 : forever; },
                         [&] {
                           load(worker, row);
                           worker.ask({{"do", "compile"}, {"description", row}});
                         });
  } catch (model::row_error& error) {
    error.is_before_kernel = true;
    throw;
  }
  worker::opened_row opened;
  turns.first_call([&] {
    cut_off_hangs(worker, 0, turns.overlaps_first_calls(), is_too_late,
                  [&] { opened = worker.open(row); });
  });
  return opened;
}

bool bench::verify_all_shapes(worker::supervisor& worker, const model::row_description& row,
                              model::sanitizer_report& sanitized) {
  comparison::await_start(worker, comparison::part::contender);
  const auto patience = [&] {
    return verify_seconds > 0 ? slow_compile_seconds + check_multiple * verify_seconds : forever;
  };
  bool is_known = false;
  // These are first calls too, since a kernel may hang on a shape that it has not seen.
  turns.first_call([&] {
    const double start = wall_seconds();
    worker.with_patience(patience, [&] {
      sanitized = worker.sanitize({{"description", row}, {"all_shapes", true}});
      is_known = worker.verify(row);
    });
    verify_seconds = std::max<double>(verify_seconds, wall_seconds() - start);
  });
  return is_known;
}

void bench::cut_off_hangs(worker::supervisor& worker, double call_seconds, bool shares_cores,
                          const std::function<bool()>& is_too_late,
                          const device_turns::step& requests) {
  double limit = forever;
  const auto patience = [&] {
    // Asked again and again, since another worker may find the first best time meanwhile.
    const double sharers = shares_cores ? static_cast<double>(workers) : 1;
    limit =
        stall_seconds + sharers * (hang_multiple * std::max<double>(call_seconds, best_seconds) +
                                   check_multiple * check_seconds);
    return is_too_late() ? 0 : limit;
  };
  try {
    worker.with_patience(patience, requests);
  } catch (const model::row_error& error) {
    if (error.status != model::status::hung || limit >= worker.timeout_seconds()) throw;
    throw model::row_error(error.status,
                           fmt::format("cut off after {}, when the best call took {}",
                                       format_seconds(limit), format_seconds(best_seconds)));
  }
}

}  // namespace clgauge::tune

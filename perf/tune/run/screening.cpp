#include "tune/run/screening.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <future>
#include <mutex>

#include "gate/data/printable.hpp"
#include "support/clock.hpp"
#include "support/text.hpp"
#include "tune/run/finals.hpp"
#include "worker/interrupt.hpp"
#include "worker/progress_line.hpp"

namespace clgauge::tune {
namespace {

/// Each worker makes the data and the reference for itself. That may take this share of the time.
constexpr double set_up_share = 0.25;
constexpr double typical_compile_seconds = 0.3;

/// Drivers keep some memory for each program that they have built.
constexpr std::size_t trials_per_process = 250;

/// Whether a configuration with these bursts needs no more. The finals settle the close ones.
bool is_timed_enough(const trial& tried, double best_seconds) {
  constexpr double scheduler_slice = 0.02;  // A single call may have waited this long for a core.
  const std::size_t bursts = tried.samples.size();
  const double seconds = tried.seconds();
  if (bursts == 1) return seconds > 3 * best_seconds + scheduler_slice;
  // The first calls often take twice as long, until the driver's threads have spread over the
  // cores.
  const double clear_loss = bursts < 4 ? 2.5 : 1.3;
  const std::size_t most_bursts = seconds > long_call_seconds ? 2 : 6;
  return seconds > clear_loss * best_seconds || bursts >= most_bursts;
}

class screening {
 public:
  screening(problem& problem, bench& bench, journal& journal, double deadline)
      : problem_(problem),
        bench_(bench),
        journal_(journal),
        seconds_(deadline - wall_seconds()),
        end_of_finals_(deadline) {
    for (const row_space& space : problem.spaces) {
      searches_.emplace_back(space.points(), list_allowed(space.points()), space.start(),
                             space.described().start.seed);
    }
    for (const trial& earlier : problem.trials) learn_from(earlier);
    count_configurations();
    set_deadline();
  }

  /// Runs in a thread of its own for each worker.
  void drive(worker::supervisor worker) try {
    for (std::size_t done = 1; std::optional<trial> next = propose(); ++done) {
      if (!try_out(worker, *next)) break;
      record(std::move(*next));
      if (done % trials_per_process == 0) worker.stop_worker();
    }
  } catch (...) {
    has_failed_ = true;
    throw;
  }

 private:
  std::optional<trial> propose() {
    std::optional<trial> next;
    bench_.turns.on_host([&] {
      const std::scoped_lock lock(mutex_);
      if (worker::interrupt_signal() != 0) throw worker::interrupted();
      if (has_failed_ || (wall_seconds() > deadline_ && proposals_ > 0)) return;
      for (std::size_t asked = 0; asked < searches_.size() && !next; ++asked) {
        const std::size_t space = proposals_++ % searches_.size();
        if (std::optional<point> at = searches_[space].next()) next = trial{space, std::move(*at)};
      }
      count_configurations();
    });
    return next;
  }

  /// False if the time ran out first, which says nothing of the configuration.
  bool try_out(worker::supervisor& worker, trial& tried) {
    const row_space& space = problem_.spaces[tried.space];
    bool was_too_late = false;
    const auto is_too_late = [&] {
      return was_too_late =
                 has_failed_ || (wall_seconds() > deadline_ && tried.at != space.start() &&
                                 bench_.best_seconds < forever);
    };
    try {
      tried.opened = bench_.open(worker, space.row_at(tried.at), is_too_late);
      bench_.turns.timed(worker, [&] { time_and_verify(worker, tried, is_too_late); });
    } catch (const model::row_error& error) {
      if (was_too_late) return false;
      tried = {tried.space, tried.at, error.status, error.what()};
      if (tried.status == model::status::wrong && space.may_change_result(tried.at)) {
        tried.status = model::status::left_out;
        tried.reason = "the result depends on the work-group size";
      }
    }
    return true;
  }

  void time_and_verify(worker::supervisor& worker, trial& tried,
                       const std::function<bool()>& is_too_late) {
    bench_.cut_off_hangs(worker, 0, false, is_too_late, [&] {
      // That saves a clear loser a call, at the cost of one more check.
      const bool poisons = bench_.best_seconds > bench_.check_seconds / 2;
      tried.samples.push_back(worker.time(max_burst_calls, burst_seconds, poisons));
    });
    // Twice as long, since verifying may take dozens of calls to rule out a shortcut.
    bench_.cut_off_hangs(worker, 2 * tried.seconds(), false, is_too_late, [&] {
      while (!is_timed_enough(tried, bench_.best_seconds)) {
        tried.samples.push_back(worker.time(max_burst_calls, burst_seconds));
      }
      const double start = wall_seconds();
      worker.close();
      if (tried.seconds() < bench_.best_seconds) bench_.check_seconds = wall_seconds() - start;
    });
  }

  void record(trial tried) {
    const std::scoped_lock lock(mutex_);
    const bool is_best = tried.seconds() < bench_.best_seconds;
    learn_from(tried);
    journal_.add(tried);
    problem_.trials.push_back(std::move(tried));
    count_configurations();
    set_deadline();
    const std::string progress = gate::printable(
        fmt::format("{:.0f} s, {}{} tried{}", wall_seconds(), problem_.trials.size(),
                    problem_.size ? fmt::format(" of {}", *problem_.size) : "", best_so_far_));
    if (is_best) {
      worker::show_progress("");
      fmt::print(stderr, "  {}\n", progress);
    }
    worker::show_progress(progress);
  }

  void learn_from(const trial& tried) {
    searches_[tried.space].report(
        tried.at, tried.is_verified() ? std::optional(tried.seconds()) : std::nullopt);
    if (tried.seconds() >= bench_.best_seconds) return;
    bench_.best_seconds = tried.seconds();
    best_so_far_ =
        fmt::format(", best {}: {}", format_seconds(tried.seconds()), problem_.label_of(tried));
  }

  void set_deadline() {
    if (end_of_finals_ == forever) return;
    const double needed = least_finals_seconds(problem_, bench_);
    deadline_ = end_of_finals_ - std::min(std::max(needed, finals_share * seconds_), seconds_ / 2);
  }

  void count_configurations() {
    problem_.is_exhausted = std::ranges::all_of(searches_, &search::is_complete);
    problem_.size = 0;
    for (const search& each : searches_) {
      const std::optional<std::size_t> own = each.size();
      problem_.size = problem_.size && own ? std::optional(*problem_.size + *own) : std::nullopt;
    }
  }

  problem& problem_;
  bench& bench_;
  journal& journal_;
  double seconds_;
  double end_of_finals_;
  std::atomic<double> deadline_ = forever;
  std::atomic<bool> has_failed_ = false;

  std::mutex mutex_;  ///< For the members below, the problem and the journal.
  std::deque<search> searches_;
  std::size_t proposals_ = 0;
  std::string best_so_far_;
};

/// Has `first` make the data, and returns how long that would take another worker.
double set_up_seconds(const problem& problem, bench& bench, worker::supervisor& first) try {
  return bench.load(first, problem.spaces.front().row_at(problem.spaces.front().start()));
} catch (const model::row_error& error) {
  if (error.status == model::status::left_out) return 0;  // Another configuration may do.
  throw usage_error(fmt::format("cannot make the data and the reference of {}: {}",
                                problem.described().start.problem, error.what()));
}

}  // namespace

void screen(problem& problem, bench& bench, journal& journal, worker::supervisor first,
            double deadline, std::size_t max_workers) {
  bench.set_up_seconds = std::max(set_up_seconds(problem, bench, first), 1e-3);
  screening screening(problem, bench, journal, deadline);
  const double untried =
      problem.size ? static_cast<double>(*problem.size - problem.trials.size()) : forever;
  const double seconds = std::min(deadline - wall_seconds(), untried * typical_compile_seconds);
  bench.workers = static_cast<std::size_t>(
      std::clamp(std::min({1 + set_up_share * seconds / bench.set_up_seconds, untried / 2,
                           1 / problem.described().worker_memory_share}),
                 1.0, static_cast<double>(max_workers)));

  std::vector<std::future<void>> threads;
  const auto drive = [&](worker::supervisor worker) {
    threads.push_back(
        std::async(std::launch::async, &screening::drive, &screening, std::move(worker)));
  };
  drive(std::move(first));
  while (threads.size() < bench.workers) drive(bench.fresh_worker());
  // The finals' workers start now too and then wait, unless they would take a large part of the
  // cores or of the memory.
  constexpr std::size_t spares = least_finals_processes + 1;
  if (bench.workers >= 2 * spares &&
      static_cast<double>(bench.workers + spares) * problem.described().worker_memory_share <= 1) {
    bench.launch_spare_workers(spares);
  }
  for (std::future<void>& thread : threads) thread.get();
}

}  // namespace clgauge::tune

#include "tune/run/screening.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <future>
#include <mutex>

#include "comparison/blame.hpp"
#include "model/printable.hpp"
#include "support/clock.hpp"
#include "support/text.hpp"
#include "tune/run/confirmation.hpp"
#include "tune/run/finals.hpp"
#include "tune/run/rejection.hpp"
#include "tune/run/second_looks.hpp"
#include "worker/interrupt.hpp"
#include "worker/progress_line.hpp"

namespace clgauge::tune {
namespace {

/// Each worker makes the data and the reference for itself. That may take this share of the time.
constexpr double set_up_share = 0.25;
constexpr double typical_compile_seconds = 0.3;

/// Drivers keep some memory for each program that they have built.
constexpr std::size_t trials_per_process = 250;

class screening {
 public:
  screening(contest& contest, bench& bench, trial_log& trial_log, double deadline)
      : contest_(contest),
        bench_(bench),
        trial_log_(trial_log),
        seconds_(deadline - wall_seconds()),
        end_of_finals_(deadline),
        second_looks_(contest) {
    for (const row_space& space : contest.spaces) {
      searches_.emplace_back(space.points(), list_allowed(space.points()), space.start(),
                             space.described().start.seed);
    }
    for (const trial& earlier : contest.trials) tell_search(earlier);
    update_best();
    count_configurations();
    set_deadline();
  }

  /// Runs in a thread of its own for each worker.
  void drive(worker::supervisor worker) try {
    for (std::size_t done = 1; std::optional<job> next = next_job(); ++done) {
      const double start = wall_seconds();
      bool can_confirm = true;
      if (next->confirms) {
        can_confirm = confirm_trial(next->tried, contest_, bench_, worker);
      } else if (!try_out(worker, next->tried)) {
        break;
      }
      record(std::move(*next), wall_seconds() - start, can_confirm);
      if (done % trials_per_process == 0) worker.stop_worker();
    }
  } catch (...) {
    has_failed_ = true;
    throw;
  }

 private:
  std::optional<job> next_job() {
    std::optional<job> next;
    bench_.turns.on_host([&] {
      const std::scoped_lock lock(mutex_);
      if (worker::interrupt_signal() != 0) throw worker::interrupted();
      if (has_failed_ || (wall_seconds() > deadline_ && proposals_ > 0)) return;
      if (proposals_ > 0) next = second_looks_.next(/*has_spare_time=*/false);
      if (!next) next = propose();
      if (!next) next = second_looks_.next(/*has_spare_time=*/true);
    });
    return next;
  }

  std::optional<job> propose() {
    std::optional<job> next;
    for (std::size_t asked = 0; asked < searches_.size() && !next; ++asked) {
      const std::size_t space = proposals_++ % searches_.size();
      if (std::optional<point> at = searches_[space].next()) next = job{{space, std::move(*at)}};
    }
    count_configurations();
    return next;
  }

  /// False if the time ran out first, which says nothing of the configuration.
  bool try_out(worker::supervisor& worker, trial& tried) {
    const row_space& space = contest_.spaces[tried.space];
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
      reject(tried, space, error);
    }
    return true;
  }

  void time_and_verify(worker::supervisor& worker, trial& tried,
                       const std::function<bool()>& is_too_late) {
    bench_.cut_off_hangs(worker, 0, false, is_too_late, [&] {
      // A single call on poisoned outputs can serve as the last check, so a clear loser needs no
      // further call. That pays where a call takes longer than the poisoning.
      const bool poisons = bench_.best_seconds > bench_.check_seconds / 2;
      tried.samples.push_back(comparison::time_burst(worker, poisons));
    });
    // Twice as long, since verifying may take dozens of calls to rule out a shortcut.
    bench_.cut_off_hangs(worker, 2 * tried.seconds(), false, is_too_late, [&] {
      while (!is_timed_enough(tried, bench_.best_seconds)) {
        tried.samples.push_back(comparison::time_burst(worker));
      }
      const double start = wall_seconds();
      worker.close();
      if (tried.seconds() < bench_.best_seconds) bench_.check_seconds = wall_seconds() - start;
    });
  }

  void record(job done, double seconds, bool can_confirm) {
    const std::scoped_lock lock(mutex_);
    contest_.can_confirm = contest_.can_confirm && can_confirm;
    tell_search(done.tried);
    trial_log_.add(done.tried);
    if (done.index) {
      second_looks_.end(done, seconds);
      contest_.trials[*done.index] = std::move(done.tried);
    } else {
      contest_.trials.push_back(std::move(done.tried));
    }
    const std::string best_before = best_so_far_;
    update_best();
    count_configurations();
    set_deadline();
    const std::string progress = printable(
        fmt::format("{:.0f} s, {}{} tried{}", wall_seconds(), contest_.trials.size(),
                    contest_.size ? fmt::format(" of {}", *contest_.size) : "", best_so_far_));
    if (best_so_far_ != best_before) {
      worker::show_progress("");
      fmt::print(stderr, "  {}\n", progress);
    }
    worker::show_progress(progress);
  }

  void tell_search(const trial& tried) {
    searches_[tried.space].report(
        tried.at, tried.is_verified() ? std::optional(tried.seconds()) : std::nullopt);
  }

  /// The best time rises again if its trial is rejected.
  void update_best() {
    const auto best = std::ranges::min_element(contest_.trials, {}, &trial::seconds);
    const bool has_best = best != contest_.trials.end() && best->is_verified();
    bench_.best_seconds = has_best ? best->seconds() : forever;
    best_so_far_ = has_best ? fmt::format(", best {}: {}", format_seconds(best->seconds()),
                                          contest_.label_of(*best))
                            : "";
  }

  void set_deadline() {
    if (end_of_finals_ == forever) return;
    const double needed = least_finals_seconds(contest_, bench_);
    deadline_ = end_of_finals_ -
                std::min(std::max(needed, stopping_rule::finals_share * seconds_), seconds_ / 2);
  }

  void count_configurations() {
    contest_.is_exhausted = std::ranges::all_of(searches_, &search::is_complete);
    contest_.size = 0;
    for (const search& each : searches_) {
      const std::optional<std::size_t> own = each.size();
      contest_.size = contest_.size && own ? std::optional(*contest_.size + *own) : std::nullopt;
    }
  }

  contest& contest_;
  bench& bench_;
  trial_log& trial_log_;
  double seconds_;
  double end_of_finals_;
  std::atomic<double> deadline_ = forever;
  std::atomic<bool> has_failed_ = false;

  std::mutex mutex_;  ///< For the members below, the contest and the log.
  std::deque<search> searches_;
  second_looks second_looks_;
  std::size_t proposals_ = 0;
  std::string best_so_far_;
};

/// Has `first` make the data, and returns how long that would take another worker.
double set_up_seconds(const contest& contest, bench& bench, worker::supervisor& first) {
  const row_space& space = contest.spaces.front();
  for (int failures = 1;; ++failures) {
    try {
      return bench.load(first, space.row_at(space.start()));
    } catch (model::row_error& error) {
      error.is_before_kernel = true;
      if (error.status == model::status::left_out) return 0;  // Another configuration may do.
      const bool may_be_chance = comparison::may_be_chance(error);
      if (failures < failures_to_give_up(comparison::part::contender, may_be_chance)) continue;
      throw usage_error(fmt::format("cannot make the data and the reference of {}: {}",
                                    contest.described().start.problem, error.what()));
    }
  }
}

}  // namespace

void screen(contest& contest, bench& bench, trial_log& trial_log, worker::supervisor first,
            double deadline, std::size_t max_workers) {
  bench.set_up_seconds = std::max(set_up_seconds(contest, bench, first), 1e-3);
  screening screening(contest, bench, trial_log, deadline);
  const double untried =
      contest.size ? static_cast<double>(*contest.size - contest.trials.size()) : forever;
  const double seconds = std::min(deadline - wall_seconds(), untried * typical_compile_seconds);
  bench.workers = static_cast<std::size_t>(
      std::clamp(std::min({1 + set_up_share * seconds / bench.set_up_seconds, untried / 2,
                           1 / contest.described().worker_memory_share}),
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
  constexpr std::size_t spares = stopping_rule::processes_in_group + 1;
  if (bench.workers >= 2 * spares &&
      static_cast<double>(bench.workers + spares) * contest.described().worker_memory_share <= 1) {
    bench.launch_spare_workers(spares);
  }
  for (std::future<void>& thread : threads) thread.get();
}

}  // namespace clgauge::tune

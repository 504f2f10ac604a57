#include "clgauge/parallel.hpp"

#include <sched.h>

#include <algorithm>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

namespace clgauge {
namespace {

class thread_team {
 public:
  thread_team() {
    for (std::size_t index = 1; index < host_threads(); ++index) {
      helpers_.emplace_back([this](const std::stop_token& stop) {
        std::unique_lock lock(mutex_);
        while (posted_.wait(lock, stop, [this] { return next_ < jobs_; })) work(lock);
      });
    }
  }

  void run(std::size_t jobs, const std::function<void(std::size_t)>& job) {
    std::unique_lock lock(mutex_);
    job_ = &job;
    jobs_ = unfinished_ = jobs;
    next_ = 0;
    posted_.notify_all();
    work(lock);
    finished_.wait(lock, [this] { return unfinished_ == 0; });
    if (error_) std::rethrow_exception(std::exchange(error_, nullptr));
  }

 private:
  void work(std::unique_lock<std::mutex>& lock) {
    while (next_ < jobs_) {
      const std::size_t index = next_++;
      std::exception_ptr error;
      lock.unlock();
      try {
        (*job_)(index);
      } catch (...) {
        error = std::current_exception();
      }
      lock.lock();
      if (error) error_ = error;
      if (--unfinished_ == 0) finished_.notify_one();
    }
  }

  std::mutex mutex_;
  std::condition_variable_any posted_;
  std::condition_variable finished_;
  const std::function<void(std::size_t)>* job_ = nullptr;
  std::size_t jobs_ = 0;
  std::size_t next_ = 0;
  std::size_t unfinished_ = 0;
  std::exception_ptr error_;
  std::vector<std::jthread> helpers_;
};

}  // namespace

std::size_t host_threads() {
  static const std::size_t count = [] {
    constexpr int enough_to_fill_memory_bandwidth = 16;
    cpu_set_t allowed;
    const bool known = sched_getaffinity(0, sizeof allowed, &allowed) == 0;
    return std::min(known ? CPU_COUNT(&allowed) : 1, enough_to_fill_memory_bandwidth);
  }();
  return count;
}

void run_in_parallel(std::size_t jobs, const std::function<void(std::size_t)>& job) {
  if (jobs == 1) return job(0);
  static thread_team team;
  team.run(jobs, job);
}

void for_each_piece(std::size_t count, const std::function<void(std::size_t, std::size_t)>& piece) {
  constexpr std::size_t least_worth_a_thread = 1 << 18;
  const std::size_t jobs = std::clamp<std::size_t>(count / least_worth_a_thread, 1, host_threads());
  run_in_parallel(jobs,
                  [&](std::size_t job) { piece(count * job / jobs, count * (job + 1) / jobs); });
}

}  // namespace clgauge

// A small pool of threads. Unlike an OpenMP team it has no barrier: the caller takes tasks too,
// and waits only for those that were begun. On a busy machine, where a helper may not be scheduled
// for milliseconds, thousands of short loops so cost no more than they would on one thread.
#include "core/parallel.hpp"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <exception>
#include <future>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "core/arithmetic.hpp"

namespace gapless {
namespace {

using Task = std::function<void(std::int64_t)>;

thread_local bool is_in_task = false;

/// Waking a thread takes longer than most gaps between loops, so spin a little before sleeping.
template <class T>
void await_change(const std::atomic<T>& value, T old) {
  const auto until = std::chrono::steady_clock::now() + std::chrono::microseconds(200);
  while (value == old && std::chrono::steady_clock::now() < until) {
  }
  value.wait(old);
}

class Loop {
 public:
  Loop(const Task& task, std::int64_t count, int helpers)
      : task_(task), count_(count), helpers_(helpers), unfinished_(count), first_failed_(count) {}

  void help(int helper) {
    if (helper < helpers_) take_tasks();
  }

  void run() {
    take_tasks();
    await_change(is_done_, 0);
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  void take_tasks() {
    is_in_task = true;
    for (std::int64_t index = next_++; index < count_; index = next_++) {
      try {
        if (index < first_failed_) task_(index);
      } catch (...) {
        const std::scoped_lock lock(failure_mutex_);
        if (index < first_failed_) {
          first_failed_ = index;
          failure_ = std::current_exception();
        }
      }
      if (--unfinished_ == 0) {
        is_done_ = 1;
        is_done_.notify_one();
      }
    }
    is_in_task = false;
  }

  const Task& task_;  // Only used for a task that was claimed, which the caller waits for.
  std::int64_t count_;
  int helpers_;
  std::atomic<std::int64_t> next_ = 0;
  std::atomic<std::int64_t> unfinished_;
  std::atomic<std::int64_t> first_failed_;
  std::atomic<int> is_done_ = 0;
  std::mutex failure_mutex_;
  std::exception_ptr failure_;
};

class Pool {
 public:
  ~Pool() { publish(nullptr); }

  void run(const Task& task, std::int64_t count, int helpers) {
    const auto loop = std::make_shared<Loop>(task, count, helpers);
    publish(loop);
    while (std::ssize(helpers_) < helpers) {
      helpers_.emplace_back([this, helper = static_cast<int>(helpers_.size())] { serve(helper); });
    }
    loop->run();
  }

 private:
  void publish(std::shared_ptr<Loop> loop) {
    loop_ = std::move(loop);
    ++generation_;
    generation_.notify_all();
  }

  void serve(int helper) {
    while (true) {
      const unsigned seen = generation_;
      const std::shared_ptr<Loop> loop = loop_;
      if (!loop) return;
      loop->help(helper);
      await_change(generation_, seen);
    }
  }

  std::atomic<std::shared_ptr<Loop>> loop_;
  std::atomic<unsigned> generation_ = 0;
  std::vector<std::jthread> helpers_;  // Last, so that they end before the rest goes.
};

}  // namespace

int thread_count(const Context& context) {
  if (context.threads > 0) return context.threads;
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
  return std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
}

void parallel_for(int threads, std::int64_t count, const Task& task) {
  if (threads <= 1 || count <= 1 || is_in_task) {
    for (std::int64_t index = 0; index < count; ++index) task(index);
    return;
  }
  thread_local Pool pool;
  pool.run(task, count, static_cast<int>(std::min<std::int64_t>(threads, count)) - 1);
}

void parallel_teams(int threads, std::int64_t count,
                    const std::function<void(std::int64_t, int)>& task) {
  if (count == 0 || threads < 2 * count) {
    return parallel_for(threads, count, [&](std::int64_t index) { task(index, 1); });
  }
  std::vector<std::future<void>> teams(count);
  for (std::int64_t index = 0; index < count; ++index) {
    teams[index] = std::async(std::launch::async, task, index, static_cast<int>(threads / count));
  }
  for (std::future<void>& team : teams) team.get();
}

void parallel_ranges(int threads, std::int64_t count, std::int64_t grain,
                     const std::function<void(std::int64_t, std::int64_t)>& task) {
  parallel_for(threads, ceil_div(count, grain), [&](std::int64_t range) {
    task(range * grain, std::min(count, (range + 1) * grain));
  });
}

}  // namespace gapless

// The threads on either side of the one that computes. Each stops when it goes out of scope.
#pragma once

#include <atomic>
#include <future>
#include <vector>

#include "gapless/error.hpp"
#include "pictures/frame_source.hpp"
#include "video/channel.hpp"

namespace gapless {

class ReadAhead {
 public:
  explicit ReadAhead(FrameSource& source)
      : thread_(std::async(std::launch::async, [this, &source] { read(source); })) {}
  ~ReadAhead() {
    is_abandoned_ = true;
    frames_.close();
  }

  /// Nothing after the last. An error of the source comes in the place of its frame.
  std::optional<SourceFrame> next(const std::function<void()>& check) {
    std::optional<SourceFrame> frame = frames_.pop(check);
    if (!frame && thread_.valid()) thread_.get();
    return frame;
  }

 private:
  void read(FrameSource& source) try {
    const auto check = [this] {
      if (is_abandoned_) throw Error(ErrorKind::interrupted, "interrupted");
    };
    while (std::optional<SourceFrame> frame = source.next(check)) {
      if (!frames_.push(std::move(*frame), check)) return;
    }
    frames_.close();
  } catch (...) {
    frames_.close();
    throw;
  }

  std::atomic<bool> is_abandoned_ = false;
  Channel<SourceFrame> frames_{2};
  std::future<void> thread_;  // Last, so that it ends before the rest goes.
};

/// With one thread, tasks are done in order. Those that were queued are done even if it is dropped.
class WriteBehind {
 public:
  using Task = std::function<void()>;

  explicit WriteBehind(int threads) {
    while (std::ssize(threads_) < threads) {
      threads_.push_back(std::async(std::launch::async, [this] { write(); }));
    }
  }
  ~WriteBehind() { tasks_.close(); }

  /// Throws what an earlier task threw.
  void add(Task task, const std::function<void()>& check) {
    if (!tasks_.push(std::move(task), check)) finish();
  }

  void finish() {
    tasks_.close();
    for (std::future<void>& thread : std::exchange(threads_, {})) thread.get();
  }

 private:
  void write() try {
    while (const std::optional<Task> task = tasks_.pop([] {})) (*task)();
  } catch (...) {
    tasks_.close();
    throw;
  }

  Channel<Task> tasks_{2};
  std::vector<std::future<void>> threads_;
};

}  // namespace gapless

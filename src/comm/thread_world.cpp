#include "comm/thread_world.hpp"

#include <algorithm>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>

namespace gapless {
namespace {

/// What the threads of a world share.
class Hall {
 public:
  explicit Hall(int size)
      : size_(size), shown_(size), letters_(static_cast<std::size_t>(size) * size) {}

  [[nodiscard]] int size() const { return size_; }

  /// Calls `use` with what every thread shows. None leaves, even by failing, until all are done.
  template <class Use>
  void meet(int index, std::span<std::byte> shown, Use use) {
    shown_[index] = shown;
    await_all();
    use(shown_);
    await_all();
  }

  void post(int from, int to, std::span<const std::byte> bytes) {
    World::Bytes copy(bytes.begin(), bytes.end());
    std::unique_lock lock(mutex_);
    std::optional<World::Bytes>& letter = letters_[from * size_ + to];
    await(lock, [&] { return !letter; });
    letter = std::move(copy);
    changed_.notify_all();
  }

  World::Bytes take(int from, int to) {
    std::unique_lock lock(mutex_);
    std::optional<World::Bytes>& letter = letters_[from * size_ + to];
    await(lock, [&] { return letter.has_value(); });
    changed_.notify_all();
    return std::exchange(letter, std::nullopt).value_or(World::Bytes{});
  }

  void record(const std::exception_ptr& failure) {
    const std::scoped_lock lock(mutex_);
    if (!failure_) failure_ = failure;
    changed_.notify_all();
  }

  void check() {
    const std::scoped_lock lock(mutex_);
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  template <class Condition>
  void await(std::unique_lock<std::mutex>& lock, Condition holds) {
    changed_.wait(lock, [&] { return holds() || failure_; });
    if (!holds()) std::rethrow_exception(failure_);
  }

  void await_all() {
    std::unique_lock lock(mutex_);
    if (failure_) std::rethrow_exception(failure_);
    const std::int64_t everyone = (arrivals_++ / size_ + 1) * size_;
    if (arrivals_ == everyone) changed_.notify_all();
    await(lock, [&] { return arrivals_ >= everyone; });
  }

  int size_;
  std::vector<std::span<std::byte>> shown_;
  std::vector<std::optional<World::Bytes>> letters_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::int64_t arrivals_ = 0;
  std::exception_ptr failure_;
};

class ThreadWorld final : public World {
 public:
  ThreadWorld(Hall& hall, int index) : hall_(hall), index_(index) {}

  [[nodiscard]] Place place() const override { return {index_, hall_.size()}; }

  void sum_parts(std::span<float> values) override { sum_own_part(values); }
  void sum_parts(std::span<double> values) override { sum_own_part(values); }

  void share_parts(std::span<std::byte> bytes) override {
    const std::size_t part = bytes.size() / hall_.size();
    hall_.meet(index_, bytes, [&](const auto& shown) {
      for (int other = 0; other < hall_.size(); ++other) {
        if (other == index_) continue;
        std::copy_n(shown[other].data() + other * part, part, bytes.data() + other * part);
      }
    });
  }

  void broadcast(Bytes& bytes) override {
    if (is_first()) {
      for (int to = 1; to < hall_.size(); ++to) send(to, bytes);
    } else {
      bytes = receive(0);
    }
  }

  void send(int to, std::span<const std::byte> bytes) override { hall_.post(index_, to, bytes); }
  Bytes receive(int from) override { return hall_.take(from, index_); }

  void check() override { hall_.check(); }
  [[noreturn]] void fail(const Error& error) override { throw error; }

 private:
  template <class T>
  void sum_own_part(std::span<T> values) {
    const std::size_t part = values.size() / hall_.size();
    const std::span<T> own = values.subspan(index_ * part, part);
    hall_.meet(index_, std::as_writable_bytes(values), [&](const auto& shown) {
      for (int other = 0; other < hall_.size(); ++other) {
        if (other == index_) continue;
        const T* addends = reinterpret_cast<const T*>(shown[other].data()) + index_ * part;
        std::transform(own.begin(), own.end(), addends, own.begin(), std::plus{});
      }
    });
  }

  Hall& hall_;
  int index_;
};

}  // namespace

void run_on_threads(int count, const std::function<void(World&)>& work) {
  Hall hall(count);
  const auto attempt = [&](const auto& action) {
    try {
      action();
    } catch (...) {
      hall.record(std::current_exception());
    }
  };
  const auto run = [&](int index) {
    ThreadWorld world(hall, index);
    attempt([&] { work(world); });
  };
  {
    std::vector<std::jthread> others;
    attempt([&] {
      for (int index = 1; index < count; ++index) others.emplace_back(run, index);
      run(0);
    });
  }
  hall.check();
}

}  // namespace gapless

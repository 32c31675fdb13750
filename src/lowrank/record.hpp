#pragma once

#include <cstddef>
#include <functional>
#include <type_traits>
#include <utility>
#include <vector>

#include "gapless/error.hpp"
#include "kernels/device.hpp"
#include "lowrank/settings.hpp"

namespace gapless {

/// Called before the first sweep of a fit, and after each.
using Watch = std::function<void(const AlsOutcome& so_far)>;

/// For what a checkpoint holds, where that passed its checksum and still cannot be right.
inline void require_sound_checkpoint(bool holds) {
  if (holds) return;
  throw Error(ErrorKind::bad_input,
              "the checkpoint is damaged; to start afresh, name another path or remove it");
}

/// What a solver remembers between sweeps, beside its factors, as a list of numbers. Each part of
/// the solver names its own once, in a call that serves to write and to read them. Checkpoints hold
/// the list, so a change to it is a change of their format.
class Record {
 public:
  /// To be written.
  Record() = default;
  /// To be read.
  explicit Record(std::vector<double> numbers) : numbers_(std::move(numbers)), is_read_(true) {}

  [[nodiscard]] const std::vector<double>& numbers() const { return numbers_; }

  template <class... Numbers>
  void keep(Numbers&... numbers) {
    (keep_one(numbers), ...);
  }

  template <class T>
  void keep_array(Device& device, T* values, std::int64_t count) {
    std::vector<T> host(count);
    if (!is_read_) device.download(host.data(), values, count * sizeof(T));
    for (T& value : host) keep_one(value);
    if (is_read_) device.upload(values, host.data(), count * sizeof(T));
  }

 private:
  static bool is_count(double number) { return number >= 0 && number <= 1 << 30; }

  template <class Number>
  void keep_one(Number& number) {
    if (!is_read_) return numbers_.push_back(static_cast<double>(number));
    require_sound_checkpoint(next_ < numbers_.size());
    const double stored = numbers_[next_++];
    require_sound_checkpoint(std::is_floating_point_v<Number> || is_count(stored));
    number = static_cast<Number>(stored);
  }

  std::vector<double> numbers_;
  std::size_t next_ = 0;
  bool is_read_ = false;
};

}  // namespace gapless

#pragma once

#include <cmath>
#include <utility>
#include <vector>

#include "core/arithmetic.hpp"
#include "kernels/arrays.hpp"
#include "kernels/buffer.hpp"
#include "lowrank/record.hpp"

namespace gapless {

/// Follows some lines of a factor from epoch to epoch.
template <class T>
class Course {
 public:
  static constexpr std::int64_t enough_lines = 4096;

  /// Watches the first `places` of each line, of which one may be the constant 1.
  Course(Device& device, Lines<T> factor, int places, bool has_constant)
      : device_(device),
        watched_(spread_over(factor)),
        places_(places),
        constants_(has_constant ? watched_.count : 0),
        room_(device, 3 * watched_.count * places),
        sums_(device, 3) {
    room_.zero();
    note(before_);
  }

  /// Takes in an epoch's move.
  void update() {
    note(now_);
    T* const move = before_;
    for_each(steps::Mix<T>{now_, move, 1, -1});
    for_each(steps::InnerProduct<T>{move, move}, sums_.data());
    for_each(steps::InnerProduct<T>{move, last_move_}, sums_.data() + 1);
    for_each(steps::InnerProduct<T>{now_, now_}, sums_.data() + 2);
    before_ = std::exchange(now_, std::exchange(last_move_, move));

    const std::vector<double> sums = sums_.download();
    const double lengths = std::sqrt(sums[0] * std::exchange(last_squares_, sums[0]));
    agreement_ = lengths > 0 ? sums[1] / lengths : 1;
    const double size = sums[2] - static_cast<double>(constants_);
    stride_ = size > vanished ? std::sqrt(sums[0] / size) : 0;
    is_growing_ = size > 1.3 * std::exchange(last_size_, size);
  }

  void keep(Record& record) {
    record.keep(last_squares_, last_size_);
    for (T* lines : {before_, last_move_}) record.keep_array(device_, lines, room_.size() / 3);
  }

  /// The cosine between the last two moves: 1 on a straight course, and -1/2 in pure noise.
  [[nodiscard]] double agreement() const { return agreement_; }
  /// The last move, relative to the factor.
  [[nodiscard]] double stride() const { return stride_; }
  [[nodiscard]] bool is_growing() const { return is_growing_; }

 private:
  static constexpr double vanished = 1e-12;

  static Lines<T> spread_over(Lines<T> factor) {
    const auto step = static_cast<int>(ceil_div(factor.count, enough_lines));
    return {factor.data, factor.count / step, factor.width * step};
  }

  void for_each(const steps::Any& step, double* sum = nullptr) {
    device_.arrays().for_each(watched_.count, places_, step, sum);
  }
  void note(T* to) {
    for_each(steps::CopyPlaces<T>{watched_, 0, {to, watched_.count, places_}, 0});
  }

  Device& device_;
  Lines<T> watched_;
  int places_;
  std::int64_t constants_;
  Buffer<T> room_;
  Buffer<double> sums_;
  T* now_ = room_.data();
  T* before_ = now_ + room_.size() / 3;
  T* last_move_ = before_ + room_.size() / 3;
  double last_squares_ = 0;
  double last_size_ = 0;
  bool is_growing_ = true;
  double agreement_ = 1;
  double stride_ = 0;
};

}  // namespace gapless

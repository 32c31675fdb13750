#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>

namespace gapless {

/// Count, range, mean and spread of some values.
class Moments {
 public:
  constexpr void add(double value) {
    if (count_ == 0) origin_ = value;
    const double shifted = value - origin_;
    ++count_;
    sum_ += shifted;
    squares_ += shifted * shifted;
    min_ = std::min(min_, value);
    max_ = std::max(max_, value);
  }

  constexpr void merge(const Moments& other) {
    if (other.count_ == 0) return;
    if (count_ == 0) origin_ = other.origin_;
    const double shift = other.origin_ - origin_;
    const auto added = static_cast<double>(other.count_);
    squares_ += other.squares_ + shift * (2 * other.sum_ + added * shift);
    sum_ += other.sum_ + added * shift;
    count_ += other.count_;
    min_ = std::min(min_, other.min_);
    max_ = std::max(max_, other.max_);
  }

  [[nodiscard]] std::int64_t count() const { return count_; }
  [[nodiscard]] double min() const { return min_; }
  [[nodiscard]] double max() const { return max_; }
  [[nodiscard]] bool is_constant() const { return min_ == max_; }

  /// NaN of no values.
  [[nodiscard]] double mean() const {
    return count_ > 0 ? origin_ + sum_ / static_cast<double>(count_)
                      : std::numeric_limits<double>::quiet_NaN();
  }

  /// The sum of squared distances from the mean.
  [[nodiscard]] double scatter() const {
    return count_ > 0 ? std::max(0.0, squares_ - sum_ * (sum_ / static_cast<double>(count_))) : 0;
  }

 private:
  std::int64_t count_ = 0;
  double origin_ = 0;  // Sums are taken from the first value, so that 1e9 +- 1 keeps its spread.
  double sum_ = 0;
  double squares_ = 0;
  double min_ = std::numeric_limits<double>::infinity();
  double max_ = -std::numeric_limits<double>::infinity();
};

}  // namespace gapless

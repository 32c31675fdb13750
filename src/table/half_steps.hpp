#pragma once

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

namespace gapless {

/// A series that is polled midway between two steps would fall now to one and now to the other.
/// This finds such series, and keeps each to one side.
class HalfSteps {
 public:
  HalfSteps(std::int64_t series, std::span<const double> time_of_row, double step)
      : seen_(series), time_of_row_(time_of_row), step_(step) {}

  /// `row` is the nearest to `time`. For any number of threads at once.
  void note(std::int32_t series, double time, std::int64_t row) {
    const double offset = (time - time_of_row_[row]) / step_;
    unsigned kind = offset < 0 ? early : late;
    if (std::abs(offset) < 0.35) kind = clear;
    if (kind == early && !are_neighbours(row - 1, row)) kind |= has_no_row_before;
    if (kind == late && !are_neighbours(row, row + 1)) kind |= has_no_row_after;
    if ((seen_[series].load(std::memory_order_relaxed) & kind) != kind) seen_[series] |= kind;
  }

  [[nodiscard]] bool has_any() const {
    return std::ranges::any_of(seen_, [](unsigned seen) { return is_midway(seen); });
  }

  /// For a poll that was noted.
  [[nodiscard]] std::int64_t settled(std::int32_t series, double time, std::int64_t row) const {
    const unsigned seen = seen_[series].load(std::memory_order_relaxed);
    if (!is_midway(seen)) return row;
    const bool is_early = time < time_of_row_[row];
    if ((seen & has_no_row_before) == 0) return row - is_early;
    return (seen & has_no_row_after) == 0 ? row + !is_early : row;
  }

 private:
  static constexpr unsigned early = 1;
  static constexpr unsigned late = 2;
  static constexpr unsigned clear = 4;
  static constexpr unsigned has_no_row_before = 8;
  static constexpr unsigned has_no_row_after = 16;

  static bool is_midway(unsigned seen) { return (seen & (early | late | clear)) == (early | late); }

  [[nodiscard]] bool are_neighbours(std::int64_t first, std::int64_t second) const {
    return first >= 0 && second < std::ssize(time_of_row_) &&
           time_of_row_[second] - time_of_row_[first] < 1.5 * step_;
  }

  std::vector<std::atomic<unsigned>> seen_;
  std::span<const double> time_of_row_;
  double step_;
};

}  // namespace gapless

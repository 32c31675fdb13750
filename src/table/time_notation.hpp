#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace gapless {

/// How a column of labels tells the time: timestamps, dates such as 20240301, Unix time in any
/// unit from seconds to nanoseconds, or plain step numbers.
class TimeNotation {
 public:
  using LabelAt = std::function<std::string_view(std::size_t)>;

  /// The notation of most of `count` labels, if they have one.
  static std::optional<TimeNotation> guess(std::size_t count, const LabelAt& label_at,
                                           bool numbers_are_times);
  template <class Labels>
  static std::optional<TimeNotation> guess(const Labels& labels, bool numbers_are_times) {
    const auto label_at = [&](std::size_t at) -> std::string_view { return labels[at]; };
    return guess(labels.size(), label_at, numbers_are_times);
  }

  [[nodiscard]] bool is_clock() const { return kind_ != Kind::steps; }

  /// Nothing if `label` is in another notation. A zone on some timestamps only counts as that.
  [[nodiscard]] std::optional<double> parse(std::string_view label) const;
  /// Spells `time` the way that the label `example` is spelled.
  [[nodiscard]] std::string format(double time, std::string_view example) const;

 private:
  enum class Kind { local_timestamps, zoned_timestamps, compact_dates, unix_time, steps };

  explicit TimeNotation(Kind kind, double ticks_per_second = 1)
      : kind_(kind), ticks_per_second_(ticks_per_second) {}

  Kind kind_;
  double ticks_per_second_;
};

/// `value` without the noise that sums of binary fractions leave, as in 0.1 + 0.2.
double round_to_digits(double value, int digits);

}  // namespace gapless

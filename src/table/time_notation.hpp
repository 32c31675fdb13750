#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "table/time_zone.hpp"
#include "table/timestamp.hpp"

namespace gapless {

/// The text of a time, in one field or in two.
struct TimeLabel {
  TimeLabel() = default;
  // NOLINTNEXTLINE(google-explicit-constructor): most labels are one field.
  TimeLabel(std::string_view whole, std::string_view clock = {})
      : text(whole), time_of_day(clock) {}

  [[nodiscard]] std::string joined() const;

  std::string_view text;
  std::string_view time_of_day;  ///< Where it has a column of its own.
};

/// The two fields that a joined label came from.
TimeLabel split_time_label(std::string_view label);

/// How a column of labels tells the time: timestamps, digits such as 20240301, Unix time in any
/// unit from seconds to nanoseconds, or plain step numbers.
class TimeNotation {
 public:
  using LabelAt = std::function<TimeLabel(std::size_t)>;

  /// A label whose date can be read in two ways.
  struct Doubt {
    std::size_t label = 0;
    std::string message;
    bool is_open = false;  ///< Otherwise one way is much the likelier, and is taken.
    DateOrder order = DateOrder::automatic;  ///< The first that is possible.
  };

  /// The notation of most of `count` labels, if they have one. Its order of dates is not settled.
  static std::optional<TimeNotation> guess(std::size_t count, const LabelAt& label_at,
                                           bool numbers_are_times,
                                           std::optional<char> decimal_mark = {});
  template <class Labels>
  static std::optional<TimeNotation> guess(const Labels& labels, bool numbers_are_times,
                                           std::optional<char> decimal_mark = {}) {
    const auto label_at = [&](std::size_t at) { return TimeLabel(labels[at]); };
    return guess(labels.size(), label_at, numbers_are_times, decimal_mark);
  }
  /// Takes the options, and finds in the labels what they leave open.
  std::optional<Doubt> settle(std::size_t count, const LabelAt& label_at,
                              const TimeOptions& options);

  [[nodiscard]] bool is_clock() const { return kind_ != Kind::steps; }
  /// Whether labels show a time of day, and nothing of how their clock is set.
  [[nodiscard]] bool is_local() const { return has_time_of_day_ && kind_ != Kind::zoned; }
  /// That of the options, or null.
  [[nodiscard]] const TimeZone* zone() const { return zone_.get(); }
  /// Such as "dates and times, day first, in Europe/Paris".
  [[nodiscard]] std::string description() const;

  /// Nothing if `label` is in another notation. A zone on some timestamps only counts as that.
  /// In an hour that is repeated, it is the first of the two instants.
  [[nodiscard]] std::optional<double> parse(const TimeLabel& label) const;
  /// The same for a time that is asked about, which may also be any timestamp without doubt.
  [[nodiscard]] std::optional<double> parse_any(const TimeLabel& label) const;
  /// Why `label` cannot be read, and what to do.
  [[nodiscard]] std::string complaint(const TimeLabel& label) const;

  /// How far east of Greenwich the clock is set at `time`, near the label `example`.
  [[nodiscard]] int offset_at(double time, std::string_view example) const;
  /// Spells `time` the way that the label `example` is spelled.
  [[nodiscard]] std::string format(double time, std::string_view example) const;

 private:
  enum class Kind { local, zoned, compact, unix_time, steps };

  explicit TimeNotation(Kind kind, double ticks_per_second = 1,
                        std::optional<char> decimal_mark = {})
      : kind_(kind), ticks_per_second_(ticks_per_second), decimal_mark_(decimal_mark) {}

  [[nodiscard]] bool is_number() const { return kind_ == Kind::unix_time || kind_ == Kind::steps; }
  [[nodiscard]] std::optional<Timestamp> stamp_of(std::string_view text) const;
  [[nodiscard]] std::optional<double> parse_joined(std::string_view text) const;
  [[nodiscard]] std::optional<double> instant_of(const Timestamp& stamp) const;
  [[nodiscard]] ClockReading clock_at(double time, const Timestamp& example) const;

  Kind kind_;
  double ticks_per_second_;
  std::optional<char> decimal_mark_;
  DateOrder order_ = DateOrder::automatic;
  bool has_time_of_day_ = false;
  TimestampHabits habits_;
  std::shared_ptr<const TimeZone> zone_;
};

/// The complaint about a label that is no time of any kind.
std::string unknown_time(std::string_view label);

/// `value` without the noise that sums of binary fractions leave, as in 0.1 + 0.2.
double round_to_digits(double value, int digits);

}  // namespace gapless

// When summer time ends, an hour of local time comes twice. Only the order of a file's lines tells
// the two apart.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <vector>

#include "table/time_notation.hpp"

namespace gapless {

class RepeatedHours {
 public:
  struct Line {
    std::int64_t number = 0;  ///< Counted from 0, among those that were followed.
    double time = 0;
  };

  struct Finding {
    std::vector<Line> moved;  ///< Those of the second pass, with their true times.
    /// With a zone: a line whose pass is a guess. Without: one at which the clock seems set back.
    std::optional<Line> doubt;
  };

  explicit RepeatedHours(const TimeNotation& notation)
      : is_needed_(notation.is_local()), zone_(notation.zone()) {}

  [[nodiscard]] bool is_needed() const { return is_needed_; }
  [[nodiscard]] bool has_zone() const { return zone_ != nullptr; }
  /// For each line, in the order of the file. `time` is as the notation parses it.
  void follow(std::int32_t series, double time);
  [[nodiscard]] Finding finish();

 private:
  enum class Pass { unknown, first, second };

  struct Entry {
    double hour_end = 0;
    double length = 0;
    std::int32_t series = 0;
    Line line;
    Pass pass = Pass::unknown;
  };

  static bool settle_series(std::span<Entry> own);
  void settle_by_neighbours(std::span<Entry> run, Finding& found) const;

  bool is_needed_;
  const TimeZone* zone_;
  const TimeZone::Era* era_ = nullptr;  ///< That of the last line.
  std::int64_t lines_ = 0;
  std::int64_t rises_ = 0;
  std::int64_t falls_ = 0;
  double earliest_ = std::numeric_limits<double>::infinity();
  double latest_ = -earliest_;
  std::vector<double> last_of_series_;
  std::vector<Entry> entries_;
};

/// Whether clocks are commonly changed at this local time: on a Sunday night in spring or autumn.
bool is_night_of_clock_changes(double wall_time);

}  // namespace gapless

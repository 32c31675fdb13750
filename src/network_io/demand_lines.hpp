#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "network_io/formats.hpp"
#include "table/label_index.hpp"
#include "table/time_notation.hpp"

namespace gapless {

/// Gathers demand that comes one value at a time, in the order of its file.
class DemandLines {
 public:
  explicit DemandLines(const Input& input) : input_(input), line_of_(input) {}

  std::int32_t zone(std::string_view id, const char* place);
  /// `value` may be a hole. A negative one is rejected.
  void add(std::int32_t step, ZonePair zones, double value, const char* place);

  /// Gives the lines in the second pass of a repeated hour steps of their own, which are added to
  /// the `labels` and `times` of the others.
  void part_repeated_hours(const TimeNotation& notation, std::vector<TimeLabel>& labels,
                           std::vector<double>& times, std::vector<std::string>& warnings);

  /// `row_of_step` gives each step its row in `table`, which has labels and no cells yet.
  DemandFile finish(Table table, std::span<const std::int64_t> row_of_step,
                    std::optional<Duplicates> duplicates);
  /// For a file without times.
  DemandFile finish(std::optional<Duplicates> duplicates);

 private:
  struct Entry {
    std::int64_t row;
    std::int64_t pair;  ///< The source in its upper half, and the target in its lower.
    double value;
    const char* place;
  };

  /// The value of entries that have the same row and pair.
  double merge(std::span<const Entry> entries, std::optional<Duplicates> duplicates);

  const Input& input_;
  LineCounter line_of_;
  LabelIndex zones_;
  std::vector<Entry> entries_;
  std::int64_t repeats_ = 0;
  DemandFile file_;
};

/// Throws the error for demand below 0.
[[noreturn]] void reject_negative_demand(const Input& input, const char* place, double value);

}  // namespace gapless

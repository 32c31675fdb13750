#pragma once

#include <cstddef>
#include <vector>

#include "io/csv_file.hpp"
#include "io/time_fields.hpp"

namespace gapless {

/// What the header and the first lines of a CSV file show of its columns.
class ColumnSample {
 public:
  using Columns = std::vector<std::size_t>;

  ColumnSample(const CsvFile& file, const ValueParser& parser) : file_(file), parser_(parser) {}

  [[nodiscard]] bool is_text(std::size_t column) const;
  [[nodiscard]] bool has_empty(std::size_t column) const;
  [[nodiscard]] bool holds_times(std::size_t column) const;
  /// Timestamps, dates such as 20240301, or Unix times: what needs no name to pass for times.
  [[nodiscard]] bool holds_clock_times(std::size_t column) const;
  /// Unix times at even steps, which neither ids nor measurements are.
  [[nodiscard]] bool holds_unix_polls(std::size_t column) const;
  /// A number for each line, as data frames and databases add.
  [[nodiscard]] bool numbers_lines(std::size_t column) const;
  /// Text, or whole numbers under a name such as "port".
  [[nodiscard]] bool is_key(std::size_t column) const;
  /// False for whole numbers under a name such as "user" or "target", which may be amounts.
  [[nodiscard]] bool is_firm_key(std::size_t column) const;
  /// A key with a telling name, and not one label for each line.
  [[nodiscard]] bool is_telling_key(std::size_t column) const;

  [[nodiscard]] std::size_t lines() const { return file_.sample(0).size(); }
  /// How many of those lines differ in `columns`.
  [[nodiscard]] std::size_t count_distinct(const Columns& columns) const;
  /// Also looks at the last lines, since a sorted file starts with one series alone.
  [[nodiscard]] bool varies(std::size_t column) const;
  /// Whether the times run one way under the first label of `key`, and start again under the next.
  [[nodiscard]] bool restarts_time(std::size_t key, const TimeFields& time) const;

 private:
  /// In seconds. Empty unless all are of this century's first half, in one unit.
  [[nodiscard]] std::vector<double> unix_times(std::size_t column) const;
  [[nodiscard]] std::string_view field_of(std::string_view record, std::size_t column) const {
    return bare(field_at(record, file_.dialect().delimiter, column));
  }

  const CsvFile& file_;
  const ValueParser& parser_;
};

}  // namespace gapless

#pragma once

#include <cstddef>
#include <vector>

#include "io/csv_file.hpp"

namespace gapless {

/// What the header and the first lines of a CSV file show of its columns.
class ColumnSample {
 public:
  using Columns = std::vector<std::size_t>;

  ColumnSample(const CsvFile& file, const ValueParser& parser) : file_(file), parser_(parser) {}

  [[nodiscard]] bool is_text(std::size_t column) const;
  [[nodiscard]] bool has_empty(std::size_t column) const;
  [[nodiscard]] bool holds_times(std::size_t column) const;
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

 private:
  const CsvFile& file_;
  const ValueParser& parser_;
};

}  // namespace gapless

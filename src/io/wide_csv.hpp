// CSV with one line per row of the table.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "gapless/files.hpp"
#include "io/allowance.hpp"
#include "io/column_roles.hpp"
#include "io/csv_file.hpp"
#include "io/reading.hpp"
#include "io/value_parser.hpp"

namespace gapless {

/// Where the cells of a table stand in its file.
struct WideLayout {
  static constexpr std::int64_t no_series = -1;

  CsvFile file;
  ValueParser parser;
  WideRoles roles;
  std::vector<std::string_view> records;
  std::vector<std::int64_t> series_of_field;
  std::vector<std::int64_t> row_of_record;
  std::string text_advice;  ///< Ends a message about columns of text that may be meant as numbers.
  bool is_regridded = false;  ///< The output has a line per row, not per record.
  bool shows_rates = false;   ///< The table's values replace all of the file's.
};

Reading read_wide_csv(const Context& context, const CsvFile& file, const WideRoles& roles,
                      const ReadOptions& options, const Allowance& allowance);

/// Gives `reading` the numbers of a wide file, with a row for each record, in a store unless
/// `is_held`. Sets `layout.series_of_field`.
void read_wide_values(const Context& context, WideLayout& layout, bool is_held, Reading& reading);

void write_wide_csv(const WideLayout& layout, const Context& context, const Table& table,
                    const FileFills& fills, Output& output);

}  // namespace gapless

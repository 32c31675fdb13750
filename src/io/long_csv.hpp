// CSV with one observation per line.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "gapless/files.hpp"
#include "io/column_roles.hpp"
#include "io/csv_file.hpp"
#include "io/entry_list.hpp"
#include "io/long_frame.hpp"
#include "io/reading.hpp"
#include "io/value_parser.hpp"

namespace gapless {

/// Where the cells of a table stand in its file.
struct LongLayout {
  CsvFile file;
  ValueParser parser;
  LongRoles roles;
  std::vector<CsvChunk> chunks;
  EntryList entries;  ///< One for each record.
  /// The first record of each column, from which added lines take their keys.
  std::vector<std::string_view> record_of_column;
  LongFrame frame;
  bool is_regridded = false;  ///< Times are written as those of the grid.
};

Reading read_long_csv(const Context& context, CsvFile file, const LongRoles& roles,
                      const ReadOptions& options, const Allowance& allowance, LongFrame frame);

void write_long_csv(const LongLayout& layout, const Context& context, const Table& table,
                    const FileFills& fills, Output& output);

/// The label of the series that the fields at `keys` name: "A->B" for the ends of a link, else
/// the parts with "/" between them. `names` is the header.
std::string series_label(const std::vector<std::string>& names,
                         std::span<const std::string_view> fields,
                         std::span<const std::size_t> keys);

}  // namespace gapless

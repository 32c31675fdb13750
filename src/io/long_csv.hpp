// CSV with one line for each time and series, or for each cell of a matrix.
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

/// Where the cells of a table stand in its file. The keys of a line name a group of neighbouring
/// columns of the table, one for each of its values.
struct LongLayout {
  [[nodiscard]] std::int64_t values_per_line() const { return std::ssize(roles.values); }
  [[nodiscard]] std::int64_t lines() const {
    return chunks.back().first_record + chunks.back().records;
  }
  [[nodiscard]] Observations entries_of(const CsvChunk& chunk) const {
    return entries.piece(chunk.first_record * values_per_line(), chunk.records * values_per_line());
  }
  [[nodiscard]] const CsvChunk& chunk_of(std::int64_t line) const;

  CsvFile file;
  ValueParser parser;
  LongRoles roles;
  std::vector<CsvChunk> chunks;
  LongFrame frame;
  EntryList entries;  ///< One for each value of each line.
  /// The first record of each group, from which added lines take their keys.
  std::vector<std::string_view> record_of_group;
  bool is_regridded = false;  ///< Times are written as those of the grid.
  bool shows_rates = false;   ///< Values are written as the table has them.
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

// Deciding, from the options, the header and the first lines, what each column of a CSV file is.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "gapless/files.hpp"
#include "io/csv_file.hpp"

namespace gapless {

struct WideRoles {
  static constexpr std::size_t no_labels = -1;

  bool has_header = true;
  /// The column of row labels. Under a header, its contents may still show that it is data.
  std::size_t labels = no_labels;
  std::vector<std::size_t> ignored;
  std::optional<std::size_t> time_of_day;  ///< Where the labels are only the dates.
  bool labels_are_times = false;           ///< Even if they are numbers.
  std::string likely_keys;                 ///< For `--key`, if they would tell repeats apart.
  std::vector<std::string> doubts;         ///< Guesses that deserve a warning.
};

struct LongRoles {
  std::size_t row = 0;
  bool row_is_time = false;
  std::vector<std::size_t> keys;           ///< Together they name a column of the table.
  std::vector<std::size_t> values;         ///< Several only in a time series.
  std::optional<std::size_t> time_of_day;  ///< Where `row` holds only the dates.
  std::string likely_keys;                 ///< For `--key`, if they would tell repeats apart.
  std::vector<std::string> doubts;         ///< Guesses that deserve a warning.
};

std::variant<WideRoles, LongRoles> find_roles(const CsvFile& file, const ReadOptions& options);

/// Nothing unless the first line is data already.
std::optional<WideRoles> roles_without_header(const CsvFile& file, const ValueParser& parser);

/// Whether any option gives a column its role.
bool names_columns(const ReadOptions& options);

}  // namespace gapless

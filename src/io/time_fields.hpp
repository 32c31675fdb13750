// Dates and times of day that stand in two columns.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "io/csv_file.hpp"
#include "table/time_notation.hpp"

namespace gapless {

struct TimeFields {
  /// `field_at` gives the bare text of a field.
  template <class FieldAt>
  [[nodiscard]] TimeLabel label(const FieldAt& field_at) const {
    return {field_at(date), time_of_day ? field_at(*time_of_day) : std::string_view()};
  }

  std::size_t date = 0;  ///< Or the whole time.
  std::optional<std::size_t> time_of_day;
};

/// `column`, and the other half of the time if it holds only one and the file has the other.
TimeFields time_fields_at(const CsvFile& file, std::size_t column);

/// Whether the two fields are a date and a time of day.
bool are_date_and_clock(std::string_view date, std::string_view clock);

}  // namespace gapless

#include <algorithm>

#include "io/column_roles.hpp"
#include "io/column_sample.hpp"
#include "io/time_fields.hpp"
#include "table/numbers.hpp"
#include "table/timestamp.hpp"

namespace gapless {

std::optional<WideRoles> roles_without_header(const CsvFile& file, const ValueParser& parser) {
  const std::vector<std::string>& names = file.names();
  const ColumnSample sample(file, parser);
  if (file.has_header() == true) return std::nullopt;
  if (file.has_header() == false) {
    const bool has_labels = names.size() > 1 && (sample.is_text(0) || !parser.parse(names[0]));
    return WideRoles{false, has_labels ? 0 : WideRoles::no_labels};
  }
  const auto is_value = [&](const std::string& name) { return parser.parse(name).has_value(); };
  if (names.size() > 2 && are_date_and_clock(names[0], names[1]) &&
      std::all_of(names.begin() + 2, names.end(), is_value)) {
    return WideRoles{.has_header = false, .labels = 0, .time_of_day = 1};
  }
  if (!std::all_of(names.begin() + 1, names.end(), is_value)) return std::nullopt;
  if (parse_timestamp(names[0])) return WideRoles{false, 0};
  if (!is_value(names[0]) || sample.is_text(0)) return std::nullopt;
  if (names.size() > 1 && parser.parse(names[0]) >= 1e9 && sample.holds_unix_polls(0)) {
    return WideRoles{.has_header = false,
                     .labels = 0,
                     .labels_are_times = true,
                     .doubts = {"the first column is read as Unix time; if it is a series like the "
                                "others, give --header no"}};
  }
  // Data frames number their columns, and leave the corner above the row labels empty.
  const auto first = names.size() > 2 ? parse_integer(names[1]) : std::nullopt;
  bool numbered = names[0].empty() && first && (*first == 0 || *first == 1);
  for (std::size_t column = 2; numbered && column < names.size(); ++column) {
    numbered = parse_integer(names[column]) == first.value_or(0) + column - 1;
  }
  if (numbered && !sample.has_empty(0)) return std::nullopt;
  return WideRoles{false, WideRoles::no_labels};
}

}  // namespace gapless

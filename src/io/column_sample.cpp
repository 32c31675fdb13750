#include "io/column_sample.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "io/column_names.hpp"
#include "table/time_notation.hpp"

namespace gapless {

bool ColumnSample::is_text(std::size_t column) const {
  constexpr int decisive_lead = 20;
  int lead = 0;
  for (const std::string_view text : file_.sample(column)) {
    if (std::abs(lead) == decisive_lead) break;
    const auto value = parser_.parse(text);
    if (value && std::isnan(*value)) continue;
    lead += value || resembles_number(text) ? -1 : 1;
  }
  return lead > 0;
}

bool ColumnSample::has_empty(std::size_t column) const {
  return std::ranges::count(file_.sample(column), "") > 0;
}

bool ColumnSample::holds_times(std::size_t column) const {
  return TimeNotation::guess(file_.sample(column), names_time(file_.names()[column]),
                             file_.dialect().decimal_mark)
      .has_value();
}

bool ColumnSample::is_key(std::size_t column) const {
  if (lower_case(file_.names()[column]).ends_with("status") ||
      names_remark(file_.names()[column]) || has_empty(column))
    return false;
  if (is_text(column)) return !holds_times(column);
  return names_label(file_.names()[column]) &&
         std::ranges::none_of(file_.sample(column),
                              [](auto text) { return text.find('.') != text.npos; });
}

bool ColumnSample::is_firm_key(std::size_t column) const {
  const std::string& name = file_.names()[column];
  const auto is_other_end = [&](const std::string& other) {
    return name_link_ends(name, other) || name_link_ends(other, name);
  };
  return is_text(column) || !may_name_amount(name) ||
         std::ranges::any_of(file_.names(), is_other_end);
}

bool ColumnSample::is_telling_key(std::size_t column) const {
  return names_label(file_.names()[column]) && count_distinct({column}) < lines();
}

std::size_t ColumnSample::count_distinct(const Columns& columns) const {
  std::set<std::vector<std::string_view>> distinct;
  for (std::size_t line = 0; line < lines(); ++line) {
    std::vector<std::string_view> fields;
    for (const std::size_t column : columns) fields.push_back(file_.sample(column)[line]);
    distinct.insert(std::move(fields));
  }
  return distinct.size();
}

bool ColumnSample::varies(std::size_t column) const {
  if (count_distinct({column}) != 1) return lines() > 0;
  bool differs = false;
  file_.for_each_record(file_.chunks(true).back(), [&](std::int64_t, std::string_view record) {
    const std::string_view label = bare(field_at(record, file_.dialect().delimiter, column));
    differs |= !label.empty() && label != file_.sample(column).front();
  });
  return differs;
}

}  // namespace gapless

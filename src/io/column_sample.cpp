#include "io/column_sample.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "io/column_names.hpp"
#include "table/jitter.hpp"
#include "table/numbers.hpp"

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

std::vector<double> ColumnSample::unix_times(std::size_t column) const {
  constexpr double earliest = 1e9;
  constexpr double latest = 2.5e9;
  for (const double ticks : {1.0, 1e3, 1e6, 1e9}) {
    std::vector<double> times;
    for (const std::string_view text : file_.sample(column)) {
      const double time = parser_.parse(text).value_or(0) / ticks;
      if (std::isnan(time) || time < earliest || time >= latest) break;
      times.push_back(time);
    }
    if (times.size() == lines()) return times;
  }
  return {};
}

bool ColumnSample::holds_clock_times(std::size_t column) const {
  if (is_text(column)) return holds_times(column);
  const auto is_date = [](std::string_view text) {
    const auto stamp = parse_compact_timestamp(text);
    return stamp && stamp->wall_time(DateOrder::year_month_day);
  };
  return !unix_times(column).empty() ||
         (lines() > 0 && std::ranges::all_of(file_.sample(column), is_date));
}

bool ColumnSample::holds_unix_polls(std::size_t column) const {
  constexpr double shortest_step = 5;  // Ids may count up in ones and twos.
  std::vector<double> times = unix_times(column);
  std::ranges::sort(times);
  return polling_step({&times, 1}).value_or(0) >= shortest_step;
}

bool ColumnSample::numbers_lines(std::size_t column) const {
  constexpr std::size_t fewest_lines = 3;
  if (lines() < fewest_lines || !may_name_line_number(file_.names()[column])) return false;
  std::set<std::int64_t> numbers;
  for (const std::string_view text : file_.sample(column)) {
    if (text.empty()) continue;
    const auto number = parse_integer(text);
    if (!number || *number < 0 || !numbers.insert(*number).second) return false;
  }
  if (has_empty(column)) return !numbers.empty();  // As on the lines that `fill` added.
  // The ids of many series may all differ in the first lines too, but they span fewer numbers.
  const CsvChunk last = file_.chunks(true).back();
  file_.for_each_record(last, [&](std::int64_t, std::string_view record) {
    if (const auto number = parse_integer(field_of(record, column)); number >= 0) {
      numbers.insert(*number);
    }
  });
  const auto span = static_cast<double>(*numbers.rbegin() - *numbers.begin()) + 1;
  return span >= 0.9 * static_cast<double>(last.first_record + last.records);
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
    const std::string_view label = field_of(record, column);
    differs |= !label.empty() && label != file_.sample(column).front();
  });
  return differs;
}

bool ColumnSample::restarts_time(std::size_t key, const TimeFields& time) const {
  constexpr std::size_t run = 20;  // So many shuffled times are never in order.
  if (lines() <= run || !varies(key)) return false;
  // The first times under the first label, its last time, and the first under another.
  std::vector<TimeLabel> labels;
  bool has_changed = false;
  for (const CsvChunk& chunk : file_.chunks(true)) {
    file_.for_each_record(chunk, [&](std::int64_t, std::string_view record) {
      if (has_changed || file_.is_empty_row(record)) return;
      has_changed = field_of(record, key) != file_.sample(key).front();
      if (labels.size() == run && !has_changed) labels.pop_back();
      labels.push_back(time.label([&](std::size_t at) { return field_of(record, at); }));
    });
    if (has_changed) break;
  }
  const auto label_at = [&](std::size_t at) { return labels[at]; };
  auto notation = TimeNotation::guess(labels.size(), label_at, true, file_.dialect().decimal_mark);
  if (labels.size() <= run || !notation) return false;
  notation->settle(labels.size(), label_at, {});
  std::vector<double> times;
  for (const TimeLabel& label : labels) {
    const auto parsed = notation->parse(label);
    if (!parsed) return false;
    times.push_back(*parsed);
  }
  const std::span first(times.data(), run);
  const bool is_in_order =
      std::ranges::is_sorted(first) || std::ranges::is_sorted(first, std::greater());
  return is_in_order &&
         std::abs(times.back() - first.front()) < std::abs(times.back() - first.back());
}

}  // namespace gapless

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/parallel.hpp"
#include "core/progress.hpp"
#include "io/column_names.hpp"
#include "io/counter_polls.hpp"
#include "io/long_lines.hpp"
#include "io/time_rows.hpp"

namespace gapless {
namespace {

std::vector<std::string> label_groups(const LongLayout& layout) {
  const CsvFile& file = layout.file;
  std::vector<std::string> labels;
  labels.reserve(layout.record_of_group.size());
  Trail trail(file.input());
  for (const std::string_view record : layout.record_of_group) {
    labels.push_back(series_label(
        file.names(), split_record(trail(record), file.dialect().delimiter), layout.roles.keys));
  }
  return labels;
}

/// The name of a value's column is a part of the label if it tells series apart.
std::vector<std::string> label_columns(const LongLayout& layout) {
  const LongRoles& roles = layout.roles;
  if (roles.values.size() == 1 && !roles.keys.empty()) return label_groups(layout);
  std::vector<std::string> labels;
  for (const std::string& group : label_groups(layout)) {
    for (const std::size_t value : roles.values) {
      labels.push_back((roles.keys.empty() ? "" : group + "/") + layout.file.names()[value]);
    }
  }
  return labels;
}

/// Puts the groups in the order of their labels, so that the order of lines cannot change a fill.
void sort_groups(const Context& context, LongLayout& layout) {
  const std::vector<std::string> labels = label_groups(layout);
  if (std::ranges::is_sorted(labels)) return;
  std::vector<std::int32_t> order(labels.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::int32_t at) -> auto& { return labels[at]; });
  const std::vector<std::string_view> records = layout.record_of_group;
  const std::int64_t width = layout.values_per_line();
  std::vector<std::int64_t> new_column(order.size() * width);
  for (std::int64_t place = 0; place < std::ssize(order); ++place) {
    std::iota(new_column.begin() + order[place] * width,
              new_column.begin() + (order[place] + 1) * width, place * width);
    layout.record_of_group[place] = records[order[place]];
  }
  layout.entries.renumber_columns(context, new_column);
}

const char* place_of_entry(const LongLayout& layout, std::int64_t entry) {
  const std::int64_t line = entry / layout.values_per_line();
  const char* place = nullptr;
  layout.file.for_each_record(layout.chunk_of(line),
                              [&](std::int64_t number, std::string_view record) {
                                if (number == line) place = record.data();
                              });
  return place;
}

/// Returns the names of the columns that have no role.
std::vector<std::string> tell_long_roles(const LongLayout& layout, Reading& reading) {
  const LongRoles& roles = layout.roles;
  const std::vector<std::string>& names = layout.file.names();
  std::vector<std::string> others = names;
  const auto take = [&](std::size_t field) { return std::exchange(others[field], ""); };
  reading.naming.row = take(roles.row);
  if (roles.time_of_day) take(*roles.time_of_day);
  for (const std::size_t key : roles.keys) reading.naming.keys.push_back(take(key));
  std::vector<std::string> values;
  values.reserve(roles.values.size());
  for (const std::size_t value : roles.values) values.push_back(take(value));
  reading.notes.tell("value_columns", excerpts(values));
  std::erase(others, "");
  if (!others.empty()) reading.notes.tell("copied_columns", excerpts(others));
  return others;
}

void gather_cells(const Context& context, LongLayout& layout, Duplicates duplicates,
                  const Allowance& allowance, bool has_other_columns, Reading& reading) {
  const Input& input = layout.file.input();
  const Table& table = reading.table;
  const auto reject = [&](std::int64_t earlier, std::int64_t later, Cell cell) {
    std::string remedy = summer_time_remedy(reading, cell.row);
    if (has_other_columns || layout.values_per_line() > 1) {
      remedy += ". If another column tells them apart, list all such columns with --key";
    }
    reject_clash(input, place_of_entry(layout, earlier), place_of_entry(layout, later),
                 fmt::format("{} at {}", excerpt(table.column_labels[cell.column]),
                             excerpt(table.row_labels[cell.row])),
                 remedy, layout.roles.likely_keys);
  };
  layout.entries.gather(context, input, allowance,
                        {std::ssize(table.row_labels), std::ssize(table.column_labels),
                         layout.roles.row_is_time, duplicates, reject, thread_count(context)},
                        reading);
}

void read_long_counters(const Context& context, const LongLayout& layout, const LineTimes& lines,
                        const ReadOptions& options, const Allowance& allowance, Reading& reading) {
  CounterPolls polls(layout.file.input(), options, allowance, reading,
                     std::ssize(reading.table.column_labels), layout.entries.size());
  std::vector<std::string_view> fields;
  for (const CsvChunk& chunk : layout.chunks) {
    const Observations list = layout.entries_of(chunk);
    const std::vector<double> times = lines.times.read(chunk.first_record, chunk.records);
    std::size_t entry = 0;
    layout.file.for_each_record(chunk, [&](std::int64_t number, std::string_view record) {
      layout.file.split(record, fields);
      for (const std::size_t field : layout.roles.values) {
        polls.add(list.column[entry], times[number - chunk.first_record], list.value[entry],
                  bare(fields[field]));
        ++entry;
      }
    });
    report_progress(context, "reading", static_cast<double>(chunk.first_record) / layout.lines());
  }
  polls.finish(context, reading);
}

}  // namespace

const CsvChunk& LongLayout::chunk_of(std::int64_t line) const {
  return *std::prev(std::ranges::upper_bound(chunks, line, {}, &CsvChunk::first_record));
}

std::string series_label(const std::vector<std::string>& names,
                         std::span<const std::string_view> fields,
                         std::span<const std::size_t> keys) {
  std::string label;
  for (std::size_t at = 0; at < keys.size(); ++at) {
    if (at > 0) label += name_link_ends(names[keys[at - 1]], names[keys[at]]) ? "->" : "/";
    label += field_text(fields[keys[at]]);
  }
  return label;
}

Reading read_long_csv(const Context& context, CsvFile file, const LongRoles& roles,
                      const ReadOptions& options, const Allowance& allowance, LongFrame frame) {
  file.skip_empty_rows();
  LongLayout layout{file, file.parser(options.missing), roles, file.chunks(true), std::move(frame)};
  Reading reading{.layout_bytes = file.input().held_bytes(), .description = "long CSV"};
  const bool has_other_columns = !tell_long_roles(layout, reading).empty();
  std::optional<LineTimes> lines;
  if (roles.row_is_time) {
    lines = LineTimes{guess_long_notation(layout, options.times, reading.warnings)};
    parse_long_lines(context, layout, &*lines, allowance);
    sort_groups(context, layout);
    place_in_time(context, layout, *lines, options, allowance, reading);
    layout.shows_rates = options.counter;
    if (!options.counter) lines.reset();
  } else {
    reading.table.row_labels = parse_long_lines(context, layout, nullptr, allowance);
  }
  reading.table.column_labels = label_columns(layout);
  // Polls of a counter that share a step do not clash.
  gather_cells(context, layout, lines ? Duplicates::last : options.duplicates, allowance,
               has_other_columns, reading);
  if (lines) read_long_counters(context, layout, *lines, options, allowance, reading);
  reading.rewrite = std::bind_front(write_long_csv, std::move(layout));
  return reading;
}

}  // namespace gapless

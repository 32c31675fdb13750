#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "io/batches.hpp"
#include "io/column_names.hpp"
#include "io/long_csv.hpp"
#include "io/time_column.hpp"
#include "io/time_rows.hpp"
#include "table/label_index.hpp"
#include "table/observations.hpp"

namespace gapless {
namespace {

/// The distinct labels along one axis, and the record in which each is first seen.
struct Axis {
  std::int32_t add(std::string_view label, std::string_view record) {
    const std::int32_t number = index.add(label);
    if (number == std::ssize(first_records)) first_records.push_back(record);
    return number;
  }

  LabelIndex index;
  std::vector<std::string_view> first_records;
};

struct Axes {
  Axis rows;
  Axis columns;
};

/// Adds the labels of one chunk to those of the file, and renumbers that chunk's records.
void absorb(Axis& whole, const Axis& part, std::span<std::int32_t> numbers) {
  std::vector<std::int32_t> new_number(part.index.size());
  for (std::size_t at = 0; at < new_number.size(); ++at) {
    new_number[at] = whole.add(part.index.labels()[at], part.first_records[at]);
  }
  for (std::int32_t& number : numbers) number = new_number[number];
}

/// Text that tells series apart. It may be a view into `scratch`.
std::string_view series_key(const std::vector<std::string_view>& fields,
                            const std::vector<std::size_t>& keys, std::string& scratch) {
  if (keys.size() == 1) return field_text(fields[keys.front()], scratch);
  scratch.clear();
  std::string part;
  for (const std::size_t key : keys) scratch.append(field_text(fields[key], part)).push_back('\0');
  return scratch;
}

Axes parse_chunk(const LongLayout& layout, const CsvChunk& chunk, Observations& list) {
  const LongRoles& roles = layout.roles;
  Axes axes;
  list.row.resize(chunk.records);
  list.column.resize(chunk.records);
  list.value.resize(chunk.records);
  std::vector<std::string_view> fields;
  std::string scratch;
  layout.file.for_each_record(chunk, [&](std::int64_t number, std::string_view record) {
    number -= chunk.first_record;
    layout.file.split(record, fields);
    list.row[number] = axes.rows.add(field_text(fields[roles.row], scratch), record);
    list.column[number] = axes.columns.add(series_key(fields, roles.keys, scratch), record);
    const auto value = layout.file.value_of(fields[roles.value], layout.parser);
    if (!value) {
      reject_value(layout.file.input(), bare(fields[roles.value]),
                   "column " + excerpt(layout.file.names()[roles.value]));
    }
    if (std::isnan(*value) && bare(fields[roles.row]).empty()) {
      layout.file.input().reject(
          record.data(), "has neither a row nor a value; remove it if it is a line of units");
    }
    list.value[number] = *value;
  });
  return axes;
}

/// Chunks number their labels on their own, so that they need not wait for each other.
Axes parse_records(const Context& context, LongLayout& layout, const Allowance& allowance) {
  const Input& input = layout.file.input();
  const std::vector<CsvChunk>& chunks = layout.chunks;
  const std::int64_t records = chunks.back().first_record + chunks.back().records;
  layout.entries = EntryList(allowance.holds(input, EntryList::held_bytes * records), records);
  Axes whole;
  std::vector<std::pair<Axes, Observations>> parts(chunks.size());
  read_pieces(
      context, std::ssize(chunks),
      [&](std::int64_t at) { parts[at].first = parse_chunk(layout, chunks[at], parts[at].second); },
      [&](std::int64_t at) {
        auto [part, list] = std::move(parts[at]);
        absorb(whole.rows, part.rows, list.row);
        absorb(whole.columns, part.columns, list.column);
        layout.entries.append(list);
        const std::int64_t labels =
            std::int64_t{whole.rows.index.size()} + whole.columns.index.size();
        allowance.require_index(input, Allowance::label_bytes * labels);
      });
  return whole;
}

std::vector<std::string> label_columns(const LongLayout& layout) {
  const CsvFile& file = layout.file;
  if (layout.roles.keys.empty()) return {file.names()[layout.roles.value]};
  std::vector<std::string> labels;
  labels.reserve(layout.record_of_column.size());
  Trail trail(file.input());
  for (const std::string_view record : layout.record_of_column) {
    labels.push_back(series_label(
        file.names(), split_record(trail(record), file.dialect().delimiter), layout.roles.keys));
  }
  return labels;
}

/// Puts the series in the order of their labels, so that the order of lines cannot change a fill.
void sort_series(LongLayout& layout) {
  const std::vector<std::string> labels = label_columns(layout);
  std::vector<std::int32_t> order(labels.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::int32_t at) -> auto& { return labels[at]; });
  const std::vector<std::string_view> records = layout.record_of_column;
  std::vector<std::int64_t> new_number(order.size());
  for (std::int32_t place = 0; place < std::ssize(order); ++place) {
    new_number[order[place]] = place;
    layout.record_of_column[place] = records[order[place]];
  }
  layout.entries.renumber_columns(new_number);
}

void place_in_time(const Context& context, LongLayout& layout, const Axis& times,
                   const ReadOptions& options, Reading& reading) {
  const Input& input = layout.file.input();
  std::vector<TimeLabel> labels;
  labels.reserve(times.first_records.size());
  Trail trail(input);
  for (const std::string_view record : times.first_records) {
    labels.push_back(
        bare(field_at(trail(record), layout.file.dialect().delimiter, layout.roles.row)));
  }
  const auto notation = guess_notation(input, labels, true, options.times, reading.warnings);
  if (!notation)
    input.reject(labels.front().text.data(),
                 unknown_time(labels.front().text) +
                     ". If these are plain labels, name their column with --row");
  const std::int64_t series = std::ssize(layout.record_of_column);
  const std::vector<double> parsed = parse_times(context, input, *notation, labels);
  const TimeColumn column{
      parsed, [&](std::size_t at) { return labels[at]; }, *notation, series, options.step, true};
  layout.entries.renumber_rows(arrange_rows(input, column, reading));

  constexpr std::int64_t cells_always_allowed = std::int64_t{1} << 26;
  constexpr std::int64_t most_cells_per_line = 32;
  const std::int64_t rows = std::ssize(reading.table.row_labels);
  if (rows * series > std::max(cells_always_allowed, most_cells_per_line * layout.entries.size())) {
    input.reject(
        fmt::format("{} lines would become {} steps of {} series, nearly all holes; give "
                    "a longer --step, or read it as a sparse matrix with --row",
                    layout.entries.size(), rows, series));
  }
}

const char* place_of_record(const LongLayout& layout, std::int64_t wanted) {
  const auto after = std::ranges::upper_bound(layout.chunks, wanted, {}, &CsvChunk::first_record);
  const char* place = nullptr;
  layout.file.for_each_record(*std::prev(after), [&](std::int64_t number, std::string_view record) {
    if (number == wanted) place = record.data();
  });
  return place;
}

}  // namespace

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
  LongLayout layout{file, file.parser(options.missing), roles, file.chunks(true)};
  layout.frame = std::move(frame);
  Axes axes = parse_records(context, layout, allowance);
  layout.record_of_column = std::move(axes.columns.first_records);

  Reading reading{.layout_bytes = file.input().held_bytes(),
                  .description = "long CSV",
                  .naming = {.row = file.names()[roles.row]}};
  for (const std::size_t key : roles.keys) reading.naming.keys.push_back(file.names()[key]);
  Table& table = reading.table;
  if (roles.row_is_time) {
    sort_series(layout);
    place_in_time(context, layout, axes.rows, options, reading);
    layout.is_regridded = reading.step.has_value();
  } else {
    table.row_labels = axes.rows.index.labels();
  }
  table.column_labels = label_columns(layout);
  axes = {};

  const auto reject = [&](std::int64_t earlier, std::int64_t later, Cell cell) {
    reject_clash(file.input(), place_of_record(layout, earlier), place_of_record(layout, later),
                 fmt::format("{} at {}", excerpt(table.column_labels[cell.column]),
                             excerpt(table.row_labels[cell.row])));
  };
  layout.entries.gather(context, file.input(), allowance,
                        {std::ssize(table.row_labels), std::ssize(table.column_labels),
                         roles.row_is_time, options.duplicates, reject},
                        reading);
  reading.rewrite = std::bind_front(write_long_csv, std::move(layout));
  return reading;
}

}  // namespace gapless

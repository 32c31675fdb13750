#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/parallel.hpp"
#include "core/progress.hpp"
#include "io/batches.hpp"
#include "io/column_names.hpp"
#include "io/counter_polls.hpp"
#include "io/spooled_cells.hpp"
#include "io/time_column.hpp"
#include "io/time_fields.hpp"
#include "io/time_rows.hpp"
#include "io/wide_csv.hpp"
#include "table/label_index.hpp"
#include "table/numbers.hpp"
#include "table/observations.hpp"
#include "table/reshape.hpp"

namespace gapless {
namespace {

using Texts = std::vector<std::string_view>;

Texts list_records(const Context& context, const CsvFile& file,
                   const std::vector<CsvChunk>& chunks) {
  Texts records(chunks.back().first_record + chunks.back().records);
  parallel_for(thread_count(context), std::ssize(chunks), [&](std::int64_t index) {
    file.for_each_record(chunks[index], [&](std::int64_t number, std::string_view record) {
      records[number] = record;
    });
  });
  return records;
}

/// Whether the first column, under a header, is one more series: ids are never empty, repeated
/// or fractional.
bool first_column_is_data(const WideLayout& layout) {
  const CsvFile& file = layout.file;
  const std::string& name = file.names()[layout.roles.labels];
  if (file.width() == layout.roles.ignored.size() + 1) return true;
  if (name.empty() || names_time(name) || names_label(name)) return false;
  LabelIndex distinct;
  bool unlike_ids = false;
  Trail trail(file.input());
  for (const std::string_view record : layout.records) {
    if (file.is_empty_row(trail(record))) continue;
    const std::string_view text =
        bare(field_at(record, file.dialect().delimiter, layout.roles.labels));
    if (!layout.parser.parse(text)) return false;
    const bool has_leading_zero = text.size() > 1 && text[0] == '0' && is_digit(text[1]);
    if (has_leading_zero) return false;
    const std::int32_t next = distinct.size();
    unlike_ids = unlike_ids || !std::ranges::all_of(text, is_digit) || text.empty() ||
                 distinct.add(text) != next;
  }
  return unlike_ids;
}

void name_columns(const WideLayout& layout, Reading& reading) {
  if (!layout.roles.has_header) return;
  const CsvFile& file = layout.file;
  std::vector<std::string> passed;
  for (std::size_t field = 0; field < file.width(); ++field) {
    const std::string& name = file.names()[field];
    if (layout.series_of_field[field] != WideLayout::no_series) {
      reading.table.column_labels.push_back(name);
    } else if (field == layout.roles.labels) {
      reading.naming.row = name;
    } else if (!name.empty() && field != layout.roles.time_of_day &&
               std::ranges::count(layout.roles.ignored, field) == 0) {
      passed.push_back(name);
    }
  }
  if (!passed.empty()) {
    reading.warnings.push_back(fmt::format("{}: columns of text are copied, not filled: {}{}",
                                           file.input().name(), excerpts(passed),
                                           layout.text_advice));
  }
  const std::vector<std::string>& labels = reading.table.column_labels;
  const auto is_measurement = [](const std::string& name) {
    return parse_number(name) && !parse_integer(name);
  };
  if (std::ranges::any_of(labels, is_measurement)) {
    reading.warnings.push_back(
        fmt::format("{}: this line is read as the header; if it is data, give --header no",
                    file.input().locate(file.first_record().data())));
  }
}

/// Merges the values of `records`, which share `row`, into `cells`.
void merge_records(const WideLayout& layout, const CellStore& values, const Reading& reading,
                   Duplicates duplicates, std::span<const std::int64_t> records, std::int64_t row,
                   double* cells) {
  const Table& table = reading.table;
  std::vector<std::int32_t> counts(values.columns());
  for (const std::int64_t record : records) {
    const auto own = std::get<DenseMatrix<double>>(values.band({record, record + 1}));
    for (std::int64_t column = 0; column < own.columns; ++column) {
      if (merge_into(cells[column], counts[column], own(0, column), duplicates)) continue;
      const auto earlier = std::ranges::find_if(
          records, [&](std::int64_t each) { return !std::isnan(values.at({each, column})); });
      const std::string cell = table.column_labels.empty() ? fmt::format("series {}", column + 1)
                                                           : excerpt(table.column_labels[column]);
      reject_clash(layout.file.input(), layout.records[*earlier].data(),
                   layout.records[record].data(), cell + " at " + excerpt(table.row_labels[row]),
                   ". If each line is one observation, name its columns with --key and --value" +
                       summer_time_remedy(reading, row),
                   layout.roles.likely_keys);
    }
  }
}

/// Moves each record's values to its row, and merges the records that share one.
void move_to_rows(const Context& context, const WideLayout& layout, Duplicates duplicates,
                  const Allowance& allowance, Reading& reading) {
  const std::vector<std::int64_t>& row_of = layout.row_of_record;
  const auto row_of_record = [&](std::int64_t record) { return row_of[record]; };
  std::vector<std::int64_t> order(row_of.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, row_of_record);

  Table& table = reading.table;
  const HeldCells held(table.values);
  const CellStore& values = reading.store ? *reading.store : held;
  const std::int64_t rows = std::ssize(table.row_labels);
  const std::int64_t columns = values.columns();
  SpooledArray<double> moved(
      !reading.store &&
      allowance.holds(layout.file.input(), bytes_of(table.values) + 8 * rows * columns));
  if (moved.is_held()) moved.held().reserve(rows * columns);
  const std::int64_t grain = rows_per_piece(columns);
  for (std::int64_t top = 0; top < rows; top += grain) {
    DenseMatrix<double> band = all_holes<double>(std::min(grain, rows - top), columns);
    for (std::int64_t row = top; row < top + band.rows; ++row) {
      merge_records(layout, values, reading, duplicates,
                    std::ranges::equal_range(order, row, {}, row_of_record), row,
                    &band(row - top, 0));
    }
    moved.append(band.values);
    report_progress(context, "sorting", static_cast<double>(top) / rows);
  }
  table.values = DenseMatrix<double>{rows, columns, std::move(moved.held())};
  if (moved.is_held()) return;
  std::vector<std::int64_t> places(columns);
  std::iota(places.begin(), places.end(), 0);
  reading.store = std::make_shared<DenseSpool>(std::move(moved), rows, columns, std::move(places));
}

void read_counters(const Context& context, const ReadOptions& options, const Allowance& allowance,
                   const WideLayout& layout, std::span<const double> times, Reading& reading) {
  const std::int64_t columns = column_count(reading.table.values);
  const CsvFile& file = layout.file;
  CounterPolls polls(file.input(), options, allowance, reading, columns,
                     std::ssize(times) * columns);
  std::vector<std::string_view> fields;
  for (std::size_t record = 0; record < times.size(); ++record) {
    if (record % 4096 == 0)
      report_progress(context, "reading", static_cast<double>(record) / times.size());
    file.split(layout.records[record], fields);
    for (std::size_t field = 0; field < fields.size(); ++field) {
      const std::int64_t column = layout.series_of_field[field];
      if (column == WideLayout::no_series) continue;
      polls.add(column, times[record], file.value_of(fields[field], layout.parser).value_or(hole<>),
                bare(fields[field]));
    }
  }
  polls.finish(context, reading);
}

/// Labels the rows, and puts them in order if the labels are times. Returns that of each record.
std::vector<double> label_rows(const Context& context, const ReadOptions& options,
                               WideLayout& layout, Reading& reading) {
  const Input& input = layout.file.input();
  const char delimiter = layout.file.dialect().delimiter;
  const std::size_t field = layout.roles.labels;
  const TimeFields fields{field, layout.roles.time_of_day};
  std::vector<TimeLabel> labels;
  labels.reserve(layout.records.size());
  Trail trail(input);
  for (const auto record : layout.records) {
    labels.push_back(
        fields.label([&](std::size_t at) { return bare(field_at(trail(record), delimiter, at)); }));
  }
  const bool named_time = layout.roles.labels_are_times || names_time(reading.naming.row);
  const auto notation = options.time_axis == 1
                            ? std::nullopt
                            : guess_notation(input, labels, named_time, options.times,
                                             reading.warnings, layout.file.dialect().decimal_mark);
  if (notation) {
    std::vector<double> times =
        times_of_lines(context, input, *notation, labels, options.duplicates != Duplicates::error,
                       reading.warnings);
    const TimeColumn column{times, [&](std::size_t at) { return labels[at]; }, *notation,
                            column_count(reading.table.values), options.step};
    layout.row_of_record = arrange_rows(input, column, reading);
    return times;
  }
  for (const auto record : layout.records) {
    reading.table.row_labels.push_back(field_text(field_at(trail(record), delimiter, field)));
  }
  if (!named_time || options.time_axis) return {};
  const std::string doubt = unknown_time(labels.front().joined());
  if (!options.time.empty()) input.reject(labels.front().text.data(), doubt);
  reading.warnings.push_back(
      fmt::format("{}: {}. The table is read as a plain matrix; --time-axis 0 takes its rows as "
                  "even steps in order",
                  input.locate(labels.front().text.data()), doubt));
  return {};
}

}  // namespace

Reading read_wide_csv(const Context& context, const CsvFile& file, const WideRoles& roles,
                      const ReadOptions& options, const Allowance& allowance) {
  const std::vector<CsvChunk> chunks = file.chunks(roles.has_header);
  const std::int64_t records = chunks.back().first_record + chunks.back().records;
  // A cell takes at least a byte of the file; where not, the reader has a better complaint.
  const std::int64_t cells =
      std::min<std::int64_t>(records * file.width(), std::ssize(file.input().bytes()));
  const std::int64_t layout_bytes = file.input().held_bytes() + 32 * records;
  const std::int64_t label_bytes = roles.has_header ? Allowance::label_bytes * records : 0;
  const bool is_held = allowance.holds(file.input(), (options.time_axis == 1 ? 16 : 8) * cells,
                                       layout_bytes + label_bytes);
  WideLayout layout{file, file.parser(options.missing), roles, list_records(context, file, chunks)};
  const bool labels_come_first = std::cmp_equal(
      roles.labels, std::ranges::count_if(roles.ignored,
                                          [&](std::size_t field) { return field < roles.labels; }));
  if (roles.has_header && labels_come_first && !roles.labels_are_times &&
      first_column_is_data(layout)) {
    layout.roles.labels = WideRoles::no_labels;
  }
  const bool has_labels = layout.roles.labels != WideRoles::no_labels;
  if (has_labels) {
    Trail trail(file.input());
    std::erase_if(layout.records, [&](auto record) { return file.is_empty_row(trail(record)); });
    if (layout.records.empty()) file.input().reject("has a header and no data");
  }

  Reading reading{.layout_bytes = layout_bytes,
                  .description = roles.has_header ? "wide CSV" : "CSV without a header"};
  read_wide_values(context, layout, is_held, reading);
  name_columns(layout, reading);
  std::vector<std::int64_t> in_order(layout.records.size());
  std::iota(in_order.begin(), in_order.end(), 0);
  layout.row_of_record = in_order;
  std::vector<double> times;
  if (has_labels) times = label_rows(context, options, layout, reading);

  const Table& table = reading.table;
  layout.is_regridded = options.step && table.time;
  layout.shows_rates = options.counter && table.time;
  if (layout.shows_rates) read_counters(context, options, allowance, layout, times, reading);
  if (table.time &&
      (layout.row_of_record != in_order || table.row_labels.size() != in_order.size())) {
    if (!layout.shows_rates) move_to_rows(context, layout, options.duplicates, allowance, reading);
    if (!layout.is_regridded) reading.file_rows = layout.row_of_record;
  }
  reading.rewrite = std::bind_front(write_wide_csv, std::move(layout));
  return reading;
}

}  // namespace gapless

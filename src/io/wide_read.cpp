#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/parallel.hpp"
#include "io/column_names.hpp"
#include "io/time_column.hpp"
#include "io/wide_csv.hpp"
#include "table/label_index.hpp"
#include "table/numbers.hpp"
#include "table/observations.hpp"
#include "table/reshape.hpp"

namespace gapless {
namespace {

using Texts = std::vector<std::string_view>;

Texts list_records(const Context& context, const CsvFile& file, bool has_header) {
  const std::vector<CsvChunk> chunks = file.chunks(context, has_header);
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
  const std::string& name = file.names().front();
  if (file.width() == 1) return true;
  if (name.empty() || names_time(name) || names_label(name)) return false;
  LabelIndex distinct;
  bool unlike_ids = false;
  for (const std::string_view record : layout.records) {
    if (file.is_empty_row(record)) continue;
    const std::string_view text = bare(field_at(record, file.dialect().delimiter, 0));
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
    } else if (!name.empty()) {
      passed.push_back(name);
    }
  }
  if (!passed.empty()) {
    reading.warnings.push_back(fmt::format("{}: columns of text are copied, not filled: {}",
                                           file.input().name(), excerpts(passed)));
  }
  const std::vector<std::string>& labels = reading.table.column_labels;
  const auto is_measurement = [](const std::string& name) {
    return parse_number(name) && !parse_integer(name);
  };
  if (std::ranges::any_of(labels, is_measurement)) {
    reading.warnings.push_back(
        fmt::format("{}: this line is read as the header; if it is data, put a header above it",
                    file.input().locate(file.first_record().data())));
  }
}

/// Moves each record's values to its row, and merges the records that share one.
DenseMatrix<double> move_to_rows(const WideLayout& layout, const DenseMatrix<double>& values,
                                 const Table& table, Duplicates duplicates) {
  const std::vector<std::int64_t>& row_of = layout.row_of_record;
  std::vector<std::int64_t> order(row_of.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::int64_t record) { return row_of[record]; });

  DenseMatrix<double> rows = all_holes<double>(std::ssize(table.row_labels), values.columns);
  std::vector<std::int32_t> counts(values.columns);
  auto first_of_row = order.begin();
  for (auto record = order.begin(); record != order.end(); ++record) {
    const std::int64_t row = row_of[*record];
    if (row != row_of[*first_of_row]) {
      first_of_row = record;
      std::ranges::fill(counts, 0);
    }
    for (std::int64_t column = 0; column < values.columns; ++column) {
      if (merge_into(rows(row, column), counts[column], values(*record, column), duplicates)) {
        continue;
      }
      const auto earlier = std::find_if(first_of_row, record, [&](std::int64_t each) {
        return !std::isnan(values(each, column));
      });
      const std::string cell = table.column_labels.empty() ? fmt::format("series {}", column + 1)
                                                           : excerpt(table.column_labels[column]);
      reject_clash(layout.file.input(), layout.records[*earlier].data(),
                   layout.records[*record].data(), cell + " at " + excerpt(table.row_labels[row]),
                   ". If each line is one observation, name its columns with --key and --value");
    }
  }
  return rows;
}

/// Labels the rows, and puts them in order if the labels are times.
void label_rows(const Context& context, const ReadOptions& options, WideLayout& layout,
                Reading& reading) {
  const Input& input = layout.file.input();
  const char delimiter = layout.file.dialect().delimiter;
  const std::size_t field = layout.roles.labels;
  Texts labels;
  labels.reserve(layout.records.size());
  for (const auto record : layout.records) {
    labels.push_back(bare(field_at(record, delimiter, field)));
  }
  const bool named_time = !options.time.empty() || names_time(reading.naming.row);
  const auto notation = TimeNotation::guess(labels, named_time);
  if (notation && options.time_axis != 1) {
    const TimeColumn column{labels, *notation, column_count(reading.table.values), options.step};
    layout.row_of_record = arrange_rows(context, input, column, reading);
    return;
  }
  for (const auto record : layout.records) {
    reading.table.row_labels.push_back(field_text(field_at(record, delimiter, field)));
  }
  if (!named_time || options.time_axis) return;
  const std::string doubt = unknown_time(labels.front());
  if (!options.time.empty()) input.reject(labels.front().data(), doubt);
  reading.warnings.push_back(
      fmt::format("{}: {}. The table is read as a plain matrix; --time-axis 0 takes its rows as "
                  "even steps in order",
                  input.locate(labels.front().data()), doubt));
}

}  // namespace

Reading read_wide_csv(const Context& context, const CsvFile& file, const WideRoles& roles,
                      const ReadOptions& options) {
  WideLayout layout{file, ValueParser(options.missing), roles,
                    list_records(context, file, roles.has_header)};
  if (roles.has_header && roles.labels == 0 && options.time.empty() &&
      first_column_is_data(layout)) {
    layout.roles.labels = WideRoles::no_labels;
  }
  const bool has_labels = layout.roles.labels != WideRoles::no_labels;
  if (has_labels) {
    std::erase_if(layout.records, [&](auto record) { return file.is_empty_row(record); });
    if (layout.records.empty()) file.input().reject("has a header and no data");
  }

  Reading reading{.table = {read_wide_values(context, layout)},
                  .description = roles.has_header ? "wide CSV" : "CSV without a header"};
  name_columns(layout, reading);
  std::vector<std::int64_t> in_order(layout.records.size());
  std::iota(in_order.begin(), in_order.end(), 0);
  layout.row_of_record = in_order;
  if (has_labels) label_rows(context, options, layout, reading);

  Table& table = reading.table;
  layout.is_regridded = options.step && table.time;
  if (table.time &&
      (layout.row_of_record != in_order || table.row_labels.size() != in_order.size())) {
    table.values = move_to_rows(layout, std::get<DenseMatrix<double>>(table.values), table,
                                options.duplicates);
    if (!layout.is_regridded) reading.file_rows = layout.row_of_record;
  }
  reading.rewrite = std::bind_front(write_wide_csv, std::move(layout));
  return reading;
}

}  // namespace gapless

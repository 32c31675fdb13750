// The inner loop of reading a wide file. Every column is tried as numbers, in one pass; those
// that turn out to hold text are dropped afterwards.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "core/arithmetic.hpp"
#include "io/batches.hpp"
#include "io/field_scan.hpp"
#include "io/wide_csv.hpp"
#include "table/reshape.hpp"

namespace gapless {
namespace {

/// The cells of one column that are neither numbers nor holes.
struct TextCells {
  std::int64_t count = 0;
  std::string_view first;
};

using TextByField = std::map<std::size_t, TextCells>;

double parse_slowly(const ValueParser& parser, std::string_view text, std::size_t field,
                    TextByField& texts) {
  if (const auto value = parser.parse(text)) return *value;
  if (TextCells& seen = texts[field]; seen.count++ == 0) seen.first = text;
  return hole<>;
}

/// Sets one of `cells` for each field but the label.
void parse_record(const WideLayout& layout, std::string_view record, double* cells,
                  TextByField& texts) {
  const char delimiter = layout.file.dialect().delimiter;
  const std::size_t width = layout.file.width();
  const std::size_t label = layout.roles.labels;
  const std::string_view bytes = layout.file.input().bytes();
  const char* end = record.data() + record.size();
  LetterScan delimiters(record, bytes, delimiter);
  const char* begin = record.data();
  for (std::size_t field = 0; field < width; ++field) {
    const char* stop = delimiters.next();
    if (double number = 0; field != label && read_short_decimal({begin, stop}, bytes, number)) {
      *cells++ = layout.parser.screen(number);
    } else {
      stop = past_quotes(delimiters, {begin, stop}, end, delimiter);
      if (field != label) *cells++ = parse_slowly(layout.parser, bare({begin, stop}), field, texts);
    }
    if ((stop == end) != (field + 1 == width)) layout.file.reject_ragged(record);
    begin = stop + 1;
  }
}

std::int64_t known_in_column(const DenseMatrix<double>& values, std::int64_t column) {
  std::int64_t known = 0;
  for (std::int64_t row = 0; row < values.rows; ++row) known += !std::isnan(values(row, column));
  return known;
}

void keep_columns(DenseMatrix<double>& values, const std::vector<std::int64_t>& kept) {
  if (std::ssize(kept) == values.columns) return;
  std::size_t next = 0;
  for (std::int64_t row = 0; row < values.rows; ++row) {
    for (const std::int64_t column : kept) values.values[next++] = values(row, column);
  }
  values.columns = std::ssize(kept);
  values.values.resize(next);
}

/// A spreadsheet pads a title with empty fields, which makes it look like a header.
void reject_title_above_header(const WideLayout& layout, const TextByField& texts) {
  const CsvFile& file = layout.file;
  const bool looks_padded = std::ranges::count(file.names(), "") > 1;
  const bool all_hold_one_word =
      texts.size() + 1 >= file.width() &&
      std::ranges::all_of(texts, [](const auto& field) { return field.second.count == 1; });
  if (!layout.roles.has_header || !looks_padded || !all_hold_one_word) return;
  file.input().reject(texts.begin()->second.first.data(),
                      "looks like the header; remove the lines above it");
}

/// Keeps the columns that are series, and rejects one that mixes its numbers with some text.
void choose_series(WideLayout& layout, const TextByField& texts, DenseMatrix<double>& values) {
  const CsvFile& file = layout.file;
  layout.series_of_field.assign(file.width(), WideLayout::no_series);
  std::vector<std::int64_t> kept;
  std::int64_t column = -1;
  for (std::size_t field = 0; field < file.width(); ++field) {
    if (field == layout.roles.labels) continue;
    ++column;
    const bool has_header = layout.roles.has_header;
    if (const auto text = texts.find(field); text != texts.end()) {
      const auto [count, first] = text->second;
      if (count > known_in_column(values, column) && !resembles_number(first)) continue;
      reject_value(
          file.input(), first,
          "column " + (has_header ? excerpt(file.names()[field]) : std::to_string(field + 1)));
    }
    const bool is_trailing_delimiter =
        has_header && file.names()[field].empty() && known_in_column(values, column) == 0;
    if (is_trailing_delimiter) continue;
    layout.series_of_field[field] = std::ssize(kept);
    kept.push_back(column);
  }
  if (kept.empty()) {
    file.input().reject(
        "has no column of numbers; separate the columns with commas, semicolons or tabs");
  }
  keep_columns(values, kept);
}

}  // namespace

DenseMatrix<double> read_wide_values(const Context& context, WideLayout& layout) {
  const std::vector<std::string_view>& records = layout.records;
  // Checked first, so that a wide header over short lines cannot claim more memory than it has.
  for (const std::string_view record : records) {
    if (record.size() + 1 < layout.file.width()) layout.file.reject_ragged(record);
  }
  DenseMatrix<double> values = all_holes<double>(
      std::ssize(records), layout.file.width() - (layout.roles.labels != WideRoles::no_labels));

  const std::int64_t grain = rows_per_piece(values.columns);
  std::vector<TextByField> texts(ceil_div(values.rows, grain));
  read_pieces(context, std::ssize(texts), [&](std::int64_t piece) {
    const std::int64_t end = std::min(values.rows, (piece + 1) * grain);
    for (std::int64_t row = piece * grain; row < end; ++row) {
      parse_record(layout, records[row], values.values.data() + row * values.columns, texts[piece]);
    }
  });

  TextByField all_texts;
  for (const TextByField& piece : texts) {
    for (const auto& [field, cells] : piece) {
      all_texts.try_emplace(field, TextCells{0, cells.first}).first->second.count += cells.count;
    }
  }
  reject_title_above_header(layout, all_texts);
  choose_series(layout, all_texts, values);
  return values;
}

}  // namespace gapless

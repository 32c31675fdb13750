// The inner loop of reading a wide file. Every column is tried as numbers, in one pass; those
// that turn out to hold text are dropped afterwards.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <mutex>
#include <utility>

#include "core/arithmetic.hpp"
#include "io/batches.hpp"
#include "io/field_scan.hpp"
#include "io/spooled_cells.hpp"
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
  const char mark = layout.parser.decimal_mark();
  const std::size_t width = layout.file.width();
  const std::size_t label = layout.roles.labels;
  const std::string_view bytes = layout.file.input().bytes();
  const char* end = record.data() + record.size();
  LetterScan delimiters(record, bytes, delimiter);
  const char* begin = record.data();
  for (std::size_t field = 0; field < width; ++field) {
    const char* stop = delimiters.next();
    if (double number = 0;
        field != label && read_short_decimal({begin, stop}, bytes, mark, number)) {
      *cells++ = layout.parser.screen(number);
    } else {
      stop = past_quotes(delimiters, {begin, stop}, end, delimiter);
      if (field != label) *cells++ = parse_slowly(layout.parser, bare({begin, stop}), field, texts);
    }
    if ((stop == end) != (field + 1 == width)) layout.file.reject_ragged(record);
    begin = stop + 1;
  }
}

using KnownInColumn = std::function<std::int64_t(std::int64_t)>;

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
                      "looks like the header; pass over the lines above it with --skip");
}

/// Returns the columns that are series, and rejects one that mixes its numbers with some text.
std::vector<std::int64_t> choose_series(WideLayout& layout, const TextByField& texts,
                                        const KnownInColumn& known_in_column) {
  reject_title_above_header(layout, texts);
  const CsvFile& file = layout.file;
  layout.series_of_field.assign(file.width(), WideLayout::no_series);
  std::vector<std::int64_t> kept;
  std::int64_t column = -1;
  for (std::size_t field = 0; field < file.width(); ++field) {
    if (field == layout.roles.labels) continue;
    ++column;
    if (std::ranges::count(layout.roles.ignored, field) > 0) continue;
    if (field == layout.roles.time_of_day) continue;
    const bool has_header = layout.roles.has_header;
    if (const auto text = texts.find(field); text != texts.end()) {
      const auto [count, first] = text->second;
      if (count > known_in_column(column) && !resembles_number(first)) {
        const std::string advice = number_advice(first);
        if (!advice.empty() && !is_like_address(first))
          layout.text_advice = fmt::format("; to fill such as {}, {}", excerpt(first), advice);
        continue;
      }
      if (has_header && std::ranges::count(file.names(), first) > 0) {
        file.input().reject(first.data(),
                            "looks like another header, with other columns; give all parts of the "
                            "file the same ones, in the same order");
      }
      reject_value(
          file.input(), first,
          "column " + (has_header ? excerpt(file.names()[field]) : std::to_string(field + 1)));
    }
    const bool is_trailing_delimiter =
        has_header && file.names()[field].empty() && known_in_column(column) == 0;
    if (is_trailing_delimiter) continue;
    layout.series_of_field[field] = std::ssize(kept);
    kept.push_back(column);
  }
  if (kept.empty()) {
    file.input().reject("has no column of numbers" +
                        (layout.text_advice.empty()
                             ? "; if its columns are not cut rightly, give --delimiter"
                             : layout.text_advice));
  }
  return kept;
}

/// Parses all records, piece by piece. `with_room(rows, parse)` calls `parse` with room for them.
template <class WithRoom>
TextByField parse_records(const Context& context, const WideLayout& layout, std::int64_t columns,
                          const WithRoom& with_room) {
  const std::int64_t records = std::ssize(layout.records);
  const std::int64_t grain = rows_per_piece(columns);
  std::vector<TextByField> texts(ceil_div(records, grain));
  TextByField all_texts;
  const auto parse_piece = [&](std::int64_t piece) {
    const RowRange rows{piece * grain, std::min(records, (piece + 1) * grain)};
    Trail trail(layout.file.input());
    with_room(rows, [&](double* cells) {
      for (std::int64_t row = rows.begin; row < rows.end; ++row, cells += columns) {
        parse_record(layout, trail(layout.records[row]), cells, texts[piece]);
      }
    });
  };
  read_pieces(context, std::ssize(texts), parse_piece, [&](std::int64_t piece) {
    for (const auto& [field, cells] : std::exchange(texts[piece], {})) {
      all_texts.try_emplace(field, TextCells{0, cells.first}).first->second.count += cells.count;
    }
  });
  return all_texts;
}

DenseMatrix<double> held_values(const Context& context, WideLayout& layout, std::int64_t columns) {
  DenseMatrix<double> values = all_holes<double>(std::ssize(layout.records), columns);
  const TextByField texts =
      parse_records(context, layout, columns, [&](RowRange rows, const auto& parse) {
        parse(values.values.data() + rows.begin * columns);
      });
  const auto known_in_column = [&](std::int64_t column) {
    std::int64_t known = 0;
    for (std::int64_t row = 0; row < values.rows; ++row) known += !std::isnan(values(row, column));
    return known;
  };
  keep_columns(values, choose_series(layout, texts, known_in_column));
  return values;
}

std::shared_ptr<const CellStore> spooled_values(const Context& context, WideLayout& layout,
                                                std::int64_t columns) {
  SpooledArray<double> values(false);
  std::vector<std::int64_t> known(columns);
  std::mutex counting;
  const TextByField texts =
      parse_records(context, layout, columns, [&](RowRange rows, const auto& parse) {
        std::vector<double> cells(rows.size() * columns);
        parse(cells.data());
        values.write(rows.begin * columns, cells);
        const std::scoped_lock lock(counting);
        for (std::int64_t first = 0; first < std::ssize(cells); first += columns) {
          for (std::int64_t at = 0; at < columns; ++at) known[at] += !std::isnan(cells[first + at]);
        }
      });
  return std::make_shared<DenseSpool>(
      std::move(values), std::ssize(layout.records), columns,
      choose_series(layout, texts, [&](std::int64_t column) { return known[column]; }));
}

}  // namespace

void read_wide_values(const Context& context, WideLayout& layout, bool is_held, Reading& reading) {
  // Checked first, so that a wide header over short lines cannot claim more memory than it has.
  for (const std::string_view record : layout.records) {
    if (record.size() + 1 < layout.file.width()) layout.file.reject_ragged(record);
  }
  const std::int64_t columns = layout.file.width() - (layout.roles.labels != WideRoles::no_labels);
  if (is_held) {
    reading.table.values = held_values(context, layout, columns);
  } else {
    reading.store = spooled_values(context, layout, columns);
    reading.table.values = DenseMatrix<double>{reading.store->rows(), reading.store->columns()};
  }
}

}  // namespace gapless

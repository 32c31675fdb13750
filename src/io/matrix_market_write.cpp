#include <fmt/core.h>

#include <cmath>

#include "io/batches.hpp"
#include "io/matrix_market.hpp"
#include "table/numbers.hpp"
#include "table/reshape.hpp"

namespace gapless {
namespace {

std::string coordinate_header(const Matrix& matrix, std::string_view comments,
                              std::int64_t entries) {
  return fmt::format("%%MatrixMarket matrix coordinate real general\n{}{} {} {}\n", comments,
                     row_count(matrix), column_count(matrix), entries);
}

void append_place(std::string& text, std::int64_t row, std::int64_t column) {
  for (const std::int64_t index : {row, column}) {
    append_label(text, {}, index, 1, ' ');
    text += ' ';
  }
}

/// Keeps the file's own spelling, unless merging or mirroring has changed the value.
void append_known(std::string& text, std::string_view spelling, double value) {
  if (parse_number(spelling) == value) {
    text += spelling;
  } else {
    append_exact(text, value);
  }
}

void rewrite_array(const MarketLayout& layout, const Context& context, const Matrix& known,
                   const Matrix& filled, Output& output) {
  const std::int64_t rows = row_count(known);
  std::vector<std::string_view> spellings(layout.text.size());
  for (std::size_t at = 0; at < spellings.size(); ++at) {
    spellings[layout.column[at] * rows + layout.row[at]] = layout.text[at];
  }
  output.write(fmt::format("%%MatrixMarket matrix array real general\n{}{} {}\n", layout.comments,
                           rows, column_count(known)));
  const FillFormat format(known);
  write_pieces(context, output, std::ssize(spellings), lines_per_piece,
               [&](std::int64_t begin, std::int64_t end, std::string& text) {
                 for (std::int64_t at = begin; at < end; ++at) {
                   const double value = value_at(known, at % rows, at / rows);
                   if (std::isnan(value)) {
                     format.append(text, value_at(filled, at % rows, at / rows));
                   } else {
                     append_known(text, spellings[at], value);
                   }
                   text += '\n';
                 }
               });
}

void rewrite_coordinates(const MarketLayout& layout, const Context& context, const Matrix& known,
                         const Matrix& filled, Output& output) {
  std::int64_t entries = known_count(known);
  for (std::int64_t row = 0; row < row_count(known); ++row) {
    for_fills_in_row(known, filled, row, [&](std::int64_t, double) { ++entries; });
  }
  output.write(coordinate_header(known, layout.comments, entries));
  write_pieces(context, output, std::ssize(layout.text), lines_per_piece,
               [&](std::int64_t begin, std::int64_t end, std::string& text) {
                 for (std::int64_t at = begin; at < end; ++at) {
                   const double value = value_at(known, layout.row[at], layout.column[at]);
                   if (layout.is_repeat[at] || std::isnan(value)) continue;
                   append_place(text, layout.row[at], layout.column[at]);
                   append_known(text, layout.text[at], value);
                   text += '\n';
                 }
               });
  const FillFormat format(known);
  write_rows(context, output, filled, [&](std::int64_t row, std::string& text) {
    for_fills_in_row(known, filled, row, [&](std::int64_t column, double fill) {
      append_place(text, row, column);
      format.append(text, fill);
      text += '\n';
    });
  });
}

}  // namespace

void rewrite_matrix_market(const MarketLayout& layout, const Context& context, const Table& table,
                           const Matrix& filled, Output& output) {
  (layout.is_array ? rewrite_array : rewrite_coordinates)(layout, context, table.values, filled,
                                                          output);
}

void write_matrix_market(const Context& context, const Matrix& matrix, Output& output) {
  output.write(coordinate_header(matrix, "", known_count(matrix)));
  write_rows(context, output, matrix, [&](std::int64_t row, std::string& text) {
    const auto append_row = [&](const auto& cells) {
      for_known_in_row(cells, row, [&](std::int64_t column, double value) {
        append_place(text, row, column);
        append_exact(text, value);
        text += '\n';
      });
    };
    std::visit(append_row, matrix);
  });
}

}  // namespace gapless

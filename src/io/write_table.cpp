#include "io/write_table.hpp"

#include <fmt/core.h>

#include <cmath>

#include "core/require.hpp"
#include "io/batches.hpp"
#include "io/csv_syntax.hpp"
#include "io/ending.hpp"
#include "io/matrix_market.hpp"
#include "io/npy.hpp"
#include "table/numbers.hpp"
#include "table/reshape.hpp"
#include "table/timestamp.hpp"

namespace gapless {
namespace {

bool is_too_sparse(const Matrix& shape) {
  return std::holds_alternative<SparseMatrix>(shape) &&
         row_count(shape) * column_count(shape) > most_implied_cells;
}

class CsvWriter {
 public:
  CsvWriter(const Table& table, int first_number, const std::string& path, Outputs& outputs,
            const Likeness& like = {})
      : table_(table),
        first_number_(first_number),
        dialect_(like.dialect),
        output_(open_output(outputs, path)) {
    if (!stands_for_spaces(dialect_.delimiter)) {
      dialect_.delimiter = delimiter_of_copy(like.path, dialect_.delimiter, path);
    }
    follow_dialect(output_, path, like.path, dialect_);
    if (dialect_.has_byte_order_mark) output_.write(byte_order_mark);
  }

  template <class T>
  void write_values(const Context& context, const Band& band, const DenseMatrix<T>& cells) const {
    const std::int64_t first = band.rows.begin;
    const bool has_labels =
        table_.time || !table_.row_labels.empty() || !table_.column_labels.empty();
    if (has_labels && first == 0) {
      std::string header;
      append_field(header, row_header(), dialect_.delimiter);
      for (std::int64_t column = 0; column < cells.columns; ++column) {
        append_column(header += dialect_.delimiter, column);
      }
      output_.write(header += dialect_.line_end);
    }
    write_rows(context, output_, band.known, [&](std::int64_t row, std::string& text) {
      if (has_labels) append_row(text, first + row);
      for (std::int64_t column = 0; column < cells.columns; ++column) {
        if (has_labels || column > 0) text += dialect_.delimiter;
        if (!std::isnan(cells(row, column))) {
          append_known(text, cells(row, column), dialect_);
        } else if (!has_labels && (first + row == 0 || cells.columns == 1)) {
          text += "NaN";  // Left empty, it could pass for a header's corner or a blank line.
        }
      }
      text += dialect_.line_end;
    });
  }

  void write_values(const Context& context, const Band& band, const SparseMatrix& cells) const {
    if (band.rows.begin == 0)
      output_.write(fmt::format("row{0}column{0}value{1}", dialect_.delimiter, dialect_.line_end));
    write_rows(context, output_, band.known, [&](std::int64_t row, std::string& text) {
      for_known_in_row(cells, row, [&](std::int64_t column, double value) {
        append_place(text, band.rows.begin + row, column);
        append_known(text, value, dialect_);
        text += dialect_.line_end;
      });
    });
  }

  void write_holes(const Context& context, const FileFills& fills) const {
    output_.write(
        fmt::format("row{0}column{0}value{0}lower{0}upper{0}status\n", dialect_.delimiter));
    const FillFormat format = fills.format();
    const std::int64_t columns = fills.columns();
    fills.for_each(context, [&](const Context& part, const Band& band) {
      write_pieces(part, output_, band.rows.size() * columns, lines_per_piece,
                   [&](std::int64_t begin, std::int64_t end, std::string& text) {
                     for (std::int64_t at = begin; at < end; ++at) {
                       const auto [row, column] = std::div(at, columns);
                       if (!std::isnan(value_at(band.known, row, column))) continue;
                       append_place(text, band.rows.begin + row, column);
                       append_answer(text, answer_at(band.filled, band.intervals, {row, column}),
                                     true, format, dialect_);
                       text += dialect_.line_end;
                     }
                   });
    });
  }

 private:
  [[nodiscard]] std::string_view row_header() const {
    if (!table_.time) return "id";
    return table_.time->is_clock ? "time" : "step";
  }

  void append_row(std::string& text, std::int64_t row) const {
    if (!table_.row_labels.empty() || !table_.time) {
      append_label(text, table_.row_labels, row, first_number_, dialect_.delimiter);
    } else if (table_.time->is_clock) {
      text += format_timestamp(table_.time->times[row]);
    } else {
      append_exact(text, table_.time->times[row]);
    }
  }

  void append_column(std::string& text, std::int64_t column) const {
    append_label(text, table_.column_labels, column, first_number_, dialect_.delimiter);
  }

  void append_place(std::string& text, std::int64_t row, std::int64_t column) const {
    append_row(text, row);
    append_column(text += dialect_.delimiter, column);
    text += dialect_.delimiter;
  }

  const Table& table_;
  int first_number_;
  Dialect dialect_;
  Output& output_;
};

}  // namespace

std::optional<FileFormat> format_of_path(const std::string& path) {
  const std::string ending = ending_of(path);
  if (ending == ".npy") return FileFormat::npy;
  if (ending == ".mtx") return FileFormat::matrix_market;
  if (ending == ".csv" || ending == ".tsv") return FileFormat::csv;
  return std::nullopt;
}

char delimiter_of_copy(const std::string& input, char delimiter, const std::string& output) {
  const std::string ending = ending_of(output);
  if (stands_for_spaces(delimiter)) delimiter = ' ';
  if (ending == ending_of(input)) return delimiter;
  if (ending == ".tsv") return '\t';
  // Semicolons are usual in a .csv file, so only tabs and spaces give way.
  return ending == ".csv" && is_space(delimiter) ? ',' : delimiter;
}

void follow_dialect(Output& output, const std::string& path, const std::string& input,
                    const Dialect& dialect) {
  output.change_delimiter(dialect.delimiter, delimiter_of_copy(input, dialect.delimiter, path));
  output.change_encoding(dialect.encoding);
}

void check_writable(const Matrix& shape, std::optional<FileFormat> format) {
  require_option(format != FileFormat::npy || !is_too_sparse(shape),
                 fmt::format("a sparse table of {} x {} is too large for a dense .npy array; write "
                             ".mtx or .csv instead",
                             row_count(shape), column_count(shape)));
}

void check_holes_listable(const Matrix& shape) {
  require_option(!is_too_sparse(shape),
                 fmt::format("a sparse table of {} x {} has too many holes to list; name the cells "
                             "that you want with --at",
                             row_count(shape), column_count(shape)));
}

void check_answers_path(const std::string& path) {
  require_option(format_of_path(path).value_or(FileFormat::csv) == FileFormat::csv,
                 path + ": the answers to --at are CSV; name a .csv file");
}

void write_table(const Context& context, const Table& table, const Bands& bands, int first_number,
                 const std::string& path, Outputs& outputs, const Likeness& like) {
  const std::optional<FileFormat> format = format_of_path(path);
  check_writable(table.values, format);
  if (format == FileFormat::npy) {
    write_npy(context, table.values, bands, false, open_output(outputs, path));
  } else if (format == FileFormat::matrix_market) {
    write_matrix_market(context, bands, open_output(outputs, path));
  } else {
    const CsvWriter writer(table, first_number, path, outputs, like);
    bands.for_each(context, [&](const Context& part, const Band& band) {
      std::visit([&](const auto& cells) { writer.write_values(part, band, cells); }, band.known);
    });
  }
}

void write_table(const Context& context, const Table& table, const std::string& path,
                 Outputs& outputs) {
  write_table(context, table, HeldBands(table.values, table.values), 0, path, outputs);
}

void write_holes(const Context& context, const Table& table, const FileFills& fills,
                 int first_number, const std::string& path, Outputs& outputs) {
  check_holes_listable(table.values);
  CsvWriter(table, first_number, path, outputs).write_holes(context, fills);
}

}  // namespace gapless

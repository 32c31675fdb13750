#include <algorithm>
#include <cmath>

#include "io/batches.hpp"
#include "io/long_csv.hpp"
#include "table/cell_order.hpp"
#include "table/numbers.hpp"
#include "table/reshape.hpp"

namespace gapless {
namespace {

class LongWriter {
 public:
  LongWriter(const LongLayout& layout, const Table& table, const Matrix& filled)
      : layout_(layout),
        table_(table),
        filled_(filled),
        format_(table.values),
        dialect_(layout.file.dialect()),
        columns_(column_count(table.values)) {
    for (std::size_t at = 0; at < layout.is_repeat.size(); ++at) {
      const Cell cell = cell_of_record(at);
      if (std::isnan(known(cell))) listed_holes_.push_back(cell.row * columns_ + cell.column);
    }
    std::ranges::sort(listed_holes_);
    for (const std::string_view record : layout.record_of_column) {
      fields_of_column_.push_back(split_record(record, dialect_.delimiter));
      for (std::size_t field = 0; field < layout.file.width(); ++field) {
        if (std::ranges::count(layout.roles.keys, field) == 0) fields_of_column_.back()[field] = "";
      }
    }
  }

  /// Every cell gets a line. A missing line goes where the file's own order would have it.
  void write_series(const Context& context, Output& output) const {
    const std::int64_t rows = row_count(table_.values);
    const CellOrder order(rows, columns_, layout_.row_of_record, layout_.column_of_record);
    const auto position_of = [&](std::int64_t record) -> std::int64_t {
      const Cell cell = cell_of_record(record);
      return order.is_followed() ? order.position(cell.row, cell.column) : -1;
    };
    const auto add_lines = [&](std::int64_t begin, std::int64_t end, std::string& text) {
      for (std::int64_t position = begin; position < end; ++position) {
        const Cell cell = order.cell(position);
        if (std::isnan(known(cell))) add_line(text, cell, value_at(filled_, cell.row, cell.column));
      }
    };

    std::vector<std::int64_t> reached = {0};
    for (const CsvChunk& chunk : layout_.chunks) {
      std::int64_t next = reached.back();
      for (std::int64_t at = 0; at < chunk.records; ++at) {
        next = std::max(next, position_of(chunk.first_record + at) + 1);
      }
      reached.push_back(next);
    }
    write_pieces(context, output, std::ssize(layout_.chunks), 1,
                 [&](std::int64_t chunk, std::int64_t, std::string& text) {
                   std::int64_t next = reached[chunk];
                   copy_lines(text, layout_.chunks[chunk], [&](std::int64_t record) {
                     const std::int64_t position = position_of(record);
                     add_lines(next, position, text);
                     next = std::max(next, position + 1);
                   });
                 });
    const std::int64_t rest = reached.back();
    write_pieces(context, output, rows * columns_ - rest, lines_per_piece,
                 [&](std::int64_t begin, std::int64_t end, std::string& text) {
                   add_lines(rest + begin, rest + end, text);
                 });
  }

  /// The file's lines, and then a line for each other cell that has a fill.
  void write_sparse(const Context& context, Output& output) const {
    write_pieces(context, output, std::ssize(layout_.chunks), 1,
                 [&](std::int64_t chunk, std::int64_t, std::string& text) {
                   copy_lines(text, layout_.chunks[chunk], [](std::int64_t) {});
                 });
    write_rows(context, output, filled_, [&](std::int64_t row, std::string& text) {
      for_fills_in_row(table_.values, filled_, row, [&](std::int64_t column, double fill) {
        add_line(text, {row, column}, fill);
      });
    });
  }

 private:
  [[nodiscard]] Cell cell_of_record(std::int64_t record) const {
    return {layout_.row_of_record[record], layout_.column_of_record[record]};
  }

  [[nodiscard]] double known(Cell cell) const {
    return value_at(table_.values, cell.row, cell.column);
  }

  /// Writes the first line that the file has for each cell, after calling `before(record)`.
  template <class Before>
  void copy_lines(std::string& text, const CsvChunk& chunk, Before&& before) const {
    std::vector<std::string_view> fields;
    layout_.file.for_each_record(chunk, [&](std::int64_t number, std::string_view record) {
      before(number);
      if (layout_.is_repeat[number]) return;
      const Cell cell = cell_of_record(number);
      const double value = known(cell);
      layout_.file.split(record, fields);
      const bool keeps_row =
          !layout_.is_regridded || bare(fields[layout_.roles.row]) == table_.row_labels[cell.row];
      if (std::isnan(value)) {
        append_line(text, fields, cell, keeps_row, value_at(filled_, cell.row, cell.column));
      } else if (keeps_row &&
                 layout_.file.value_of(fields[layout_.roles.value], layout_.parser) == value) {
        end_line(text.append(record), CellStatus::known);
      } else {
        append_line(text, fields, cell, keeps_row, value);
      }
    });
  }

  /// Writes a line for a hole, unless the file has one.
  void add_line(std::string& text, Cell cell, double fill) const {
    if (std::ranges::binary_search(listed_holes_, cell.row * columns_ + cell.column)) return;
    append_line(text, fields_of_column_[cell.column], cell, false, fill);
  }

  void append_line(std::string& text, const std::vector<std::string_view>& fields, Cell cell,
                   bool keeps_row, double value) const {
    const CellStatus status = std::isnan(value)         ? CellStatus::unfilled
                              : std::isnan(known(cell)) ? CellStatus::filled
                                                        : CellStatus::known;
    for (std::size_t field = 0; field < fields.size(); ++field) {
      if (field > 0) text += dialect_.delimiter;
      const bool is_value = field == layout_.roles.value;
      if (field == layout_.roles.row && !keeps_row) {
        append_field(text, table_.row_labels[cell.row], dialect_.delimiter);
      } else if (is_value && status == CellStatus::filled) {
        format_.append(text, value);
      } else if (is_value && status == CellStatus::known &&
                 layout_.parser.parse(bare(fields[field])) != value) {
        append_exact(text, value);
      } else {
        text += fields[field];
      }
    }
    end_line(text, status);
  }

  void end_line(std::string& text, CellStatus status) const {
    text += dialect_.delimiter;
    text += status_word(status);
    text += dialect_.line_end;
  }

  const LongLayout& layout_;
  const Table& table_;
  const Matrix& filled_;
  FillFormat format_;
  Dialect dialect_;
  std::int64_t columns_;
  std::vector<std::int64_t> listed_holes_;  ///< Cells that have a line but no value, sorted.
  std::vector<std::vector<std::string_view>> fields_of_column_;  ///< Empty but for the keys.
};

}  // namespace

void write_long_csv(const LongLayout& layout, const Context& context, const Table& table,
                    const Matrix& filled, Output& output) {
  output.write(layout.file.header_with({"status"}));
  const LongWriter writer(layout, table, filled);
  if (layout.roles.row_is_time) {
    writer.write_series(context, output);
  } else {
    writer.write_sparse(context, output);
  }
}

}  // namespace gapless

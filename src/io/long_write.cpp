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
  LongWriter(const LongLayout& layout, const Table& table, const FileFills& fills)
      : layout_(layout),
        entries_(layout.entries),
        table_(table),
        fills_(fills),
        format_(fills.format()),
        dialect_(layout.file.dialect()),
        columns_(fills.columns()) {
    Trail trail(layout.file.input());
    for (const std::string_view record : layout.record_of_column) {
      const auto fields = split_record(trail(record), dialect_.delimiter);
      auto& keys = fields_of_column_.emplace_back(fields.size());
      for (const std::size_t key : layout.roles.keys) {
        const std::string label = field_text(fields[key]);
        is_like_formula(label) ? append_id(keys[key], label, dialect_.delimiter)
                               : void(keys[key] = fields[key]);
      }
      for (std::size_t field = 0; field < keys.size(); ++field) {
        const std::string& name = layout.file.names()[field];
        if (std::ranges::count(layout.frame.carried, name) > 0) keys[field] = fields[field];
      }
    }
  }

  /// Every cell gets a line. A missing line goes where the file's own order would have it.
  void write_series(const Context& context, Output& output) const {
    const std::int64_t cells = fills_.rows() * columns_;
    CellOrder order(fills_.rows(), columns_);
    std::vector<bool> is_listed(cells);
    entries_.for_each_piece([&](std::int64_t /*first*/, const Observations& list) {
      order.follow(list.row, list.column);
      for (std::size_t at = 0; at < list.row.size(); ++at) {
        is_listed[list.row[at] * columns_ + list.column[at]] = true;
      }
    });
    const auto position_of = [&](Cell cell) -> std::int64_t {
      return order.is_followed() ? order.position(cell.row, cell.column) : -1;
    };
    const auto add_lines = [&](std::int64_t begin, std::int64_t end, std::string& text) {
      for (std::int64_t position = begin; position < end; ++position) {
        const Cell cell = order.cell(position);
        if (!is_listed[cell.row * columns_ + cell.column]) add_line(text, cell, fills_.fill(cell));
      }
    };

    std::vector<std::int64_t> reached = {0};
    for (const CsvChunk& chunk : layout_.chunks) {
      const Observations list = entries_.piece(chunk.first_record, chunk.records);
      std::int64_t next = reached.back();
      for (std::int64_t at = 0; at < chunk.records; ++at) {
        next = std::max(next, position_of({list.row[at], list.column[at]}) + 1);
      }
      reached.push_back(next);
    }
    write_pieces(context, output, std::ssize(layout_.chunks), 1,
                 [&](std::int64_t chunk, std::int64_t, std::string& text) {
                   std::int64_t next = reached[chunk];
                   copy_lines(text, layout_.chunks[chunk], [&](Cell cell) {
                     const std::int64_t position = position_of(cell);
                     add_lines(next, position, text);
                     next = std::max(next, position + 1);
                   });
                 });
    const std::int64_t rest = reached.back();
    write_pieces(context, output, cells - rest, lines_per_piece,
                 [&](std::int64_t begin, std::int64_t end, std::string& text) {
                   add_lines(rest + begin, rest + end, text);
                 });
  }

  /// The file's lines, and then a line for each other cell that has a fill.
  void write_sparse(const Context& context, Output& output) const {
    write_pieces(context, output, std::ssize(layout_.chunks), 1,
                 [&](std::int64_t chunk, std::int64_t, std::string& text) {
                   copy_lines(text, layout_.chunks[chunk], [](Cell) {});
                 });
    std::vector<std::int64_t> listed_holes;
    entries_.for_each_piece([&](std::int64_t /*first*/, const Observations& list) {
      for (std::size_t at = 0; at < list.row.size(); ++at) {
        if (std::isnan(list.value[at]))
          listed_holes.push_back(list.row[at] * columns_ + list.column[at]);
      }
    });
    std::ranges::sort(listed_holes);
    fills_.for_each(context, [&](const Context& part, const Band& band) {
      write_rows(part, output, band.filled, [&](std::int64_t place, std::string& text) {
        const std::int64_t row = band.rows.begin + place;
        for_fills_in_row(band.known, band.filled, place, [&](std::int64_t column, double fill) {
          if (std::ranges::binary_search(listed_holes, row * columns_ + column)) return;
          add_line(text, {row, column}, fill);
        });
      });
    });
  }

 private:
  /// Writes the first line that the file has for each cell, after calling `before(cell)`.
  template <class Before>
  void copy_lines(std::string& text, const CsvChunk& chunk, Before&& before) const {
    const Observations list = entries_.piece(chunk.first_record, chunk.records);
    std::vector<std::string_view> fields;
    layout_.file.for_each_record(chunk, [&](std::int64_t number, std::string_view record) {
      const std::int64_t at = number - chunk.first_record;
      const Cell cell{list.row[at], list.column[at]};
      before(cell);
      if (entries_.is_repeat(number)) return;
      const bool is_merged = entries_.is_merged(number);
      const double value = is_merged ? fills_.known(cell) : list.value[at];
      layout_.file.split(record, fields);
      const bool keeps_row =
          !layout_.is_regridded || bare(fields[layout_.roles.row]) == table_.row_labels[cell.row];
      if (std::isnan(value)) {
        append_line(text, fields, cell, keeps_row, fills_.fill(cell), CellStatus::filled);
      } else if (keeps_row && !is_merged) {
        end_line(text.append(record), CellStatus::known);
      } else {
        append_line(text, fields, cell, keeps_row, value, CellStatus::known);
      }
    });
  }

  void add_line(std::string& text, Cell cell, double fill) const {
    append_line(text, fields_of_column_[cell.column], cell, false, fill, CellStatus::filled);
  }

  /// `status` holds unless there is no value.
  template <class Field>
  void append_line(std::string& text, const std::vector<Field>& fields, Cell cell, bool keeps_row,
                   double value, CellStatus status) const {
    if (std::isnan(value)) status = CellStatus::unfilled;
    for (std::size_t field = 0; field < fields.size(); ++field) {
      if (field > 0) text += dialect_.delimiter;
      const bool is_value = field == layout_.roles.value;
      if (field == layout_.roles.row && !keeps_row) {
        append_id(text, table_.row_labels[cell.row], dialect_.delimiter);
      } else if (is_value && status == CellStatus::filled) {
        append_fill(text, value, format_, dialect_);
      } else if (is_value && status == CellStatus::known &&
                 layout_.parser.parse(bare(fields[field])) != value) {
        append_known(text, value, dialect_);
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
  const EntryList& entries_;
  const Table& table_;
  const FileFills& fills_;
  FillFormat format_;
  Dialect dialect_;
  std::int64_t columns_;
  std::vector<std::vector<std::string>> fields_of_column_;  ///< Empty but for the keys.
};

}  // namespace

void write_long_csv(const LongLayout& layout, const Context& context, const Table& table,
                    const FileFills& fills, Output& output) {
  const Dialect& dialect = layout.file.dialect();
  const LongFrame& frame = layout.frame;
  for (const auto& [line, of_status] : frame.annotations) {
    output.write((line + dialect.delimiter + of_status).append(dialect.line_end));
  }
  const std::string header = layout.file.header_with({"status"});
  output.write(frame.original ? header.substr(header.find_first_not_of("\r\n")) : header);
  const LongWriter writer(layout, table, fills);
  if (layout.roles.row_is_time) {
    writer.write_series(context, output);
  } else {
    writer.write_sparse(context, output);
  }
  for (const std::string_view other : frame.other_tables) {
    output.write(dialect.line_end);
    output.write(other);
  }
}

}  // namespace gapless

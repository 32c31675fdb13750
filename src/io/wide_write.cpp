#include <algorithm>
#include <cmath>

#include "io/batches.hpp"
#include "io/field_scan.hpp"
#include "io/wide_csv.hpp"
#include "table/numbers.hpp"

namespace gapless {
namespace {

class WideWriter {
 public:
  WideWriter(const WideLayout& layout, const Table& table, const Matrix& filled)
      : layout_(layout),
        table_(table),
        known_(std::get<DenseMatrix<double>>(table.values)),
        filled_(filled),
        format_(table.values),
        delimiter_(layout.file.dialect().delimiter),
        records_in_row_(known_.rows) {
    for (const std::int64_t row : layout.row_of_record) ++records_in_row_[row];
  }

  /// Copies the file, and changes nothing but its holes.
  void write_records(const Context& context, Output& output) const {
    const std::vector<std::string_view>& records = layout_.records;
    const std::string_view bytes = layout_.file.input().bytes();
    write_pieces(context, output, std::ssize(records), rows_per_piece(known_.columns),
                 [&](std::int64_t begin, std::int64_t end, std::string& text) {
                   for (std::int64_t at = begin; at < end; ++at) {
                     text.append(at == 0 ? bytes.data() : end_of(records[at - 1]),
                                 records[at].data());
                     append_record(text, records[at], layout_.row_of_record[at]);
                   }
                 });
    output.write({end_of(records.back()), end_of(bytes)});
  }

  /// Writes one line for each step of the grid.
  void write_grid(const Context& context, Output& output) const {
    const std::vector<std::int64_t>& row_of = layout_.row_of_record;
    const std::string empty_record(layout_.file.width() - 1, delimiter_);
    std::vector<std::string_view> record_of_row(known_.rows, empty_record);
    for (std::size_t at = row_of.size(); at-- > 0;) record_of_row[row_of[at]] = layout_.records[at];
    const bool newest_first = std::is_sorted(row_of.rbegin(), row_of.rend());

    output.write({layout_.file.input().bytes().data(), layout_.records.front().data()});
    write_pieces(context, output, known_.rows, rows_per_piece(known_.columns),
                 [&](std::int64_t begin, std::int64_t end, std::string& text) {
                   for (std::int64_t line = begin; line < end; ++line) {
                     const std::int64_t row = newest_first ? known_.rows - 1 - line : line;
                     append_record(text, record_of_row[row], row);
                     text += layout_.file.dialect().line_end;
                   }
                 });
  }

 private:
  static const char* end_of(std::string_view text) { return text.data() + text.size(); }

  void append_record(std::string& text, std::string_view record, std::int64_t row) const {
    const bool is_merged = records_in_row_[row] > 1;
    const char* end = end_of(record);
    const char* copied = record.data();
    const char* at = copied;
    LetterScan delimiters(record, record, delimiter_);
    for (std::size_t field = 0; field < layout_.series_of_field.size(); ++field) {
      const std::string_view old(at,
                                 past_quotes(delimiters, {at, delimiters.next()}, end, delimiter_));
      at = end_of(old) + (end_of(old) != end);
      const auto drop_old = [&] {
        text.append(copied, old.data() - copied);
        copied = end_of(old);
      };
      const std::int64_t column = layout_.series_of_field[field];
      if (column == WideLayout::no_series) {
        if (layout_.is_regridded && field == layout_.roles.labels &&
            bare(old) != table_.row_labels[row]) {
          drop_old();
          append_field(text, table_.row_labels[row], delimiter_);
        }
      } else if (const double known = known_(row, column); std::isnan(known)) {
        if (const double fill = value_at(filled_, row, column); !std::isnan(fill)) {
          drop_old();
          format_.append(text, fill);
        }
      } else if (is_merged && yields_to_merged(old, known)) {
        drop_old();
        append_exact(text, known);
      }
    }
    text.append(copied, end - copied);
  }

  /// A line that is kept beside its twins keeps its own numbers.
  [[nodiscard]] bool yields_to_merged(std::string_view field, double merged) const {
    const double own = layout_.parser.parse(bare(field)).value_or(hole<>);
    return layout_.is_regridded ? own != merged : std::isnan(own);
  }

  const WideLayout& layout_;
  const Table& table_;
  const DenseMatrix<double>& known_;
  const Matrix& filled_;
  FillFormat format_;
  char delimiter_;
  std::vector<std::int64_t> records_in_row_;
};

}  // namespace

void write_wide_csv(const WideLayout& layout, const Context& context, const Table& table,
                    const Matrix& filled, Output& output) {
  const WideWriter writer(layout, table, filled);
  if (layout.is_regridded) {
    writer.write_grid(context, output);
  } else {
    writer.write_records(context, output);
  }
}

}  // namespace gapless

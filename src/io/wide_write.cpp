#include <algorithm>
#include <cmath>
#include <numeric>

#include "io/batches.hpp"
#include "io/field_scan.hpp"
#include "io/wide_csv.hpp"
#include "table/numbers.hpp"

namespace gapless {
namespace {

class WideWriter {
 public:
  WideWriter(const WideLayout& layout, const Table& table, const FileFills& fills)
      : layout_(layout),
        table_(table),
        fills_(fills),
        format_(fills.format()),
        delimiter_(layout.file.dialect().delimiter),
        records_in_row_(fills.rows()) {
    for (const std::int64_t row : layout.row_of_record) ++records_in_row_[row];
  }

  /// Copies the file, and changes nothing but its holes.
  void write_records(const Context& context, Output& output) const {
    const std::vector<std::string_view>& records = layout_.records;
    const std::string_view bytes = layout_.file.input().bytes();
    write_lines(context, output, layout_.row_of_record,
                [&](std::int64_t at, const Band& band, Trail& trail, std::string& text) {
                  text.append(at == 0 ? bytes.data() : end_of(records[at - 1]), records[at].data());
                  append_record(text, trail(records[at]), band, layout_.row_of_record[at]);
                });
    output.write({end_of(records.back()), end_of(bytes)});
  }

  /// Writes one line for each step of the grid.
  void write_grid(const Context& context, Output& output) const {
    const std::vector<std::int64_t>& row_of = layout_.row_of_record;
    const std::string empty_record(layout_.file.width() - 1, delimiter_);
    std::vector<std::string_view> record_of_row(fills_.rows(), empty_record);
    for (std::size_t at = row_of.size(); at-- > 0;) record_of_row[row_of[at]] = layout_.records[at];
    std::vector<std::int64_t> order(fills_.rows());
    std::iota(order.begin(), order.end(), 0);
    if (std::is_sorted(row_of.rbegin(), row_of.rend())) std::ranges::reverse(order);

    output.write({layout_.file.input().bytes().data(), layout_.records.front().data()});
    write_lines(context, output, order,
                [&](std::int64_t line, const Band& band, Trail& trail, std::string& text) {
                  append_record(text, trail(record_of_row[order[line]]), band, order[line]);
                  text += layout_.file.dialect().line_end;
                });
  }

 private:
  static const char* end_of(std::string_view text) { return text.data() + text.size(); }

  /// `order` has the row of each line.
  template <class Print>
  void write_lines(const Context& context, Output& output, std::span<const std::int64_t> order,
                   const Print& print) const {
    fills_.for_runs(context, order, [&](const Context& part, const Band& band, RowRange lines) {
      write_pieces(part, output, lines.size(), rows_per_piece(fills_.columns()),
                   [&](std::int64_t begin, std::int64_t end, std::string& text) {
                     Trail trail(layout_.file.input());
                     for (auto at = begin; at < end; ++at)
                       print(lines.begin + at, band, trail, text);
                   });
    });
  }

  void append_record(std::string& text, std::string_view record, const Band& band,
                     std::int64_t row) const {
    const auto& cells = std::get<DenseMatrix<double>>(band.known);
    const std::int64_t place = row - band.rows.begin;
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
        if (const auto time = new_time(field, row); time && bare(old) != *time) {
          drop_old();
          layout_.file.append_time(text, *time, field);
        }
      } else if (const double known = cells(place, column); std::isnan(known)) {
        if (const double fill = value_at(band.filled, place, column); !std::isnan(fill)) {
          drop_old();
          append_fill(text, fill, format_, layout_.file.dialect());
        } else if (layout_.shows_rates) {
          drop_old();
        }
      } else if (layout_.shows_rates || (is_merged && yields_to_merged(old, known))) {
        drop_old();
        append_known(text, known, layout_.file.dialect());
      }
    }
    text.append(copied, end - copied);
  }

  /// What a field shows of the time of the grid, if it is one that shows any.
  [[nodiscard]] std::optional<std::string_view> new_time(std::size_t field,
                                                         std::int64_t row) const {
    const WideRoles& roles = layout_.roles;
    if (!layout_.is_regridded || (field != roles.labels && field != roles.time_of_day))
      return std::nullopt;
    const std::string_view label = table_.row_labels[row];
    if (!roles.time_of_day) return label;
    const TimeLabel parts = split_time_label(label);
    return field == roles.labels ? parts.text : parts.time_of_day;
  }

  /// A line that is kept beside its twins keeps its own numbers.
  [[nodiscard]] bool yields_to_merged(std::string_view field, double merged) const {
    const double own = layout_.parser.parse(bare(field)).value_or(hole<>);
    return layout_.is_regridded ? own != merged : std::isnan(own);
  }

  const WideLayout& layout_;
  const Table& table_;
  const FileFills& fills_;
  FillFormat format_;
  char delimiter_;
  std::vector<std::int64_t> records_in_row_;
};

}  // namespace

void write_wide_csv(const WideLayout& layout, const Context& context, const Table& table,
                    const FileFills& fills, Output& output) {
  const WideWriter writer(layout, table, fills);
  if (layout.is_regridded) {
    writer.write_grid(context, output);
  } else {
    writer.write_records(context, output);
  }
}

}  // namespace gapless

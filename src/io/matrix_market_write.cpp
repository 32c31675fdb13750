#include <fmt/core.h>

#include <cmath>

#include "core/progress.hpp"
#include "io/batches.hpp"
#include "io/matrix_market.hpp"
#include "table/numbers.hpp"
#include "table/reshape.hpp"

namespace gapless {
namespace {

std::string coordinate_header(const Bands& bands, std::string_view comments, std::int64_t entries) {
  return fmt::format("%%MatrixMarket matrix coordinate real general\n{}{} {} {}\n", comments,
                     bands.rows(), bands.columns(), entries);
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

/// In the order of an array, column after column.
SpooledArray<std::string_view> array_spellings(const MarketLayout& layout, std::int64_t rows) {
  SpooledArray<std::string_view> spellings(layout.text.is_held());
  spellings.resize(layout.text.size());
  layout.entries.for_each_piece([&](std::int64_t first, const Observations& list) {
    const std::vector<std::string_view> texts = layout.text.read(first, std::ssize(list.row));
    const auto place = [&](std::size_t at) { return list.column[at] * rows + list.row[at]; };
    for (std::size_t begin = 0, end = 0; begin < texts.size(); begin = end) {
      end = begin + 1;
      while (end < texts.size() && place(end) == place(end - 1) + 1) ++end;
      spellings.write(place(begin), std::span(texts).subspan(begin, end - begin));
    }
  });
  return spellings;
}

void rewrite_array(const MarketLayout& layout, const Context& context, const FileFills& fills,
                   Output& output) {
  const std::int64_t rows = fills.rows();
  const SpooledArray<std::string_view> spellings = array_spellings(layout, rows);
  output.write(fmt::format("%%MatrixMarket matrix array real general\n{}{} {}\n", layout.comments,
                           rows, fills.columns()));
  const FillFormat format = fills.format();
  write_pieces(context, output, spellings.size(), lines_per_piece,
               [&](std::int64_t at, std::int64_t end, std::string& text) {
                 Trail trail(layout.input);
                 for (const std::string_view spelling : spellings.read(at, end - at)) {
                   const Cell cell{at % rows, at / rows};
                   if (const double value = fills.known(cell); std::isnan(value)) {
                     format.append(text, fills.fill(cell));
                   } else {
                     append_known(text, trail(spelling), value);
                   }
                   text += '\n';
                   ++at;
                 }
               });
}

void copy_coordinates(const MarketLayout& layout, const Context& context, const FileFills& fills,
                      Output& output) {
  const EntryList& entries = layout.entries;
  write_pieces(context, output, entries.size(), lines_per_piece,
               [&](std::int64_t begin, std::int64_t end, std::string& text) {
                 const Observations list = entries.piece(begin, end - begin);
                 const auto spellings = layout.text.read(begin, end - begin);
                 Trail trail(layout.input);
                 for (std::int64_t at = 0; at < end - begin; ++at) {
                   const Cell cell{list.row[at], list.column[at]};
                   if (entries.is_repeat(begin + at)) continue;
                   const double value =
                       entries.is_merged(begin + at) ? fills.known(cell) : list.value[at];
                   if (std::isnan(value)) continue;
                   append_place(text, cell.row, cell.column);
                   append_known(text, trail(spellings[at]), value);
                   text += '\n';
                 }
               });
}

void rewrite_coordinates(const MarketLayout& layout, const Context& context, const FileFills& fills,
                         Output& output) {
  std::int64_t entries = 0;
  fills.for_each(context, [&](const Context& part, const Band& band) {
    check_stop(part);
    entries += known_count(band.known);
    for (std::int64_t row = 0; row < band.rows.size(); ++row) {
      for_fills_in_row(band.known, band.filled, row, [&](std::int64_t, double) { ++entries; });
    }
  });
  output.write(coordinate_header(fills, layout.comments, entries));
  copy_coordinates(layout, context, fills, output);
  const FillFormat format = fills.format();
  fills.for_each(context, [&](const Context& part, const Band& band) {
    write_rows(part, output, band.filled, [&](std::int64_t row, std::string& text) {
      for_fills_in_row(band.known, band.filled, row, [&](std::int64_t column, double fill) {
        append_place(text, band.rows.begin + row, column);
        format.append(text, fill);
        text += '\n';
      });
    });
  });
}

}  // namespace

void rewrite_matrix_market(const MarketLayout& layout, const Context& context,
                           const Table& /*table*/, const FileFills& fills, Output& output) {
  (layout.is_array ? rewrite_array : rewrite_coordinates)(layout, context, fills, output);
}

void write_matrix_market(const Context& context, const Bands& bands, Output& output) {
  std::int64_t entries = 0;
  bands.for_each(context, [&](const Context& part, const Band& band) {
    check_stop(part);
    entries += known_count(band.known);
  });
  output.write(coordinate_header(bands, "", entries));
  bands.for_each(context, [&](const Context& part, const Band& band) {
    write_rows(part, output, band.known, [&](std::int64_t row, std::string& text) {
      const auto append_row = [&](const auto& cells) {
        for_known_in_row(cells, row, [&](std::int64_t column, double value) {
          append_place(text, band.rows.begin + row, column);
          append_exact(text, value);
          text += '\n';
        });
      };
      std::visit(append_row, band.known);
    });
  });
}

}  // namespace gapless

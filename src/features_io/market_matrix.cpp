#include "features_io/market_matrix.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "features_io/long_decimal.hpp"
#include "table/numbers.hpp"

namespace gapless {
namespace {

enum class ComplexPart { real, imaginary };

/// With a plus sign, an exponent as Fortran writes it, or a size that no double holds.
double unusual_number(const MarketFile& file, std::string_view line, std::string_view text) {
  file.expect_fields(line);
  std::string spelling = lower_case(text);
  std::ranges::replace(spelling, 'd', 'e');
  if (const auto number = parse_number(spelling)) return *number;
  file.input().reject(line.data(),
                      fmt::format("the value {} is not a number; correct it", excerpt(text)));
}

inline double market_number(const MarketFile& file, std::string_view line, std::string_view text) {
  double number = 0;
  if (read_long_decimal(text, file.input().bytes(), number)) return number;
  if (!text.empty() && read_short_decimal(text, file.input().bytes(), '.', number)) return number;
  const auto [stop, problem] = std::from_chars(text.begin(), text.end(), number);
  return stop == text.end() && problem == std::errc{} ? number : unusual_number(file, line, text);
}

double complex_part(const MarketFile& file, const MarketEntry& entry, ComplexPart part) {
  const auto gap = std::ranges::find_if(entry.value, is_space);
  return market_number(file, entry.line,
                       part == ComplexPart::real ? std::string_view(entry.value.begin(), gap)
                                                 : trim({gap, entry.value.end()}));
}

/// Both parts of a complex matrix come with the same cells.
CompressedRows read_market_part(const Context& context, const MarketFile& file,
                                const std::vector<MarketPiece>& pieces, ComplexPart part) {
  const MarketHeader& header = file.header();
  const bool is_mirrored = header.symmetry != MarketSymmetry::general;
  const bool flips = header.symmetry == MarketSymmetry::skew ||
                     (header.symmetry == MarketSymmetry::hermitian && part != ComplexPart::real);
  const bool is_complex = header.field == MarketField::complex;
  const auto other = part == ComplexPart::real ? ComplexPart::imaginary : ComplexPart::real;
  LooseEntries entries{header.rows, header.columns};
  for (const MarketPiece& piece : pieces) entries.room.push_back(piece.entries << is_mirrored);
  entries.make = [&](std::int64_t piece, LooseEntry* next) {
    file.for_each_entry(pieces[piece], [&](const MarketEntry& entry) {
      double value = 1;
      if (header.field == MarketField::real) value = market_number(file, entry.line, entry.value);
      if (is_complex) value = complex_part(file, entry, part);
      if (header.is_array && value == 0 && (!is_complex || complex_part(file, entry, other) == 0)) {
        return;
      }
      const auto row = static_cast<std::int32_t>(entry.cell.row);
      const auto column = static_cast<std::int32_t>(entry.cell.column);
      *next++ = {row, column, value};
      if (is_mirrored && row != column) *next++ = {column, row, flips ? -value : value};
    });
    file.input().let_go(pieces[piece].text);
    return next;
  };
  return compress_rows(context, entries);
}

}  // namespace

CompressedRows read_market_matrix(const Context& context, const MarketFile& file) {
  const std::vector<MarketPiece> pieces = file.pieces(context, context.memory > 0);
  CompressedRows whole = read_market_part(context, file, pieces, ComplexPart::real);
  if (file.header().field == MarketField::complex) {
    std::vector<double>& values = whole.matrix.values;
    std::ranges::transform(
        values, read_market_part(context, file, pieces, ComplexPart::imaginary).matrix.values,
        values.begin(), [](double real, double imaginary) { return std::hypot(real, imaginary); });
  }
  return whole;
}

}  // namespace gapless

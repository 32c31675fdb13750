#include <algorithm>

#include "core/cells.hpp"
#include "io/batches.hpp"
#include "io/npy.hpp"
#include "table/reshape.hpp"

namespace gapless {
namespace {

/// Gives the holes in `cells` the values that one row of `matrix` has for them.
template <class T, class Stored>
void fill_holes(std::vector<T>& cells, const DenseMatrix<Stored>& matrix, std::int64_t row) {
  const Stored* offered = &matrix(row, 0);
  for (std::size_t column = 0; column < cells.size(); ++column) {
    const T choices[] = {cells[column], static_cast<T>(offered[column])};
    cells[column] = choices[std::isnan(choices[0])];  // Holes are too irregular for a branch.
  }
}

template <class T>
void fill_holes(std::vector<T>& cells, const SparseMatrix& matrix, std::int64_t row) {
  for_known_in_row(matrix, row, [&](std::int64_t column, double value) {
    if (std::isnan(cells[column])) cells[column] = static_cast<T>(value);
  });
}

template <class T>
void write_band(const Context& context, const Band& band, Output& output) {
  const std::int64_t columns = column_count(band.known);
  write_pieces(context, output, band.rows.size(), rows_per_piece(columns),
               [&](std::int64_t begin, std::int64_t end, std::string& bytes) {
                 std::vector<T> cells;
                 for (std::int64_t row = begin; row < end && columns > 0; ++row) {
                   cells.assign(columns, hole<T>);
                   for (const Matrix* layer : {&band.known, &band.filled}) {
                     std::visit([&](const auto& from) { fill_holes(cells, from, row); }, *layer);
                   }
                   bytes.append(reinterpret_cast<const char*>(cells.data()), columns * sizeof(T));
                 }
               });
}

}  // namespace

void write_npy(const Context& context, const Matrix& shape, const Bands& bands, bool as_vector,
               Output& output) {
  const bool is_narrow = std::holds_alternative<DenseMatrix<float>>(shape);
  output.write(npy_header_text({.type = is_narrow ? "f4" : "f8",
                                .is_vector = as_vector,
                                .rows = bands.rows(),
                                .columns = bands.columns()}));
  bands.for_each(context, [&](const Context& part, const Band& band) {
    (is_narrow ? write_band<float> : write_band<double>)(part, band, output);
  });
}

}  // namespace gapless

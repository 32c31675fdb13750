#include "large/device_cells.hpp"

#include "table/reshape.hpp"

namespace gapless {

Matrix DeviceCells::block(RowRange rows, ColumnRange columns) const {
  const std::int64_t width = this->columns();
  const auto download = [&]<class T>(const T* values) -> Matrix {
    DenseMatrix<T> band{rows.size(), width, std::vector<T>(rows.size() * width)};
    const std::scoped_lock alone(mutex_);
    device_.download(band.values.data(), values + rows.begin * width,
                     band.values.size() * sizeof(T));
    return band;
  };
  Matrix band = std::visit(download, values_);
  if (columns.size() == width) return band;
  return block_of(band, {0, rows.size()}, columns);
}

}  // namespace gapless

#include "shards/shards.hpp"

#include <algorithm>

#include "shards/stored_lines.hpp"

namespace gapless {

template <class T>
Shards<T>::Shards(Device& device, const DenseCells<T>& cells, std::int64_t shard_rows)
    : rows_(cells.rows), columns_(cells.columns), is_sparse_(false) {
  for (std::int64_t first = 0; first < rows_; first += shard_rows) {
    const DenseCells<T> part{cells.values + first * columns_, std::min(shard_rows, rows_ - first),
                             columns_};
    shards_.push_back({first, part.rows, nullptr, device.low_rank<T>().open(part)});
  }
}

template <class T>
Shards<T>::Shards(Device& device, const CompressedLines<T>& rows, std::int64_t columns,
                  std::int64_t shard_rows)
    : rows_(rows.count), columns_(columns), is_sparse_(true) {
  for (std::int64_t first = 0; first < rows_; first += shard_rows) {
    const auto by_row = slice_of(device, rows, first, std::min(shard_rows, rows_ - first));
    const auto by_column =
        std::make_shared<StoredLines<T>>(StoredLines<T>::transposed(device, by_row, columns_));
    shards_.push_back({first, by_row.count, by_column,
                       device.low_rank<T>().open(SparseCells<T>{by_row, by_column->view()})});
  }
}

template <class T>
Shards<T>::Shards(Device& device, const SparseMatrix& cells, std::int64_t shard_rows) {
  const auto stored = std::make_shared<StoredLines<T>>(device, cells);
  *this = Shards(device, stored->view(), cells.columns, shard_rows);
  storage_ = stored;
}

template class Shards<float>;
template class Shards<double>;

}  // namespace gapless

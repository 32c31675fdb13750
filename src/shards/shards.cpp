#include "shards/shards.hpp"

#include <algorithm>

#include "shards/stored_lines.hpp"

namespace gapless {

template <class T>
Shard<T> open_shard(Device& device, const DenseCells<T>& cells) {
  return {.rows = cells.rows, .cells = device.low_rank<T>().open(cells)};
}

template <class T>
Shard<T> open_shard(Device& device, const CompressedLines<T>& rows) {
  return {.rows = rows.count,
          .cells = device.low_rank<T>().open(SparseCells<T>{.by_row = rows}),
          .by_row = rows};
}

template <class T>
Shard<T> open_shard(Device& device, const CompressedLines<T>& rows, std::int64_t columns) {
  const auto by_column =
      std::make_shared<StoredLines<T>>(StoredLines<T>::transposed(device, rows, columns));
  return {.rows = rows.count,
          .storage = by_column,
          .cells = device.low_rank<T>().open(SparseCells<T>{rows, by_column->view()}),
          .by_row = rows};
}

template <class T>
Shards<T>::Shards(Device& device, const DenseCells<T>& cells, std::int64_t shard_rows)
    : Shards(cells.columns, false) {
  while (rows_ < cells.rows) {
    append(open_shard(device, DenseCells<T>{cells.values + rows_ * columns_,
                                            std::min(shard_rows, cells.rows - rows_), columns_}));
  }
}

template <class T>
Shards<T>::Shards(Device& device, const CompressedLines<T>& rows, std::int64_t columns,
                  std::int64_t shard_rows)
    : Shards(columns, true) {
  while (rows_ < rows.count) {
    const std::int64_t count = std::min(shard_rows, rows.count - rows_);
    append(open_shard(device, slice_of(device, rows, rows_, count), columns));
  }
}

template <class T>
Shards<T>::Shards(Device& device, const SparseMatrix& cells, std::int64_t shard_rows) {
  const auto stored = std::make_shared<StoredLines<T>>(device, cells);
  *this = Shards(device, stored->view(), cells.columns, shard_rows);
  storage_ = stored;
}

template <class T>
void Shards<T>::append(Shard<T> shard) {
  shard.first_row = rows_;
  rows_ += shard.rows;
  largest_rows_ = std::max(largest_rows_, shard.rows);
  shards_.push_back(std::move(shard));
}

template Shard<float> open_shard(Device&, const DenseCells<float>&);
template Shard<double> open_shard(Device&, const DenseCells<double>&);
template Shard<float> open_shard(Device&, const CompressedLines<float>&);
template Shard<double> open_shard(Device&, const CompressedLines<double>&);
template Shard<float> open_shard(Device&, const CompressedLines<float>&, std::int64_t);
template Shard<double> open_shard(Device&, const CompressedLines<double>&, std::int64_t);
template class Shards<float>;
template class Shards<double>;

}  // namespace gapless

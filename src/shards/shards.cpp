#include "shards/shards.hpp"

#include <algorithm>
#include <numeric>

#include "kernels/buffer.hpp"

namespace gapless {
namespace {

template <class T>
struct HostLines {
  std::vector<std::int64_t> starts;
  std::vector<std::int32_t> indices;
  std::vector<T> values;
};

template <class T>
struct StoredLines {
  StoredLines(Device& device, const HostLines<T>& host)
      : starts(device, host.starts), indices(device, host.indices), values(device, host.values) {}

  [[nodiscard]] CompressedLines<T> view() const {
    return {starts.size() - 1, starts.data(), indices.data(), values.data()};
  }

  Buffer<std::int64_t> starts;
  Buffer<std::int32_t> indices;
  Buffer<T> values;
};

template <class T>
struct StoredCells {
  StoredLines<T> by_row;
  StoredLines<T> by_column;
};

template <class T>
HostLines<T> cut_rows(const SparseMatrix& matrix, std::int64_t first, std::int64_t rows) {
  const std::int64_t begin = matrix.row_starts[first];
  const std::int64_t end = matrix.row_starts[first + rows];
  HostLines<T> lines{
      {matrix.row_starts.begin() + first, matrix.row_starts.begin() + first + rows + 1},
      {matrix.column_indices.begin() + begin, matrix.column_indices.begin() + end},
      {matrix.values.begin() + begin, matrix.values.begin() + end}};
  for (std::int64_t& start : lines.starts) start -= begin;
  return lines;
}

template <class T>
HostLines<T> transpose(const HostLines<T>& by_row, std::int64_t columns) {
  HostLines<T> lines{std::vector<std::int64_t>(columns + 1),
                     std::vector<std::int32_t>(by_row.indices.size()),
                     std::vector<T>(by_row.values.size())};
  for (const std::int32_t column : by_row.indices) ++lines.starts[column + 1];
  std::partial_sum(lines.starts.begin(), lines.starts.end(), lines.starts.begin());
  std::vector<std::int64_t> next = lines.starts;
  for (std::int32_t row = 0; row + 1 < std::ssize(by_row.starts); ++row) {
    for (std::int64_t entry = by_row.starts[row]; entry < by_row.starts[row + 1]; ++entry) {
      const std::int64_t place = next[by_row.indices[entry]]++;
      lines.indices[place] = row;
      lines.values[place] = by_row.values[entry];
    }
  }
  return lines;
}

}  // namespace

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
Shards<T>::Shards(Device& device, const SparseMatrix& cells, std::int64_t shard_rows)
    : rows_(cells.rows), columns_(cells.columns), is_sparse_(true) {
  for (std::int64_t first = 0; first < rows_; first += shard_rows) {
    const std::int64_t rows = std::min(shard_rows, rows_ - first);
    const HostLines<T> by_row = cut_rows<T>(cells, first, rows);
    const auto stored = std::make_shared<StoredCells<T>>(
        StoredCells<T>{{device, by_row}, {device, transpose(by_row, columns_)}});
    const SparseCells<T> part{stored->by_row.view(), stored->by_column.view(),
                              std::ssize(by_row.values)};
    shards_.push_back({first, rows, stored, device.low_rank<T>().open(part)});
  }
}

template class Shards<float>;
template class Shards<double>;

}  // namespace gapless

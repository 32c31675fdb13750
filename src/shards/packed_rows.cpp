#include "shards/packed_rows.hpp"

#include <algorithm>
#include <numeric>

#include "core/parallel.hpp"
#include "gapless/error.hpp"

namespace gapless {
namespace {

template <class T>
void read_sparse(const RowSource<T>& source, const ShardRange<T>& piece, std::int64_t offset,
                 RowArrays<T> into, std::int64_t* ends) {
  std::vector<std::int32_t> lengths(piece.rows);
  into.lengths = lengths.data();
  source.read(piece.first_row, piece.rows, into);
  std::inclusive_scan(lengths.begin(), lengths.end(), ends, std::plus{}, offset);
  const std::int64_t columns = source.shape().columns;
  // Kernels trust these, and they may have come from a disk.
  if (ends[piece.rows - 1] != offset + piece.values ||
      std::any_of(into.indices, into.indices + piece.values,
                  [&](std::int32_t column) { return column < 0 || column >= columns; })) {
    throw Error(ErrorKind::bad_input, "the rows changed while they were being read; run again");
  }
}

}  // namespace

template <class T>
std::int64_t row_at_value(const RowSource<T>& source, std::int64_t values, std::int64_t end_row) {
  std::int64_t low = 0;
  while (low < end_row) {
    const std::int64_t middle = std::midpoint(end_row, low);
    if (source.values_before(middle) <= values) {
      low = middle;
    } else {
      end_row = middle - 1;
    }
  }
  return low;
}

template <class T>
std::vector<ShardRange<T>> cut_rows(const RowSource<T>& source, std::int64_t first_row,
                                    std::int64_t end_row, std::int64_t most_rows,
                                    std::int64_t most_values) {
  std::vector<ShardRange<T>> ranges;
  for (std::int64_t row = first_row; row < end_row; row += ranges.back().rows) {
    const std::int64_t before = source.values_before(row);
    const std::int64_t end = std::max(
        row + 1, row_at_value(source, before + most_values, std::min(end_row, row + most_rows)));
    ranges.push_back(
        {row, end - row, source.values_before(end) - before, source.shape().is_sparse});
  }
  return ranges;
}

template <class T>
void pack_rows(int threads, const RowSource<T>& source, const ShardRange<T>& range,
               std::byte* packed) {
  const auto piece_values = std::clamp<std::int64_t>(range.values / 4 / threads, 1 << 16, 1 << 21);
  const auto pieces =
      cut_rows(source, range.first_row, range.end_row(), piece_values, piece_values);
  const std::int64_t before = source.values_before(range.first_row);
  parallel_for(threads, std::ssize(pieces), [&](std::int64_t index) {
    const ShardRange<T>& piece = pieces[index];
    const std::int64_t offset = source.values_before(piece.first_row) - before;
    T* const values = reinterpret_cast<T*>(packed) + offset;
    if (!range.is_sparse) return source.read(piece.first_row, piece.rows, {values});
    auto* const indices = reinterpret_cast<std::int32_t*>(packed + range.indices_at());
    auto* const starts = reinterpret_cast<std::int64_t*>(packed + range.starts_at());
    if (index == 0) starts[0] = 0;
    read_sparse(source, piece, offset, {values, indices + offset},
                starts + (piece.first_row - range.first_row) + 1);
  });
}

template std::int64_t row_at_value(const RowSource<float>&, std::int64_t, std::int64_t);
template std::int64_t row_at_value(const RowSource<double>&, std::int64_t, std::int64_t);
template std::vector<ShardRange<float>> cut_rows(const RowSource<float>&, std::int64_t,
                                                 std::int64_t, std::int64_t, std::int64_t);
template std::vector<ShardRange<double>> cut_rows(const RowSource<double>&, std::int64_t,
                                                  std::int64_t, std::int64_t, std::int64_t);
template void pack_rows(int, const RowSource<float>&, const ShardRange<float>&, std::byte*);
template void pack_rows(int, const RowSource<double>&, const ShardRange<double>&, std::byte*);

}  // namespace gapless

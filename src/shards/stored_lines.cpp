#include "shards/stored_lines.hpp"

#include <algorithm>
#include <vector>

namespace gapless {

template <class T>
StoredLines<T>::StoredLines(Device& device, const SparseMatrix& matrix)
    : StoredLines(device, matrix.rows, std::ssize(matrix.values)) {
  constexpr std::int64_t batch = 1 << 20;
  starts_.upload(matrix.row_starts);
  indices_.upload(matrix.column_indices);
  std::vector<T> values;
  for (std::int64_t first = 0; first < values_.size(); first += batch) {
    const auto begin = matrix.values.begin() + first;
    values.assign(begin, begin + std::min(batch, values_.size() - first));
    device.upload(values_.data() + first, values.data(), values.size() * sizeof(T));
  }
}

template <class T>
StoredLines<T>::StoredLines(Device& device, const Triplets<T>& entries, std::int64_t count)
    : StoredLines(device, count, entries.known) {
  device.low_rank<T>().sort_into_lines(entries, room());
}

template <class T>
StoredLines<T> StoredLines<T>::transposed(Device& device, const CompressedLines<T>& lines,
                                          std::int64_t count) {
  StoredLines result(device, count, lines.known);
  device.low_rank<T>().transpose(lines, result.room());
  return result;
}

template <class T>
CompressedLines<T> slice_of(Device& device, const CompressedLines<T>& lines, std::int64_t first,
                            std::int64_t count) {
  if (count == lines.count) return lines;
  std::int64_t begin = 0;
  std::int64_t end = 0;
  device.download(&begin, lines.starts + first, sizeof begin);
  device.download(&end, lines.starts + first + count, sizeof end);
  return {count, lines.starts + first, lines.indices, lines.values, end - begin, begin};
}

template class StoredLines<float>;
template class StoredLines<double>;
template CompressedLines<float> slice_of(Device&, const CompressedLines<float>&, std::int64_t,
                                         std::int64_t);
template CompressedLines<double> slice_of(Device&, const CompressedLines<double>&, std::int64_t,
                                          std::int64_t);

}  // namespace gapless

#include "classic/multipliers.hpp"

#include <algorithm>

#include "table/reshape.hpp"

namespace gapless::classic {

template <class T>
Multipliers<T>::Multipliers(Workspace<T>& space, double scale) : space_(space) {
  LowRankKernels<T>& kernels = space.device().template low_rank<T>();
  if (const auto* dense = std::get_if<DenseMatrix<T>>(&space.values())) {
    const T* first = add_copy(dense->values, scale).multipliers.data();
    kernels_ = kernels.open(DenseCells<T>{first, dense->rows, dense->columns});
    return;
  }
  const auto& by_row = std::get<SparseMatrix>(space.values());
  const Matrix by_column = transposed(space.values());
  kernels_ = kernels.open(SparseCells<T>{add_lines(by_row, scale),
                                         add_lines(std::get<SparseMatrix>(by_column), scale)});
}

template <class T>
typename Multipliers<T>::Copy& Multipliers<T>::add_copy(std::vector<T> values, double scale) {
  Device& device = space_.device();
  Copy& copy = copies_.emplace_back();
  copy.values = Buffer<T>(device, values);
  for (T& value : values) value *= static_cast<T>(scale);
  copy.multipliers = Buffer<T>(device, values);
  copy.velocities = Buffer<T>(device, std::ssize(values));
  copy.velocities.zero();
  return copy;
}

template <class T>
CompressedLines<T> Multipliers<T>::add_lines(const SparseMatrix& cells, double scale) {
  std::vector<std::int32_t> lines(cells.values.size());
  for (std::int32_t line = 0; line < cells.rows; ++line) {
    std::fill(lines.begin() + cells.row_starts[line], lines.begin() + cells.row_starts[line + 1],
              line);
  }
  Copy& copy = add_copy({cells.values.begin(), cells.values.end()}, scale);
  copy.starts = Buffer<std::int64_t>(space_.device(), cells.row_starts);
  copy.lines = Buffer<std::int32_t>(space_.device(), lines);
  copy.indices = Buffer<std::int32_t>(space_.device(), cells.column_indices);
  return {cells.rows, copy.starts.data(), copy.indices.data(), copy.multipliers.data(),
          copy.multipliers.size()};
}

template <class T>
void Multipliers<T>::multiply(Side side, Lines<T> other, int places, Lines<T> product) {
  space_.residual_product(*kernels_, {side, other, places}, {}, product);
}

template <class T>
double Multipliers<T>::ascend(const BlockPair<T>& factors, int rank, double length,
                              double momentum) {
  const auto step = [&](const Copy& copy, Lines<T> own, Lines<T> other) {
    return steps::AscendResiduals<T>{copy.lines.data(),
                                     copy.indices.data(),
                                     copy.values.data(),
                                     copy.multipliers.data(),
                                     copy.velocities.data(),
                                     own,
                                     other,
                                     rank,
                                     static_cast<T>(length),
                                     static_cast<T>(momentum)};
  };
  const auto by_row = step(copies_.front(), factors.left, factors.right);
  if (copies_.size() == 1) {
    return space_.sum(factors.left.count, static_cast<int>(factors.right.count), by_row);
  }
  const std::int64_t known = copies_.front().values.size();
  space_.for_each(known, 1, step(copies_.back(), factors.right, factors.left));
  return space_.sum(known, 1, by_row);
}

template class Multipliers<float>;
template class Multipliers<double>;

}  // namespace gapless::classic

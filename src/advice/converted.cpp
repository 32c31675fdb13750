#include "advice/converted.hpp"

#include <algorithm>

#include "core/arithmetic.hpp"
#include "kernels/mirror.hpp"

namespace gapless {

ConvertedMatrix::ConvertedMatrix(Device& device, const SparseMatrix& pattern, const DeviceCsr& csr,
                                 SparseFormat format, std::int64_t width)
    : device_(device), format_(format), csr_(csr.arrays()) {
  switch (format) {
    case SparseFormat::coo:
      split(0, std::ssize(pattern.column_indices), csr_.starts);
      break;
    case SparseFormat::ell:
      split(width, 0, nullptr);
      break;
    case SparseFormat::hyb:
      split_long_rows(pattern, width);
      break;
    case SparseFormat::dia:
      lay_on_diagonals(pattern.columns);
      break;
    case SparseFormat::csr:
      break;
  }
}

void ConvertedMatrix::multiply(const double* x, double* y) const {
  ProductKernels& kernels = device_.products();
  if (format_ == SparseFormat::csr) return kernels.multiply(csr_, x, y);
  if (format_ == SparseFormat::dia) return kernels.multiply(dia_, x, y);
  if (ell_.width > 0) {
    kernels.multiply(ell_, x, y);
  } else {
    kernels.clear(y, csr_.rows * std::int64_t{sizeof(double)});
  }
  kernels.add_product(coo_, x, y);
}

PaddedRows ConvertedMatrix::pad_rows(std::int64_t width) {
  const int slice = device_.products().grain().slice;
  padded_values_ = cleared_array<double>(device_, round_up(csr_.rows, slice) * width);
  return {csr_.rows, static_cast<std::int32_t>(width), slice, padded_values_.data()};
}

void ConvertedMatrix::split(std::int64_t width, std::int64_t tail_count,
                            const std::int32_t* tail_starts) {
  const PaddedRows rows = pad_rows(width);
  padded_indices_ = cleared_array<std::int32_t>(device_, padded_values_.size());
  ell_ = {rows, padded_indices_.data()};
  coo_rows_ = cleared_array<std::int32_t>(device_, tail_count);
  coo_columns_ = cleared_array<std::int32_t>(device_, tail_count);
  coo_values_ = cleared_array<double>(device_, tail_count);
  coo_ = {static_cast<std::int32_t>(tail_count), coo_rows_.data(), coo_columns_.data(),
          coo_values_.data()};
  device_.products().convert(SplitStep{csr_, ell_, coo_, tail_starts});
}

void ConvertedMatrix::split_long_rows(const SparseMatrix& pattern, std::int64_t width) {
  std::vector<std::int32_t> tail_starts(pattern.rows);
  std::int64_t tail_count = 0;
  for (std::int64_t row = 0; row < pattern.rows; ++row) {
    tail_starts[row] = static_cast<std::int32_t>(tail_count);
    tail_count += std::max(pattern.row_starts[row + 1] - pattern.row_starts[row], width) - width;
  }
  split(width, tail_count, Mirror<std::int32_t>(device_, tail_starts).data());
}

void ConvertedMatrix::lay_on_diagonals(std::int64_t columns) {
  const auto marks = cleared_array<std::uint8_t>(device_, csr_.rows + columns);
  device_.products().convert(MarkDiagonalStep{csr_, marks.data()});
  const std::vector<std::uint8_t> found = marks.download();
  std::vector<std::int32_t> offsets;
  for (std::int64_t diagonal = 0; diagonal < std::ssize(found); ++diagonal) {
    if (found[diagonal] != 0)
      offsets.push_back(static_cast<std::int32_t>(diagonal - csr_.rows + 1));
  }
  padded_indices_ = copied_array<std::int32_t>(device_, offsets);
  dia_ = {pad_rows(std::ssize(offsets)), static_cast<std::int32_t>(columns),
          padded_indices_.data()};
  device_.products().convert(PlaceOnDiagonalStep{csr_, dia_});
}

}  // namespace gapless

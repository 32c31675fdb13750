#pragma once

#include "advice/device_csr.hpp"
#include "gapless/advice.hpp"

namespace gapless {

/// A matrix in any format, converted on its device. As CSR it borrows the arrays of `csr`.
class ConvertedMatrix {
 public:
  /// `pattern` is the host's copy of `csr`. `width` is that of ELL, or of the ELL part of HYB.
  ConvertedMatrix(Device& device, const SparseMatrix& pattern, const DeviceCsr& csr,
                  SparseFormat format, std::int64_t width);

  /// y = A x, both in the device's memory.
  void multiply(const double* x, double* y) const;

 private:
  PaddedRows pad_rows(std::int64_t width);
  void split(std::int64_t width, std::int64_t tail_count, const std::int32_t* tail_starts);
  void split_long_rows(const SparseMatrix& pattern, std::int64_t width);
  void lay_on_diagonals(std::int64_t columns);

  Device& device_;
  SparseFormat format_;
  CsrArrays csr_;
  EllArrays ell_{};
  CooArrays coo_{};
  DiaArrays dia_{};
  Buffer<double> padded_values_;
  Buffer<std::int32_t> padded_indices_;  ///< The columns of ELL, or the offsets of DIA.
  Buffer<std::int32_t> coo_rows_;
  Buffer<std::int32_t> coo_columns_;
  Buffer<double> coo_values_;
};

}  // namespace gapless

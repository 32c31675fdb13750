#pragma once

#include <cstring>

#include "kernels/products.hpp"

namespace gapless {

class ReferenceProducts final : public ProductKernels {
 public:
  [[nodiscard]] ProductGrain grain() const override { return {.tile = 1 << 30, .slice = 1}; }

  void clear(void* memory, std::int64_t bytes) override { std::memset(memory, 0, bytes); }

  void convert(const SplitStep& step) override { for_entries(step.from, step); }
  void convert(const MarkDiagonalStep& step) override { for_entries(step.from, step); }
  void convert(const PlaceOnDiagonalStep& step) override { for_entries(step.from, step); }

  void multiply(const CsrArrays& matrix, const double* x, double* y) override {
    clear(y, matrix.rows * std::int64_t{sizeof(double)});
    for_entries(matrix, [&](std::int32_t row, std::int32_t entry) {
      y[row] += matrix.values[entry] * x[matrix.columns[entry]];
    });
  }

  void multiply(const EllArrays& matrix, const double* x, double* y) override {
    for (std::int32_t row = 0; row < matrix.rows; ++row) {
      y[row] = 0;
      for (std::int32_t place = 0; place < matrix.width; ++place) {
        const std::int64_t slot = matrix.slot(row, place);
        y[row] += matrix.values[slot] * x[matrix.columns[slot]];
      }
    }
  }

  void multiply(const DiaArrays& matrix, const double* x, double* y) override {
    for (std::int32_t row = 0; row < matrix.rows; ++row) {
      y[row] = 0;
      for (std::int32_t place = 0; place < matrix.width; ++place) {
        const std::int64_t column = std::int64_t{row} + matrix.offsets[place];
        if (column < 0 || column >= matrix.columns) continue;
        y[row] += matrix.values[matrix.slot(row, place)] * x[column];
      }
    }
  }

  void add_product(const CooArrays& matrix, const double* x, double* y) override {
    for (std::int32_t entry = 0; entry < matrix.count; ++entry) {
      y[matrix.rows[entry]] += matrix.values[entry] * x[matrix.columns[entry]];
    }
  }

 private:
  template <class Visit>
  static void for_entries(const CsrArrays& matrix, const Visit& visit) {
    for (std::int32_t row = 0; row < matrix.rows; ++row) {
      for (auto entry = matrix.starts[row]; entry < matrix.starts[row + 1]; ++entry) {
        visit(row, entry);
      }
    }
  }
};

}  // namespace gapless

#pragma once

#include "kernels/pursuit.hpp"

namespace gapless {

class ReferencePursuit final : public PursuitKernels {
 public:
  void count_magnitudes(const StridedCells& cells, std::uint64_t* counts) override {
    for (std::int64_t row = 0; row < cells.rows; ++row) {
      for (std::int64_t column = 0; column < cells.columns; ++column) {
        ++counts[Magnitudes::bin_of(cells(row, column))];
      }
    }
  }

  void advance(const PursuitStep& step, StepSquares<double>* totals) override {
    for (std::int64_t row = 0; row < step.state.rows; ++row) {
      for (std::int64_t column = 0; column < step.cells.columns; ++column) {
        *totals += step.take(row * step.state.columns + column, step.cell(row, column));
      }
    }
  }
};

}  // namespace gapless

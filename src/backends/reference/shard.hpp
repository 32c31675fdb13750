#pragma once

#include <cmath>
#include <vector>

#include "backends/reference/reference.hpp"

namespace gapless {

template <class T>
std::int64_t line_count(const DenseCells<T>& cells, Side side) {
  return side == Side::rows ? cells.rows : cells.columns;
}

template <class T>
std::int64_t line_count(const SparseCells<T>& cells, Side side) {
  return cells.along(side).count;
}

/// Calls `visit(index on the other side, value)` for the known cells of a line.
template <class T, class Visit>
void for_known_in_line(const DenseCells<T>& cells, Side side, std::int64_t line, Visit visit) {
  for (std::int64_t index = 0; index < line_count(cells, opposite(side)); ++index) {
    const T value = side == Side::rows ? cells.values[line * cells.columns + index]
                                       : cells.values[index * cells.columns + line];
    if (!std::isnan(value)) visit(index, value);
  }
}

template <class T, class Visit>
void for_known_in_line(const SparseCells<T>& cells, Side side, std::int64_t line, Visit visit) {
  const CompressedLines<T>& lines = cells.along(side);
  for (std::int64_t entry = lines.starts[line]; entry < lines.starts[line + 1]; ++entry) {
    visit(lines.indices[entry], lines.values[entry]);
  }
}

template <class T, class Cells>
class ReferenceShard final : public ShardKernels<T> {
 public:
  explicit ReferenceShard(const Cells& cells) : cells_(cells) {}

  void add_survey(Survey* survey) override {
    for (std::int64_t row = 0; row < line_count(cells_, Side::rows); ++row) {
      for_known_in_line(cells_, Side::rows, row, [&](std::int64_t, double value) {
        survey->known += 1;
        survey->squares += value * value;
      });
    }
  }

  void add_gradient(const Pass<T>& pass, Lines<T> own, Lines<T> gradient,
                    StepTotals* totals) override {
    add_weighted(pass, gradient, [&](std::int64_t line, const T* other, double value) {
      const double residual = value - (own.data ? dot(own[line], other, pass.used) : 0);
      totals->squared_error += residual * residual;
      return residual;
    });
  }

  void add_curvature(const Pass<T>& pass, Lines<T> direction, Lines<T> product) override {
    add_weighted(pass, product, [&](std::int64_t line, const T* other, double) {
      return dot(direction[line], other, pass.used);
    });
  }

  void add_normal_matrices(const Pass<T>& pass, std::int64_t first, std::int64_t count,
                           T* matrices) override {
    const int width = pass.other.width;
    for (std::int64_t line = 0; line < count; ++line) {
      T* matrix = matrices + line * pass.used * width;
      for_known_in_line(cells_, pass.side, first + line, [&](std::int64_t index, double) {
        const T* other = pass.other[index];
        for (int i = 0; i < pass.used; ++i) {
          for (int j = i; j < pass.used; ++j) matrix[i * width + j] += other[i] * other[j];
        }
      });
    }
  }

 private:
  /// Adds to each line the vectors of the other side, times the weight of the cell they share.
  template <class Weight>
  void add_weighted(const Pass<T>& pass, Lines<T> sums, Weight weight_of) {
    for (std::int64_t line = 0; line < sums.count; ++line) {
      std::vector<double> sum(pass.used);
      for_known_in_line(cells_, pass.side, line, [&](std::int64_t index, double value) {
        const T* other = pass.other[index];
        const double weight = weight_of(line, other, value);
        for (int place = 0; place < pass.used; ++place) sum[place] += weight * other[place];
      });
      for (int place = 0; place < pass.used; ++place) sums[line][place] += sum[place];
    }
  }

  Cells cells_;
};

}  // namespace gapless

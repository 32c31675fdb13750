#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <vector>

#include "backends/cpu/engine.hpp"
#include "core/cells.hpp"
#include "core/random.hpp"
#include "shards/row_source.hpp"

namespace gapless {

/// Some rows of a product of two random factors, made when they are read. Half of the cells are
/// known, or if sparse `per_row` in each row, which divides the columns.
class PlantedRows final : public RowSource<float> {
 public:
  static constexpr int panel = 64;  ///< The columns are a multiple of it.

  PlantedRows(std::int64_t first_row, std::int64_t rows, std::int64_t columns, int rank,
              std::int64_t per_row)
      : first_row_(first_row),
        rows_(rows),
        columns_(columns),
        rank_(rank),
        per_row_(per_row),
        right_(lines(Random(0, 1), 0, columns)),
        panels_(right_.size()) {
    for (std::int64_t at = 0; at < std::ssize(right_); ++at) {
      const std::int64_t column = at / rank;
      panels_[(column / panel * rank + at % rank) * panel + column % panel] = right_[at];
    }
  }

  [[nodiscard]] RowShape shape() const override {
    return {rows_, columns_, per_row_ > 0, rows_ * per_row_};
  }

  [[nodiscard]] std::int64_t values_before(std::int64_t row) const override {
    return row * (per_row_ > 0 ? per_row_ : columns_);
  }

  void read(std::int64_t first, std::int64_t rows, const RowArrays<float>& into) const override {
    if (per_row_ > 0) return read_sparse(first, rows, into);
    const std::vector<float> left = left_lines(first, rows);
    const auto& routines = routines_for(chosen_instructions()).floats;
    for (std::int64_t column = 0; column < columns_; column += panel) {
      routines.multiply({rows, panel, rank_, left.data(), rank_, 1, &panels_[column * rank_], panel,
                         into.values + column, columns_, Update::assign});
    }
    const std::int64_t before = (first_row_ + first) * columns_;
    for (std::int64_t at = 0; at < rows * columns_; at += panel) {
      for (auto holes = holes_.bits(before + at); holes != 0; holes &= holes - 1) {
        into.values[at + std::countr_zero(holes)] = hole<float>;
      }
    }
  }

  [[nodiscard]] std::vector<float> left_lines(std::int64_t first, std::int64_t rows) const {
    return lines(Random(0, 0), first_row_ + first, rows);
  }

  [[nodiscard]] float value(const float* left_line, std::int64_t column) const {
    return std::transform_reduce(left_line, left_line + rank_, &right_[column * rank_], 0.0F);
  }

 private:
  [[nodiscard]] std::vector<float> lines(Random random, std::int64_t first,
                                         std::int64_t count) const {
    const double deviation = std::pow(rank_, -0.25);
    std::vector<float> values(count * rank_);
    for (std::int64_t at = 0; at < count * rank_; ++at) {
      values[at] = static_cast<float>(deviation * random.normal(first * rank_ + at));
    }
    return values;
  }

  /// A row has one cell in each of `per_row` runs of columns.
  void read_sparse(std::int64_t first, std::int64_t rows, const RowArrays<float>& into) const {
    const std::vector<float> left = left_lines(first, rows);
    const std::uint64_t run = columns_ / per_row_;
    for (std::int64_t row = 0, at = 0; row < rows; ++row) {
      into.lengths[row] = static_cast<std::int32_t>(per_row_);
      for (std::int64_t cell = 0; cell < per_row_; ++cell, ++at) {
        const std::uint64_t draw = holes_.bits((first_row_ + first) * per_row_ + at) >> 32;
        into.indices[at] = static_cast<std::int32_t>(cell * run + (draw * run >> 32));
        into.values[at] = value(&left[row * rank_], into.indices[at]);
      }
    }
  }

  std::int64_t first_row_;
  std::int64_t rows_;
  std::int64_t columns_;
  int rank_;
  std::int64_t per_row_;
  Random holes_{0, 2};
  std::vector<float> right_;
  std::vector<float> panels_;
};

}  // namespace gapless

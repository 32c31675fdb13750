#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "gapless/context.hpp"
#include "gapless/matrix.hpp"

namespace gapless {

/// The known cells of a matrix as compressed rows, scaled to [0, 1] by their least and greatest.
class UnitCells {
 public:
  /// Throws if the values span more than a double can hold.
  UnitCells(const Context& context, const Matrix& matrix);

  [[nodiscard]] std::int64_t rows() const { return std::ssize(starts_) - 1; }
  [[nodiscard]] std::int32_t columns() const { return columns_; }
  [[nodiscard]] std::size_t known() const { return starts_.back(); }
  [[nodiscard]] std::int64_t known_in(std::int64_t row) const {
    return starts_[row + 1] - starts_[row];
  }

  [[nodiscard]] std::span<const std::int64_t> starts() const { return starts_; }
  [[nodiscard]] std::span<const std::int32_t> indices() const { return {indices_.get(), known()}; }
  [[nodiscard]] std::span<const float> values() const { return {values_.get(), known()}; }

  /// A cell stands for `least() + spread() * value`.
  [[nodiscard]] double least() const { return least_; }
  [[nodiscard]] double spread() const { return spread_; }

  /// Calls `visit(column, value)` from left to right.
  template <class Visit>
  void for_row(std::int64_t row, Visit&& visit) const {
    const std::int64_t end = starts_[row + 1];
    for (auto entry = starts_[row]; entry < end; ++entry) visit(indices_[entry], values_[entry]);
  }

  /// A column with no known cell gets the mean of all cells.
  [[nodiscard]] std::vector<float> column_means() const;

 private:
  template <class Cells>
  void compress(int threads, const Cells& cells);

  std::int32_t columns_ = 0;
  std::vector<std::int64_t> starts_;
  // Not vectors, which one thread would first fill with zeros.
  std::unique_ptr<std::int32_t[]> indices_;
  std::unique_ptr<float[]> values_;
  double least_ = 0;
  double spread_ = 0;
};

}  // namespace gapless

// A small table as a source of rows, and ways to fit it.
#pragma once

#include <gtest/gtest.h>

#include "lowrank/layout.hpp"
#include "scale/fit_source.hpp"
#include "support/factors.hpp"

namespace gapless::testing {

template <class T>
class MatrixRows final : public RowSource<T> {
 public:
  MatrixRows(const DenseMatrix<double>& whole, bool is_sparse, Place place = {},
             Origin origin = Origin::costly) {
    // Shares grow with the square of the index, so that they are far from equal.
    const auto bound = [&](int index) {
      return whole.values.begin() +
             whole.rows * index * index / place.size / place.size * whole.columns;
    };
    dense_.values.assign(bound(place.index), bound(place.index + 1));
    dense_.columns = whole.columns;
    dense_.rows = std::ssize(dense_.values) / whole.columns;
    sparse_ = to_sparse(dense_);
    shape_ = {dense_.rows, dense_.columns, is_sparse, std::ssize(sparse_.values), origin};
  }

  [[nodiscard]] RowShape shape() const override { return shape_; }

  [[nodiscard]] std::int64_t values_before(std::int64_t row) const override {
    return shape_.is_sparse ? sparse_.row_starts[row] : row * shape_.columns;
  }

  void read(std::int64_t first, std::int64_t rows, const RowArrays<T>& into) const override {
    const std::int64_t begin = values_before(first);
    const std::int64_t count = values_before(first + rows) - begin;
    std::copy_n((shape_.is_sparse ? sparse_.values : dense_.values).data() + begin, count,
                into.values);
    if (!shape_.is_sparse) return;
    std::copy_n(sparse_.column_indices.data() + begin, count, into.indices);
    for (std::int64_t row = 0; row < rows; ++row) {
      into.lengths[row] =
          static_cast<int>(values_before(first + row + 1) - values_before(first + row));
    }
  }

 private:
  DenseMatrix<double> dense_;
  SparseMatrix sparse_;
  RowShape shape_;
};

inline DenseMatrix<double> example(std::int64_t rows = 490, std::int64_t columns = 130) {
  return with_holes<double>(with_noise(low_rank_matrix(rows, columns, 4), 0.1), 0.5);
}

inline AlsSettings example_settings(AlsStep step, double tolerance = 1e-12) {
  return {.rank = 4,
          .ridge = 0.5,
          .offsets = true,
          .offset_ridge = 1,
          .tolerance = tolerance,
          .step = step};
}

/// A job that keeps the example's cells there, in that many shards.
inline SourceJob job_for(const AlsSettings& settings, Residence residence = Residence::device,
                         int shards = 1, int ranks = 1) {
  return {settings,
          {.residence = residence,
           .slots = 2,
           .shard_rows = (490 + shards - 1) / shards,
           .shard_values = 1 << 20,
           .normal_bytes = 1 << 20,
           .largest_shares = std::vector<double>(ranks, 1)}};
}

template <class T>
std::vector<double> estimates_of(const SourceFit<T>& fit, std::int64_t rows) {
  const auto widened = [](const DenseMatrix<T>& factor) {
    return DenseMatrix<double>{
        factor.rows, factor.columns, {factor.values.begin(), factor.values.end()}};
  };
  return product_of({widened(fit.left(0, rows)), widened(fit.right)}).values;
}

template <class T>
std::vector<double> fitted(const Team& team, const RowSource<T>& source, const SourceJob& job,
                           World& world = lone_world()) {
  return estimates_of(fit_source({.threads = 1}, world, team, source, job), source.shape().rows);
}

/// The message of the error that `action` throws.
template <class Action>
std::string error_from(Action action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

#define EXPECT_ERROR(action, words) \
  EXPECT_PRED_FORMAT2(::testing::IsSubstring, words, error_from([&] { action; }))

}  // namespace gapless::testing

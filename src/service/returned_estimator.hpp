#pragma once

#include <optional>

#include "complete/estimator.hpp"
#include "complete/job.hpp"

namespace gapless::service {

/// What came back from the server, under the rules that it could not know: the job's limits,
/// columns that are constant or empty, and straight lines across steps at which nothing is known.
class ReturnedEstimator final : public Estimator {
 public:
  ReturnedEstimator(const Job& job, Matrix estimates);

  [[nodiscard]] std::vector<double> estimate(std::span<const Cell> holes) const override;
  void fill_holes(DenseMatrix<float>& cells) const override;
  void fill_holes(DenseMatrix<double>& cells) const override;

  /// Draws no lines, so it may be asked about hidden cells. NaN where the server had nothing.
  [[nodiscard]] double at(const Cell& cell) const;

  /// Gives the job's table, which must be dense, with its holes filled, and returns the number that
  /// are left. It is made in the place of the estimates, so this is the last call on an object.
  std::int64_t take_filled(Matrix& table);

 private:
  [[nodiscard]] double ruled(std::int64_t column, double estimate) const;
  template <class T>
  [[nodiscard]] T filled(T cell, std::int64_t column, double estimate) const;
  [[nodiscard]] bool can_draw_line(std::int64_t column) const;
  template <class T>
  void fill_all(DenseMatrix<T>& cells) const;
  template <class T>
  std::int64_t fill_in_place(DenseMatrix<T>& estimates) const;
  /// Returns the number of holes that it filled.
  template <class T>
  std::int64_t draw_lines(DenseMatrix<T>& cells) const;

  const Job& job_;
  Matrix estimates_;
  std::vector<std::optional<double>> fixed_;  ///< For each column.
};

}  // namespace gapless::service

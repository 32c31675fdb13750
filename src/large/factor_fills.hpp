#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "complete/model_parts.hpp"
#include "complete/results.hpp"
#include "large/fit_factors.hpp"

namespace gapless {

/// Fills that are worked out from the factors whenever they are asked for.
class FactorFills final : public Fills {
 public:
  FactorFills(const LargeJob& job, const Job& whole, Frame frame, LargeFactors factors);

  /// From now on there are intervals, if the job asks for them and `model` is calibrated.
  void adopt(Model model);

  /// Blocks have whole rows.
  [[nodiscard]] FilledBlock block(const Matrix& known, RowRange rows, ColumnRange columns,
                                  bool with_intervals) const override;
  [[nodiscard]] double at(const Cell& hole_cell) const override;
  [[nodiscard]] std::vector<Answer> answers(std::span<const Cell> wanted) const;

  /// A time step with no known cell lies on the line between its neighbours.
  [[nodiscard]] DenseMatrix<double> left(RowRange rows) const;
  [[nodiscard]] const DenseMatrix<double>& right() const { return factors_.right; }
  [[nodiscard]] const Frame& frame() const { return frame_; }
  [[nodiscard]] const Bounds& bounds() const { return limits_.bounds; }

 private:
  class BandEstimator;

  [[nodiscard]] double estimate(const Cell& cell, const double* left_line) const;
  /// Calls `use(job, fitted)` for one band of the table.
  template <class Use>
  auto with_band(const Context& context, const Table& band, RowRange rows, bool with_intervals,
                 const Use& use) const;

  const LargeJob& job_;
  Frame frame_;
  LargeFactors factors_;
  Limits limits_;
  Moments all_values_;
  std::vector<RowRange> blackouts_;
  Model model_{nullptr};
};

}  // namespace gapless

#pragma once

#include <span>
#include <vector>

#include "complete/estimator.hpp"
#include "complete/frame.hpp"
#include "complete/job.hpp"
#include "lowrank/completion.hpp"

namespace gapless {

/// The estimates that `factors` give, in the table's own units.
std::vector<double> estimate_cells(const Job& job, const Frame& frame, const Factors& factors,
                                   std::span<const Cell> cells);

class AlsEstimator final : public Estimator {
 public:
  /// Throws unless the factors are finite, so that no NaN reaches an output or a model.
  AlsEstimator(const Job& job, Frame frame, Factors factors);

  [[nodiscard]] std::vector<double> estimate(std::span<const Cell> holes) const override;
  void fill_holes(DenseMatrix<float>& cells) const override;
  void fill_holes(DenseMatrix<double>& cells) const override;

 private:
  template <class T>
  void fill_by_bands(DenseMatrix<T>& cells) const;
  template <class T>
  void fill_row(T* cells, const T* scaled) const;

  const Job& job_;
  Frame frame_;
  Factors factors_;
};

}  // namespace gapless

#pragma once

#include <optional>
#include <span>
#include <vector>

#include "complete/estimator.hpp"
#include "complete/frame.hpp"
#include "complete/job.hpp"
#include "complete/neighbourhood.hpp"
#include "complete/split.hpp"

namespace gapless {

/// The estimates that `factors` give of cells of the table, as the solver sees them.
std::vector<double> scaled_estimates(const Job& job, const Frame& frame,
                                     const PartedFactors& factors, std::span<const Cell> cells);

std::vector<double> in_table_units(const Job& job, const Frame& frame, std::span<const Cell> cells,
                                   std::vector<double> scaled);

/// Factors that give the mean of the estimates of `parts`: theirs, side by side.
PartedFactors average_of(std::vector<PartedFactors> parts);

/// Throws unless the factors are finite, so that no NaN reaches an output or a model.
void check_finite(const PartedFactors& factors);

/// Overwrites the holes in one row of the table, from the solver's estimates of the frame's
/// columns.
template <class T>
void fill_row(const Frame& frame, const Bounds& limits, std::int64_t row, T* cells,
              const T* scaled);

class AlsEstimator final : public Estimator {
 public:
  /// `pull` applies if there is a neighbourhood.
  AlsEstimator(const Job& job, Frame frame, PartedFactors factors,
               std::optional<Neighbourhood> neighbourhood, const NeighbourPull& pull);

  [[nodiscard]] std::vector<double> estimate(std::span<const Cell> holes) const override;
  void fill_holes(DenseMatrix<float>& cells) const override;
  void fill_holes(DenseMatrix<double>& cells) const override;

 private:
  template <class T>
  void fill_by_bands(DenseMatrix<T>& cells) const;
  template <class T>
  void shift_rows(std::int64_t first, std::int64_t count, T* scaled) const;

  const Job& job_;
  Frame frame_;
  PartedFactors factors_;
  std::optional<Neighbourhood> neighbourhood_;
  NeighbourPull pull_;
};

}  // namespace gapless

// The expected size of an error, for methods that have no idea of their own of it: the column's
// noise, times a factor for the column, times powers of some signs of difficulty.
#pragma once

#include <array>
#include <memory>
#include <span>
#include <vector>

#include "complete/calibration.hpp"
#include "complete/spreads.hpp"
#include "complete/surroundings.hpp"

namespace gapless {

constexpr int sign_count = 7;
/// Logarithms without a unit; NaN for one that a cell does not have.
using Signs = std::array<double, sign_count>;
constexpr int distance_sign = 0;

Signs signs_of(const Surrounding& around, const ColumnNoise& noise, double estimate);

struct SpreadModel {
  std::vector<ColumnNoise> noises;
  std::vector<double> column_factors;
  Signs usual_signs{};
  Signs powers{};

  /// Without the column's noise and factor.
  [[nodiscard]] double difficulty(const Signs& signs) const;
};

/// Fits the model to the errors of `checked`, and sets its spreads.
SpreadModel fit_spread_model(const Job& job, CheckedCells& checked);

/// `model` has the columns of the job's table. `earlier` is as `TimeSeries` takes it.
std::unique_ptr<Spreads> modelled_spreads(const Job& job, SpreadModel model,
                                          std::span<const Sample> earlier = {});

}  // namespace gapless

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "complete/limits.hpp"
#include "complete/scaling.hpp"
#include "gapless/fill.hpp"
#include "survey/series.hpp"

namespace gapless {

enum class TimeKind { none, steps, clock };

inline TimeKind time_kind_of(const Table& table) {
  if (!table.time) return TimeKind::none;
  return table.time->is_clock ? TimeKind::clock : TimeKind::steps;
}

struct AlsPart {
  int rank = 0;
  double ridge = 0;
  bool offsets = false;
  double offset_ridge = 0;
  Precision precision = Precision::float32;
  Scaling scaling;
  DenseMatrix<double> right;  ///< One row for each column whose scale is not 0.
};

/// What all methods share, and then one optional part for each method that needs more.
struct Model::Parts {
  Method method = Method::interpolate;
  std::vector<std::string> column_labels;
  std::vector<double> column_means;  ///< One per column, labelled or not; NaN for an empty one.
  TimeKind time = TimeKind::none;
  std::vector<Sample> last_samples;  ///< One per column, where there is time.
  Limits limits;
  std::optional<Holdout> holdout;

  std::optional<AlsPart> als;
};

}  // namespace gapless

// A straight line in time between the two neighbours of a gap; level beyond the first and the
// last known value. On traffic with scattered holes it is hard to beat, so it is the baseline too.
#pragma once

#include <vector>

#include "complete/estimator.hpp"
#include "complete/job.hpp"
#include "survey/series.hpp"

namespace gapless {

class Interpolation final : public Estimator {
 public:
  Interpolation(const TimeSeries& series, const Bounds& bounds)
      : series_(series), bounds_(bounds) {}

  [[nodiscard]] std::vector<double> estimate(std::span<const Cell> holes) const override;
  void fill_holes(DenseMatrix<float>& cells) const override;
  void fill_holes(DenseMatrix<double>& cells) const override;

 private:
  template <class T>
  void draw_lines(DenseMatrix<T>& cells) const;
  [[nodiscard]] double value_in(const Gap& gap, std::int64_t row) const;

  TimeSeries series_;
  Bounds bounds_;
};

/// The gap has at least one neighbour.
double line_across(const Gap& gap, double time);

/// Each column's last known value, from which later time steps go on.
std::vector<Sample> last_samples(const Job& job);

}  // namespace gapless
